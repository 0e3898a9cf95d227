import { isStrongPassword, mayBePassword } from './passwords.ts';
import { isPlaceholder, looksRandom } from './randomness.ts';
import type { Secret } from './secret.ts';

/** Each pattern ends with the password. People leave `@`, `#` and `/` in one unescaped. */
const LOGINS = new RegExp(
  [
    /:\\?\/\\?\/[^\s:/?#"'`<>[\]]{0,100}:(?!\d{1,5}[/?#,])([^\s"'`<>@]{1,200}(?:@[^\s"'`<>@.:]{0,50}(?<!\/)){0,3})(?=@)/,
    // A token in place of the user
    /:\/\/([\w-]{20,200})(?=(?::|:x-oauth-basic)?@)/,
    // Go's MySQL driver, and Oracle's JDBC one
    /@(?<=\w:([^\s:"'`]{1,100})@)(?=tcp\()/,
    /:thin:\w{1,60}\/([^\s"'@]{1,100})(?=@)/,
    // Command lines
    /curl [^\n]{0,200}?(?:-u|--user)[ =]?["']?[^\s:"']{1,100}:([^\s"']{1,200})/,
    /(?:mysql\w{0,5} [^\n]{0,200}? -p|sshpass -p ?|docker login [^\n]{0,200}?-p )["']?([^\s"']{1,200})/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'dg',
);

/** Passwords inside addresses and commands. */
export function findConnectionStrings(text: string): Secret[] {
  return [...text.matchAll(LOGINS)].flatMap((match): Secret[] => {
    const group = match.findIndex((value, index) => index > 0 && value !== undefined);
    const [password = '', [start, end] = [0, 0]] = [match[group], match.indices?.[group]];
    const isUser = group === 2;
    if (isUser ? !looksRandom(password) || isPlaceholder(password) : !mayBePassword(password)) return [];
    // A Sentry address has a public key in the user's place.
    const sure = !isUser && isStrongPassword(password.replace(/%[\dA-F]{2}/gi, '!'));
    const isLocal = /^@(?:localhost|127\.0\.0\.1|example\.\w+)\b/.test(text.slice(end, end + 20));
    return [{ start, end, kind: 'connection password', sure: sure && (isLocal ? 'outside tests' : 'always') }];
  });
}
