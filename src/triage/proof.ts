import { pace } from '../core/pace.ts';
import type { Extent, Spans, Excerpt } from './excerpts.ts';

/** One piece of what a text does. Lines are indexes into that text. */
export interface Token {
  key: string;
  line: number;
  endLine?: number;
}

/** Knows one kind of file. Two texts with the same tokens do the same. */
export interface FormatReader {
  /** The file's status when every edit is inert. */
  why: string;
  /** No program depends on what such a file says, so it may also be added. */
  isContent?: boolean;
  /** Nothing when the text is not understood. */
  read(text: string, extent: Extent): Promise<Token[] | undefined> | Token[] | undefined;
  /** A line that means the same whatever stands above it. Without one, a hunk proves nothing unless it starts the file. */
  resumesAt?: RegExp;
  /** A cheap test that spares reading. It may only err towards yes. */
  mayBeInert?(excerpt: Excerpt): boolean;
}

/** Readers that parse give up on longer text, which would hold the event loop for too long. */
export const MAX_CHARACTERS = 300_000;

/** A hunk may stop inside a construct that cannot be completed; dropping its last context lines often helps. */
const MAX_DROPPED_LINES = 3;

/** The edits of an excerpt that are not proved inert, or nothing when the two sides are proved the same. */
export async function unprovedEdits(reader: FormatReader, full: Excerpt): Promise<Spans[] | undefined> {
  if (reader.mayBeInert?.(full) === false) return full.edits;
  const context = full.edits[0]?.before[0] ?? 0;
  const resumes = (line: string, index: number) =>
    index <= context && [line, full.after[index]].every((side) => reader.resumesAt?.test(side ?? ''));
  const skipped = full.extent === 'middle' ? [...full.before, ''].findIndex(resumes) : 0;
  if (skipped < 0) return full.edits;

  const trailing = full.extent === 'whole' ? 0 : full.before.length - (full.edits.at(-1)?.before[1] ?? 0);
  for (let dropped = 0; dropped <= Math.min(trailing, MAX_DROPPED_LINES); dropped++) {
    const read = async (lines: string[]) => {
      await pace();
      return reader.read(lines.slice(skipped, lines.length - dropped).join(''), full.extent);
    };
    const before = await read(full.before);
    const after = before && (await read(full.after));
    if (!before || !after) continue;
    if (isSame(before, after)) return undefined;

    // Edits that look inert by themselves are undone together. One more reading then proves them all, or none.
    const [oldKeys, newKeys] = [keysBySpan(before, skipped), keysBySpan(after, skipped)];
    const quiet = new Set(full.edits.filter((spans) => oldKeys(spans.before) === newKeys(spans.after)));
    if (!quiet.size || quiet.size === full.edits.length) break;
    const undone = await read(undo(full, quiet));
    return undone && isSame(undone, after) ? full.edits.filter((spans) => !quiet.has(spans)) : full.edits;
  }
  return full.edits;
}

const isSame = (a: Token[], b: Token[]) => a.length === b.length && a.every(({ key }, index) => key === b[index]?.key);

/**
 * Gives the joined keys of the tokens that start in a span of lines. Spans must be asked for in order. For a span that
 * lies inside one long token, it gives that token's length.
 */
function keysBySpan(tokens: Token[], skipped: number) {
  let index = 0;
  return ([first, end]: [number, number]): string => {
    const keys = [];
    for (let token; (token = tokens[index]) && token.line + skipped < end; index++) {
      if (token.line + skipped >= first) keys.push(token.key);
    }
    const above = keys.length ? undefined : tokens[index - 1];
    return above && (above.endLine ?? above.line) + skipped >= first ? `${above.key.length}` : keys.join('\n');
  };
}

function undo({ before, after }: Excerpt, edits: Set<Spans>): string[] {
  const parts = [];
  let from = 0;
  for (const spans of edits) {
    parts.push(after.slice(from, spans.after[0]), before.slice(...spans.before));
    from = spans.after[1];
  }
  return [...parts, after.slice(from)].flat();
}

/** Gives the line of each offset. Offsets must be asked for in order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 0;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}
