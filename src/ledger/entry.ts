import * as z from 'zod';
import { isKnown, linesOf } from '../input/lines.ts';
import { Finding } from '../report.ts';
import { Anchor } from './anchor.ts';
import { LookUps } from './answers.ts';
import type { Place } from './place.ts';

const FRAME_MARGIN = 2;
const MOST_QUOTED_LINES = 12;
const LONGEST_QUOTED_LINE = 400;

/** A finding as the ledger keeps it. Its paths are relative to the project. */
export const Entry = z.object({
  finding: Finding,
  anchor: Anchor,
  /** The reviewed file that causes it, which is not the finding's own file when that is a caller. */
  cause: z.string(),
  /** Digests of that file before and after, as last seen. */
  versions: z.object({ before: z.string(), after: z.string() }),
  /** What a model's finding rested on: its unit with its context, and look-ups. */
  basis: z.string().optional(),
  lookUps: LookUps.optional(),
  /** The round of its session in which a model last judged it. */
  judgedIn: z.number().optional(),
  /** The files whose changes refuted it. A stored answer may go on claiming it, and is overruled while these hold. */
  fixedBy: z.array(z.object({ path: z.string(), version: z.string() })).optional(),
});
export type Entry = z.infer<typeof Entry>;

/** An entry at the place where this review sees it. */
export interface Sighting extends Entry {
  place: Place;
}

export const idOf = ({ finding }: Entry): string => finding.id;

/** The part of a finding that comes from the file. `fragment` says which part of a very long line to keep. */
export function quoted({ path, line, document, range, removed }: Place, fragment = '') {
  const end = Math.min(range.end, range.start + MOST_QUOTED_LINES - 1);
  const clipped = (number: number) => {
    const text = document?.line(number) ?? '';
    const from = text.length > LONGEST_QUOTED_LINE ? Math.max(0, text.indexOf(fragment) - LONGEST_QUOTED_LINE / 4) : 0;
    return text.slice(from, from + LONGEST_QUOTED_LINE);
  };
  const around = linesOf({
    start: Math.max(1, range.start - FRAME_MARGIN),
    end: Math.min(end + FRAME_MARGIN, document?.lines.length ?? 0),
  });
  const framed = around.filter((number) => document && isKnown(document.content, number));
  const [firstLine] = framed;
  return {
    file: path,
    line,
    endLine: removed ? line : range.end,
    quote: document ? linesOf({ start: range.start, end }).map(clipped).join('\n').trim() : fragment,
    removedLine: removed ? range.start : undefined,
    frame: firstLine
      ? { firstLine, lines: linesOf({ start: firstLine, end: framed.at(-1) ?? firstLine }).map(clipped) }
      : undefined,
  };
}
