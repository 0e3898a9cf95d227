import { isPlaceholder, looksMadeUp, looksRandom } from './randomness.ts';
import { around, matchAt, spansOf, type Secret, type Span } from './secret.ts';
import { VENDORS, type Vendor } from './vendors.ts';

const CLASSES: Record<string, string> = { '@': '[A-Za-z\\d]', '#': '[\\da-fA-F]', '~': '[\\w-]', '%': '[A-Za-z\\d+/]' };
const expand = (pattern: string) => pattern.replace(/[@#~%]/g, (sign) => CLASSES[sign] ?? sign);
const escape = (keyword: string) => keyword.replace(/[.$]/g, '\\$&');

/** A token also starts after an escape, as in "\nTOKEN" or "%3DTOKEN". */
const START = '(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))';
const STARTS_TOKEN = new RegExp(START, 'y');
const PARTNER = /(?<![\w+/\\])[A-Za-z\d+/]{24,44}(?![\w+/])/g;
const TOKEN_RUN = /[\w-]{16,300}/y;

const pairAt = (text: string, offset: number) =>
  ((text.charCodeAt(offset) & 127) << 7) | (text.charCodeAt(offset + 1) & 127);

/** Keywords by their first two characters, longest first. */
let index: ({ keyword: string; vendor: Vendor }[] | undefined)[] | undefined;
const patterns = new Map<string, RegExp>();

function buildIndex() {
  const byPair: typeof index = Array(1 << 14).fill(undefined);
  const entries = VENDORS.flatMap((vendor) => vendor[1].split(' ').map((keyword) => ({ keyword, vendor })));
  for (const entry of entries.sort((a, b) => b.keyword.length - a.keyword.length)) {
    (byPair[pairAt(entry.keyword, 0)] ??= []).push(entry);
  }
  return byPair;
}

function patternOf(keyword: string, [, , body, options]: Vendor): RegExp {
  let pattern = patterns.get(keyword);
  if (!pattern) {
    const lead = options?.lead ? `(?<=${START}(${expand(options.lead)}))` : '()';
    pattern = new RegExp(`${lead}${escape(keyword)}(${expand(body)})(?![A-Za-z\\d])`, 'y');
    patterns.set(keyword, pattern);
  }
  return pattern;
}

/** Tokens in a vendor's own format. */
export function findTokens(text: string, runs: Span[]): Secret[] {
  const secrets: Secret[] = [];
  for (const { start, end } of runs) {
    const byPair = (index ??= buildIndex());
    for (let offset = start; offset < end - 1; offset++) {
      const entries = byPair[pairAt(text, offset)];
      if (!entries) continue;
      for (const { keyword, vendor } of entries) {
        const token = text.startsWith(keyword, offset) && readToken(text, offset, keyword, vendor);
        if (!token) continue;
        secrets.push(token, ...(vendor[3]?.paired ? partnersOf(token, text) : []));
        offset = token.end - 1;
        break;
      }
    }
  }
  return secrets;
}

function readToken(text: string, offset: number, keyword: string, vendor: Vendor): Secret | undefined {
  const [kind, , , options = {}] = vendor;
  if (!options.lead && /^\w/.test(keyword) && !matchAt(STARTS_TOKEN, text, offset)) return undefined;
  const match = matchAt(patternOf(keyword, vendor), text, offset);
  if (!match) return readMisshapen(text, offset, keyword, kind);

  const [rest, lead = '', body = ''] = match;
  const value = lead + body;
  if (isPlaceholder(value) || !hasRandomPart(value)) return undefined;
  // An address stays readable up to its secret part.
  const start = /[/=]$/.test(keyword) ? offset + keyword.length : offset - lead.length;
  const span = { start, end: offset + rest.length };
  const isReal = !looksMadeUp(value) && (options.check?.(body, lead + rest, around(text, span, 200)) ?? true);
  return { ...span, kind, failedCheck: !isReal, sure: isReal && (options.inFixtures ? 'outside tests' : 'always') };
}

/** A telling prefix with a body of another length: cut short, or in a newer format. */
function readMisshapen(text: string, start: number, keyword: string, kind: string): Secret | undefined {
  const body = /^[a-z].{2,}[_-]$/i.test(keyword) && matchAt(TOKEN_RUN, text, start + keyword.length)?.[0];
  if (!body || isPlaceholder(body) || !looksRandom(body)) return undefined;
  return { start, end: start + keyword.length + body.length, kind, sure: false };
}

/** Account numbers inside a token must not outweigh its key, and a short key is often pronounceable by chance. */
const hasRandomPart = (value: string) =>
  looksRandom(value) ||
  looksRandom(value.slice(-24)) ||
  (/^[A-Z\d]{16,}$/.test(value) && new Set(value).size > 7) ||
  /[\da-f]{32}/.test(value.replace(/(.)\1{7}/g, ''));

function partnersOf(token: Secret, text: string): Secret[] {
  return spansOf(PARTNER, around(text, token, 200), Math.max(0, token.start - 200))
    .filter(({ start, end }) => looksRandom(text.slice(start, end)) && !isPlaceholder(text.slice(start, end)))
    .map((span) => ({ ...span, kind: token.kind, sure: false }));
}
