import type { Span } from './secret.ts';

/** Old characters shift out by themselves, so the hash is that of the last three. */
const roll = (hash: number, code: number) => ((hash << 6) ^ code) & 0x3ffff;

/**
 * One pass for up to 32 lists of keywords, which is several times faster than a regular expression for each. It
 * gives, for each list, the offsets at which one of its keywords may start.
 */
export function keywordFinder(lists: string[][]): (bytes: Uint8Array) => number[][] {
  const table = new Uint32Array(0x40000);
  lists.forEach((keywords, list) => {
    for (const keyword of keywords) {
      const pair = roll(keyword.charCodeAt(0), keyword.charCodeAt(1));
      const [first, last] = keyword.length > 2 ? [keyword.charCodeAt(2), keyword.charCodeAt(2)] : [0, 255];
      for (let code = first; code <= last; code++)
        table[roll(pair, code)] = (table[roll(pair, code)] ?? 0) | (1 << list);
    }
  });
  return (bytes) => {
    const offsets = lists.map((): number[] => []);
    collect(bytes, table, offsets);
    return offsets;
  };
}

function collect(bytes: Uint8Array, table: Uint32Array, offsets: number[][]): void {
  for (let at = 0, hash = 0; at < bytes.length; at++) {
    hash = roll(hash, bytes[at] ?? 0);
    const hits = table[hash] ?? 0;
    if (hits === 0) continue;
    for (let left = hits; left; left &= left - 1) offsets[31 - Math.clz32(left & -left)]?.push(at - 2);
  }
}

/** The lines of these sorted offsets, with the lines within `reach` characters of them. Stretches that touch are joined. */
export function linesAround(text: string, offsets: number[], reach: number): Span[] {
  const startOfLine = (offset: number) => (offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0);
  const endOfLine = (offset: number) => text.indexOf('\n', offset) + 1 || text.length;
  const stretches: Span[] = [];
  let [last, lineEnd] = [{ start: 0, end: -1 }, 0];
  for (const offset of offsets) {
    if (offset < lineEnd) continue;
    const start = startOfLine(startOfLine(offset) - reach);
    if (start > last.end) stretches.push((last = { start, end: 0 }));
    lineEnd = endOfLine(offset);
    last.end = endOfLine(lineEnd + reach);
  }
  return stretches;
}
