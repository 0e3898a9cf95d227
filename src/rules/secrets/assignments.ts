import { isReference, isStrongPassword, mayBePassword } from './passwords.ts';
import { isPlaceholder, looksMadeUp, looksRandom } from './randomness.ts';
import { kindOfName, type NameKind } from './secret-names.ts';
import { matchAt, type Secret } from './secret.ts';
import { decodeBase64 } from './token-checks.ts';

const source = String.raw;
const KEYWORD = /key|secret|token|pass|pwd|auth|cred|bearer|mnemonic|identified by/gi;
const NAME = /(?<=([\w.-]{0,60}))(?:identified by|[\w-]{1,60})/iy;

const GAP = source`[ \t]{0,40}`;
/** In a prompt, the next line starts with a number or a diff's mark. */
const NEXT_LINE = source`${GAP}\r?\n[+-]?\d{0,7}${GAP}`;
const CLOSE = source`\\{0,3}["'\x60]?[\])]{0,2}`;
const TYPE = source`(?::${GAP}[\w&'.<>[\]?| ]{1,30}?| \w{1,12}|\[\w{0,12}\])`;
const OPERATOR = source`(?:[!=]==?|=>|:[=-]|<-|\?\??=|\|\|=?|\?\?|\?:|[:=])`;
/** Between a name and a value that may have no quotes. */
const ASSIGNS = [
  source`${CLOSE}(?:,|${NEXT_LINE}|${GAP})${GAP}\\?"?[vV]alue\\?"?${GAP}[:=]`,
  source`: [|>][+-]?${NEXT_LINE}`,
  source`${CLOSE}${TYPE}?${GAP}${OPERATOR}`,
  source`"?>`,
  source`(?<=(?:--|ENV |requirepass|[bB]earer|password)[\w-]{0,60}) `,
].join('|');
/** Between a name and a quoted value: as an argument, a default, a macro or on the next line. */
const PRECEDES = [
  source`${CLOSE}${TYPE}?${GAP}${OPERATOR}${GAP}(?:\(?${NEXT_LINE}|[\w.:[\]]{1,30}\()`,
  source`" \{[^{}]{0,200}?default${GAP}=`,
  source`\\?["']\)?(?:,(?: default=)?| or|\.unwrap_or\()`,
  source`\(| `,
].join('|');
const QUOTED = source`(?:[bruLf@]|u8)?(?<quote>\\{0,3}["'\x60]|""")(?<quoted>(?!["'\x60])[^\n]{4,4000}?)\k<quote>`;
const BARE = source`(?<bare>[^\s"'\x60\\=>:][^\s"'\x60\\]{3,4000})`;
const VALUE = new RegExp(
  source`(?:(?<assigns>${ASSIGNS})|${PRECEDES})${GAP}${QUOTED}|(?:${ASSIGNS})${GAP}(?:(?:Bearer|Basic|[Tt]oken) )?${BARE}`,
  'dy',
);

/** Hashes, encrypted values, public keys, addresses and paths. */
const NO_SECRET =
  /^(?:\$(?:2[abxy]?|\d|argon2\w*|scrypt|pbkdf2[\w-]*|apr1|y)\$|(?:sha\d+|md5|pbkdf2\w*|scrypt)[-:$]|ENC[[(]|\{\w+\}|vault:|arn:|[a-z+]+:\/\/|\.{0,2}\/[\w.-]+\/[a-z]|~\/|pk[_.]|phc_|sb_publishable_|ssh-|age1|0x[\da-fA-F]{40}$|-----)/;
const EXPRESSION = /^[!&*@$(]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$]|[(<[])|^[[{(/]/;

/**
 * Values given to secret-sounding names, in any syntax. With `isConfig`, a word without quotes is a value; in code it is
 * a variable.
 */
export function findAssignments(text: string, isConfig: boolean): Secret[] {
  const secrets: Secret[] = [];
  for (let hit = matchAt(KEYWORD, text, 0); hit; hit = KEYWORD.exec(text)) {
    const [tail = '', head = ''] = matchAt(NAME, text, hit.index) ?? [];
    KEYWORD.lastIndex = hit.index + tail.length;
    const match = matchAt(VALUE, text, KEYWORD.lastIndex);
    const secret = match && readValue(head + tail, match, isConfig);
    if (!secret) continue;
    secrets.push(secret);
    KEYWORD.lastIndex = secret.end;
  }
  return secrets;
}

function readValue(name: string, match: RegExpExecArray, isConfig: boolean): Secret | undefined {
  const { quoted, bare = '', assigns } = match.groups ?? {};
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const [from = 0] = match.indices?.groups?.[quoted ? 'quoted' : 'bare'] ?? [];
  const scheme = /^(?:Bearer|Basic|Token|Bot) /i.exec(quoted ?? '')?.[0] ?? '';
  const value = quoted?.slice(scheme.length) ?? trimBare(bare);
  if (isPlaceholder(value) || isReference(value) || NO_SECRET.test(value)) return undefined;

  const isTight =
    /^=\S/.test(match[0]) &&
    (/^[A-Z\d_]+$|^--|^(?:Password|Pwd)$/.test(name) ||
      /[?&;]/.test(match.input.charAt(match.index - name.length - 1)));
  const isLiteral = quoted
    ? assigns !== undefined || /^(?:set|with)|^[A-Z\d_ ]+$/.test(name)
    : !match[0].startsWith(' ' + bare) && (isConfig || isTight);
  if (!quoted && EXPRESSION.test(value) && !(isLiteral && isStrongPassword(value)) && !/^[\w+/.-]{32,}=*$/.test(value))
    return undefined;

  const span = { start: from + scheme.length, end: from + scheme.length + value.length };
  const verdict = judge(value, kind, /Basic /.test(match[0]), Boolean(quoted) || isLiteral);
  const isPhrase = /phrase|mnemonic/i.test(name) && !/[A-Z].* /.test(value);
  const isWeak = kind === 'password' && isLiteral && mayBePassword(value) && (isPhrase || /^[!-~]+$/.test(value));
  if (!verdict && !isWeak) return undefined;
  return {
    ...span,
    kind: /pass|pwd|identified/i.test(name) ? 'password' : 'secret',
    sure: verdict === 'sure' && 'outside tests',
  };
}

/** Drops what follows a value without quotes: the next parameter, a closing tag, punctuation. */
const trimBare = (bare: string) => bare.replace(/(?:[&;,][A-Za-z_]+(?:=|$)|<\/).*/, '').replace(/[,;.)\]}]{1,8}$/, '');

function judge(value: string, kind: NameKind, isBasic: boolean, isLiteral: boolean): 'sure' | 'unsure' | undefined {
  if (!/^[!-~]+$/.test(value)) return undefined;
  // Without quotes, only digits or signs tell a value from a terse variable.
  if (!isLiteral && (value.length < 16 || !/\d.*\d|[+/=]/.test(value))) return undefined;
  if (isBasic) return isStrongPassword(decodeBase64(value).replace(/^[^:]*:/, '')) ? 'sure' : 'unsure';
  if (kind === 'password' && isStrongPassword(value) && !/\\[dwsb]|\]\{\d|\][+*]/.test(value)) return 'sure';
  if (value.length < (kind === 'key' ? 16 : 12) || !/^[\w+/=.~:|$!#%@*^&-]+$/.test(value) || !looksRandom(value))
    return undefined;
  return kind === 'token' && value.length >= 16 && !looksMadeUp(value) ? 'sure' : 'unsure';
}
