import { decodeBase64 } from './base64.ts';
import { isPattern, isReference, isStrongPassword, mayBePassword } from './passwords.ts';
import { isPlaceholder, looksMadeUp, looksRandom } from './randomness.ts';
import { kindOfName, type NameKind } from './secret-names.ts';
import { matchAt, type Secret } from './secret.ts';
import { type Format, readValue, type Value } from './value-syntax.ts';

const WORDS = ['Key', 'Secret', 'Token', 'Pass', 'Pw', 'Auth', 'Cred', 'Bearer', 'Mnemonic', 'Identified by'];
export const NAME_KEYWORDS = WORDS.flatMap((word) => [word, word.toLowerCase(), word.toUpperCase()]);
/** The rest of a name from its keyword on, and the part before it. */
const NAME = new RegExp(
  String.raw`(?=${WORDS.join('|')})(?!authors?\b)(?<=([\w.-]{0,60}))(?:identified by|[\w-]{1,60})`,
  'iy',
);
const PROSE = /[.,]?\s{1,2}[A-Za-z]{1,15}[.,]?\s{1,2}[A-Za-z]/y;

/** Hashes, encrypted values, public keys, addresses and paths. */
const NO_SECRET =
  /^(?:\$(?:2[abxy]?|\d|argon2\w*|scrypt|pbkdf2[\w-]*|apr1|y)\$|(?:sha\d+|md5|pbkdf2\w*|scrypt)[-:$]|ENC[[(]|\{\w+\}|vault:|arn:|[a-z+]+:\/\/|\.{0,2}\/[\w.-]+\/[a-z]|~\/|pk[_.]|phc_|sb_publishable_|ssh-|age1|0x[\da-fA-F]{40}$|-----)/;
/** Unlike a parser's token or a map's key, these are secret however weak their value is. */
const GRANTS_ACCESS = /(?:api|access|admin|auth|encryption|master|private|signing).?(?:key|token)$/i;
const VERSION = /^[\^~<>=v]*\d+\.\d+/;

/** Values given to secret-sounding names, in any syntax. */
export function findAssignments(text: string, offsets: number[], format: Format): Secret[] {
  const secrets: Secret[] = [];
  let next = 0;
  for (const offset of offsets) {
    const match = offset >= next && matchAt(NAME, text, offset);
    if (!match) continue;
    next = offset + match[0].length;
    if (matchAt(PROSE, text, next)) continue;
    const name = match[1] + match[0];
    const value = readValue(text, next, name, format);
    const kind = value && value.text.length >= 4 && kindOfName(name);
    const verdict = kind && judge(value, kind, name);
    if (!verdict) continue;
    const end = value.start + value.text.length;
    const what = /pass|pwd|identified/i.test(name) ? 'password' : 'secret';
    secrets.push({
      start: value.start,
      end,
      kind: what,
      evidence: verdict === 'sure' && !value.isDoubtful && 'context',
    });
    next = end;
  }
  return secrets;
}

function judge(
  { text, isLiteral, isAssigned, isBasic }: Value,
  kind: NameKind,
  name: string,
): 'sure' | 'unsure' | undefined {
  if (isPlaceholder(text) || isReference(text) || NO_SECRET.test(text) || VERSION.test(text)) return undefined;
  if (!/^[!-~]+$/.test(text)) {
    // Under a name such as `password`, most text with spaces or accents is a label or a message.
    const isPhrase = /^[a-z ]+$/.test(text) && (/phrase|mnemonic/i.test(name) || /^(?:\w{4,} ){2,}\w{4,}$/.test(text));
    const isChosen = (/^[A-Z\d_]+$/.test(name) && /^\S.{0,60}$/.test(text)) || /^\S*\d\S*$/.test(text);
    return kind === 'password' && isAssigned && (isPhrase || isChosen) && mayBePassword(text) ? 'unsure' : undefined;
  }
  if (isBasic && decodeBase64(text).includes(':'))
    return isStrongPassword(decodeBase64(text).replace(/^[^:]*:/, '')) ? 'sure' : 'unsure';
  // In code, only length and digits tell a value without quotes from a terse variable.
  if (!isLiteral && (text.length < 16 || !/\d.*\d|[+/=]|^\w{24}/.test(text))) return undefined;
  if (isPattern(text) || /\\u[\da-f]{4}/i.test(text)) return undefined;
  if (kind === 'password' && isStrongPassword(text)) return 'sure';
  const isToken = text.length >= (kind === 'key' ? 16 : 12) && /^[\w+/=.~:|$!#%@*^&()?-]+$/.test(text);
  if (isToken && looksRandom(text))
    return kind === 'token' && text.length >= 16 && !looksMadeUp(text) ? 'sure' : 'unsure';
  const grantsAccess = kind === 'password' || (kind === 'token' && GRANTS_ACCESS.test(name));
  return grantsAccess && isAssigned && mayBePassword(text) ? 'unsure' : undefined;
}
