import { isHex, isPlaceholder, looksRandom, oddness } from './randomness.ts';
import { around, matchAt, type Secret, type Span } from './secret.ts';
import { decodeBase64 } from './token-checks.ts';

const kind = 'private key';

/** Where key material may start or end: a PEM or PuTTY marker, or a long run of base64. */
const LANDMARK = /---- ?(BEGIN|END) ([A-Z\d ]{3,40})|Private-Lines: |(?<![\w+/\\-])[\w+/-]{43}/g;
/** Between two rows lie line breaks, their escapes, quotes, line numbers or PEM headers. */
const NEXT_ROW = /[^]{0,160}?(?:---- ?(BEGIN|END) ([A-Z\d ]{3,40})|(?<!\\)((?:[A-Za-z\d+/]|\\\/){16,20000}={0,2}))/y;
const SHORT_LAST_ROW = /(?:^|\\[nr]|[\s"'`])([A-Za-z\d+/]{2,80}={0,2})(?:\\+[nr]|[^A-Za-z=]){1,60}$/d;
const RUN = /[\w+/-]+={0,2}/y;
/** A row of the usual widths, alone on its line apart from a diff's marks and a string's quotes. */
const LONE_ROW =
  /(?<=(?:^|\n)[\s\d+"'#*>|-]{0,60})[+-]?[A-Za-z\d+/]{60,76}={0,2}(?:\\[nr]|["',;+\\ \r]){0,12}(?:\n|$)/y;
const JWK_MEMBER = /(?<=\b(d|p|q|dp|dq|qi|k)\\?["']?: ?\\?["'])/y;

/** Private keys: whole, escaped inside a string, or the few rows that a hunk shows. */
export function findPrivateKeys(text: string): Secret[] {
  const secrets: Secret[] = [];
  for (let hit = matchAt(LANDMARK, text, 0); hit; hit = LANDMARK.exec(text)) {
    const { secret, next } = readLandmark(text, hit);
    if (secret) secrets.push(secret);
    LANDMARK.lastIndex = Math.max(next, hit.index + hit[0].length);
  }
  return secrets;
}

function readLandmark(text: string, hit: RegExpExecArray): { secret?: Secret | false; next: number } {
  const [mark, edge, label = 'PRIVATE'] = hit;
  const start = hit.index;
  if (edge === 'END')
    return { secret: label.includes('PRIVATE') && keyOf(lastRow(text, start, false), false), next: 0 };
  if (edge || mark.startsWith('Private-Lines')) {
    const { rows, next } = readRows(text, start + mark.length);
    const length = rows.reduce((sum, row) => sum + row.end - row.start, 0);
    const isWhole = length >= 44 && !/\.{3}|…/.test(text.slice(start, next + 4));
    return { secret: label.includes('PRIVATE') && keyOf(rows, isWhole && 'always', start), next };
  }

  const run = matchAt(RUN, text, start)?.[0] ?? mark;
  const span = { start, end: start + run.length };
  const member = matchAt(JWK_MEMBER, text, start)?.[1];
  if (member && around(text, span, 2500).includes('kty')) {
    return { secret: keyOf([span], member === 'd' && 'outside tests'), next: span.end };
  }
  const isKey = startsPrivateKey(run);
  if (!isKey && (!matchAt(LONE_ROW, text, start) || isHex(run) || !looksRandom(run))) return { next: span.end };
  const { rows, next, closing = 'PRIVATE' } = readRows(text, start);
  return { secret: closing.includes('PRIVATE') && keyOf(rows, isKey && 'outside tests'), next };
}

/** The DER of PKCS #1, PKCS #8 and SEC 1 is a sequence that opens with a version; OpenSSH names itself. */
function startsPrivateKey(run: string): boolean {
  if (!/^(?:M[C-I]|b3Bl)/.test(run)) return false;
  const hex = Buffer.from(run.slice(0, 16), 'base64').toString('hex');
  return /^30(?:82..|81)?..0201(?:00(?:02[48]|30)|0104)/.test(hex) || decodeBase64(run).startsWith('openssh-key-v1');
}

function readRows(text: string, from: number): { rows: Span[]; next: number; closing?: string } {
  const rows: Span[] = [];
  let next = from;
  for (let match; (match = matchAt(NEXT_ROW, text, next));) {
    const [passed, edge, closing, row] = match;
    const end = next + passed.length;
    if (edge === 'END') {
      const last = lastRow(text, next + passed.lastIndexOf('----'), rows.length > 0).filter(
        ({ start }) => start > next,
      );
      return { rows: [...rows, ...last], next: end, closing };
    }
    if (!row || isPlaceholder(row) || oddness(row) < (rows.length ? 0.25 : 0.35)) break;
    rows.push({ start: end - row.length, end });
    next = end;
  }
  return { rows, next };
}

/** With no rows above it, the word before an END marker may be a variable that holds the key. */
function lastRow(text: string, marker: number, hasRowsAbove: boolean): Span[] {
  const from = Math.max(0, marker - 140);
  const match = SHORT_LAST_ROW.exec(text.slice(from, marker));
  const [row = '', [start, end] = [0, 0]] = [match?.[1], match?.indices?.[1]];
  const isRow = /[A-Za-z]/.test(row) && (hasRowsAbove || row.endsWith('=') || (row.length > 7 && looksRandom(row)));
  return isRow && !/^(?:KEY|BLOCK)$/.test(row) ? [{ start: from + start, end: from + end }] : [];
}

function keyOf(parts: Span[], sure: Secret['sure'], start = parts[0]?.start): Secret | undefined {
  const end = parts.at(-1)?.end;
  return start === undefined || end === undefined ? undefined : { start, end, parts, kind, sure };
}
