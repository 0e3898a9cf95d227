import { linesAround } from './keywords.ts';
import { shifted, type Span, textAt } from './secret.ts';

/** What wraps one format for a ride in another: CDATA, a string's backslashes, entities and percent signs. */
const ESCAPE =
  /<!\[CDATA\[|\]\]>|\\{1,15}(["'/nrt])|(?:\\{1,8}(?:u00|x)|%|&#x0{0,2})([2-7][\dA-Fa-f]);?|&#0?(\d\d);|&(quot|apos|lt|gt|amp);/g;
const PADDED_ESCAPE = new RegExp(String.raw`\s{0,80}(?:<!\[CDATA\[|\]\]>)\s{0,80}|${ESCAPE.source}`, 'g');
/** How far from an escape the rest of a setting may lie. */
const REACH = 250;
/** Only a wrapped quote or element hides the shape of a setting. */
const WRAPS = /<!\[CDATA\[|\\(?:["']|u002[27]|x2[27])|%2[27]|&(?:quot|apos|lt|#0?3[49]|#x2[27]);/;
const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', quot: '"', apos: "'", lt: '<', gt: '>', amp: '&' };

/** What `find` sees once the text is unwrapped, at the offsets of the text as it is written. */
export function findUnwrapped(text: string, find: (plain: string) => Span[]): Span[] {
  if (!WRAPS.test(text)) return [];
  const offsets = [...text.matchAll(ESCAPE)].map(({ index }) => index);
  return linesAround(text, offsets, REACH).flatMap((stretch) =>
    inUnwrapped(textAt(text, stretch), find).map((span) => shifted(span, stretch.start)),
  );
}

function inUnwrapped(text: string, find: (plain: string) => Span[]): Span[] {
  const [starts, ends] = [new Uint32Array(text.length), new Uint32Array(text.length)];
  let [read, length] = [0, 0];
  const keep = (until: number) => {
    for (; read < until; length++) [starts[length], ends[length]] = [read, ++read];
  };
  let plain = '';
  for (const { 0: escape, 1: sign, 2: hex, 3: decimal, 4: entity, index } of text.matchAll(PADDED_ESCAPE)) {
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    const meant = code ? String.fromCharCode(code) : (NAMED[sign ?? entity ?? ''] ?? sign ?? '');
    plain += text.slice(read, index) + meant;
    keep(index);
    read += escape.length;
    if (meant) [starts[length], ends[length++]] = [index, read];
  }
  plain += text.slice(read);
  keep(text.length);
  return find(plain)
    .map(({ start, end }) => ({ start: starts[start] ?? 0, end: ends[end - 1] ?? 0 }))
    .filter(({ start, end }) => !text.slice(start, end).includes('\n'));
}
