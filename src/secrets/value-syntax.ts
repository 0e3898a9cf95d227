import { isCredentialFile } from '../lang/path-roles.ts';
import { isStrongPassword } from './passwords.ts';
import { looksRandom } from './randomness.ts';
import { lineBefore, matchAt, type Span } from './secret.ts';

/** A word without quotes is a value in configuration, a value after `name=` in a shell, and a variable in code. */
export type Format = 'config' | 'shell' | 'code';

const CONFIG_FILE =
  /\.(?:ya?ml|properties|ini|cfg|cnf|conf|config|xml|plist|service)$|(?:^|[/.])(?:env|dockerfile)(?:\.[^/]*)?$/i;

export function formatOf(path: string): Format {
  if (CONFIG_FILE.test(path) || isCredentialFile(path)) return 'config';
  return /\.(?:ba|z)?sh$/.test(path) ? 'shell' : 'code';
}

const source = String.raw;
const GAP = source`[ \t]{0,40}`;
/** In a prompt, the next line starts with a number or a diff's mark. */
const NEXT_LINE = source`${GAP}\r?\n[+-]?\d{0,7}${GAP}`;
const CLOSE = source`\\{0,3}["'\x60]?[\])]{0,2}`;
const TYPE = source`(?::${GAP}(?:[\w&'.<>[\]?| ]{1,30}? |[A-Za-z]{1,8})(?==)| (?:[sS]tring|As String)|\[\w{0,12}\])`;
const OPERATOR = source`(?:${TYPE}|${CLOSE})${GAP}(?:[!=]==?|=>|:[=-]|<-|\?\??=|\|\|=?|\?\?|\?:|[:=])`;
/** What stands between a name and its value, which may then have no quotes. */
const ASSIGNS = new RegExp(
  [
    source`${CLOSE},?(?:${NEXT_LINE}|${GAP})\\?"?[vV]alue\\?"?${GAP}[:=]`,
    source`: [|>][+-]?${NEXT_LINE}`,
    OPERATOR,
    source` \{ get;[\w; ]{1,20}\} =`,
    source`</key>(?:${NEXT_LINE}|${GAP})<string>`,
    source`">(?:${NEXT_LINE}|${GAP})<value>`,
    source`"?>`,
    source`(?<=(?:--|ENV |requirepass|[bB]earer|password)[\w-]{0,60}) `,
  ].join('|'),
  'y',
);
/** What stands before a quoted value alone: a call, a line break, a default, an argument list. */
const PRECEDES = new RegExp(
  [
    source`${OPERATOR}${GAP}(?:[(\\]?${NEXT_LINE}|(?<wrapper>(?:new )?[\w.:[\]]{1,30}\())`,
    source`${OPERATOR}${GAP}ConvertTo-SecureString(?: -String)?`,
    source`" \{[^{}]{0,200}?default${GAP}=`,
    source`\\?["']\)?(?:,(?: default=)?| or|\.unwrap_or\()`,
    source`\(| `,
  ].join('|'),
  'y',
);
const QUOTED = /([ \t]{0,40}(?:[bruLf@]|u8)?("""|\\{0,3}["'`]))((?!["'`])[^\n]{0,4000}?)\2/y;
const BARE =
  /([ \t]{0,40}((?:Bearer|Basic|[Tt]oken) )?)((?:(?<= )[=&]|[^\s"'`\\=>:&])[^\s"'`\\]{3,200}(?:\.?[\w+/-]+){0,3}={0,2})/y;

/** A setting that has its line to itself, so that no symbol ends its value. */
const OPENS_LINE = /(?:^|\n)[ \t\d+#-]*(?:(?:export|set|local|readonly|ENV|ARG) +)?$/;
const REST_OF_LINE = /([ \t]{0,40})([^\s"'`$[{]\S{9,200})(?=[ \t]*(?:\r?\n|$)| +[#\\])/y;
const EXPRESSION = /^[\w.:>-]+[([].*[)\]][,;]?$|\$[{(]\w|\{\{/;

/** Spring's mark for a password that is not hashed. The password follows it. */
const CLEAR_MARK = /[ \t]{0,40}\{noop\}/y;

/** A label or a passphrase. */
const PHRASE = /([ \t]{0,40})(?!Bearer |Basic |[Tt]oken )([A-Za-z-]{1,20}(?: [^\s#=]{1,40}){1,20})(?= *(?:[#\r\n]|$))/y;

const NEXT_FIELD = /(?:[&;,][A-Za-z_][\w-]{1,30}=|;[A-Z][a-z]+$|<\/).*/;
const PUNCTUATION = /[,;.)\]}]{1,8}$/;
const CALL_OR_LIST = /^[\w.]+[([]["'\w.]*$|^[[{]/;
const CALL = /^[a-z][a-z\d_.]{3,}\([\w,.]*[)"']/;
const TOKEN = /^[\w+/.~-]+=*$/;
const MEMBER = /^[\w.]{1,24}\.[A-Za-z_]\w{0,24}$/;

export interface Value {
  text: string;
  start: number;
  /** It cannot be a variable. */
  isLiteral: boolean;
  /** The syntax gives it to the name, and does not merely put it nearby. */
  isAssigned: boolean;
  isBasic?: boolean;
  /** It may be terse code, so it is masked and not reported. */
  isDoubtful?: boolean;
}

/** The value that follows a name which ends at `offset`, in any language or configuration format. */
export function readValue(text: string, offset: number, name: string, format: Format): Value | undefined {
  const isConfig = format === 'config';
  const assigns = matchAt(ASSIGNS, text, offset)?.[0] ?? '';
  const before = text.slice(Math.max(0, offset - name.length - 3), offset - name.length);
  // Neither an element's text, the next word, nor the other arm of `ok ? "pass" : "fail"`
  const isAssigned = !/^"?>$|^ $/.test(assigns) && !/\? ?["']$/.test(before);
  const quoted = assigns && readQuoted(text, offset + assigns.length, isAssigned);
  if (quoted) return quoted;
  const precedes = matchAt(PRECEDES, text, offset);
  const isListItem = /(?<!\()["']$/.test(before);
  const isSetter =
    /^(?:\w*\.)?(?:set|with)|^[A-Z\d_ ]+$|[Pp]assword$/.test(name) && !precedes?.groups?.wrapper && !isListItem;
  const argument = precedes && readQuoted(text, offset + precedes[0].length, isSetter);
  if (argument) return argument;

  // A badge's token shows nothing but the badge.
  if (!assigns || text.endsWith('.svg?token', offset)) return undefined;
  const start = offset + assigns.length + (matchAt(CLEAR_MARK, text, offset + assigns.length)?.[0].length ?? 0);
  // A variable in a shell, an option, or a parameter of an address or a connection string
  const isTight =
    assigns === '=' &&
    !/[ \t]/.test(text.charAt(start)) &&
    (format === 'shell' ||
      /^[A-Z\d_]+$|^-|^(?:Password|Pwd)$/.test(name) ||
      (/[?&;]$/.test(before) && !name.includes('.')));
  const isLiteral = isTight || (isConfig && assigns !== ' ');
  const generated = (isLiteral || /^[:=]$/.test(assigns)) && readGenerated(text, offset - name.length, start);
  if (generated && (isLiteral || !/[,;]$/.test(generated.text))) return { ...generated, isDoubtful: !isLiteral };

  const [, gap = '', phrase] = (isConfig && isLiteral && !isTight && matchAt(PHRASE, text, start)) || [];
  if (phrase) return { text: phrase, start: start + gap.length, isLiteral, isAssigned: true };

  const [, lead = '', scheme, bare] = matchAt(BARE, text, start) ?? [];
  if (!bare || (format === 'code' && CALL.test(bare))) return undefined;
  const isYamlScalar = isConfig && assigns.startsWith(':') && lead !== '';
  const value = (isYamlScalar ? bare : bare.replace(NEXT_FIELD, '')).replace(PUNCTUATION, '');
  if (isLiteral ? CALL_OR_LIST.test(value) && !isStrongPassword(value) : !TOKEN.test(value) || MEMBER.test(value))
    return undefined;
  return {
    text: value,
    start: start + lead.length,
    isLiteral,
    isAssigned: isLiteral,
    isBasic: scheme === 'Basic ',
  };
}

/** A password from a generator, with symbols that would end any other value. */
function readGenerated(text: string, nameStart: number, offset: number): Value | undefined {
  const [, lead = '', word] = matchAt(REST_OF_LINE, text, offset) ?? [];
  if (
    !word ||
    TOKEN.test(word) ||
    EXPRESSION.test(word) ||
    !isStrongPassword(word) ||
    !looksRandom(word) ||
    CALL.test(word)
  )
    return undefined;
  return OPENS_LINE.test(text.slice(Math.max(0, nameStart - 80), nameStart))
    ? { text: word, start: offset + lead.length, isLiteral: true, isAssigned: true }
    : undefined;
}

function readQuoted(text: string, offset: number, isAssigned: boolean): Value | undefined {
  const [, lead, , inner = ''] = matchAt(QUOTED, text, offset) ?? [];
  if (!lead) return undefined;
  const scheme = /^(?:(?:Bearer|Basic|Token|Bot) |\{noop\})/i.exec(inner)?.[0] ?? '';
  const start = offset + lead.length + scheme.length;
  return { text: inner.slice(scheme.length), start, isLiteral: true, isAssigned, isBasic: /basic/i.test(scheme) };
}

const isInWord = (code: number) => code > 32 && code < 127 && code !== 34 && code !== 39 && code !== 96;

/**
 * The word at an offset, which only spaces and quotes end. It has a `value` if it is all of a string, or if it ends a
 * setting or a command's option.
 */
export function valueAround(text: string, offset: number): { word: Span; value?: Span; isQuoted: boolean } {
  let [start, end] = [offset, offset];
  while (isInWord(text.charCodeAt(start - 1))) start--;
  while (isInWord(text.charCodeAt(end))) end++;
  const word = { start, end };
  // A quote that follows a word closes a string, unless that word is a prefix such as Python's `b`.
  const quote = /(?:^|\W|\b[bruf])(["'`])$/.exec(text.slice(Math.max(0, start - 3), start))?.[1];
  const isQuoted = quote === text.charAt(end);
  const name = /^(?:[A-Z][A-Z\d_]{2,60}|[a-z_.-]{4,60})=(?=.)/.exec(text.slice(start, Math.min(end, start + 64)))?.[0];
  const isSet = () => name ?? /(?:[\w"'] *[=:]|^\s*-| -[\w-]+) +$|^\s*$/.test(lineBefore(text, start, 40));
  const isValue = isQuoted || (!/\S/.test(text.charAt(end)) && !/[,;{(]/.test(text.charAt(end - 1)) && isSet());
  return { word, isQuoted, value: isValue ? { start: start + (name?.length ?? 0), end } : undefined };
}
