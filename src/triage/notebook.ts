import { addedRange, linesOf, removedRange } from '../core/lines.ts';
import type { Content, SourceFile } from '../core/subject.ts';
import { withExcludeAdvice } from '../input/unread.ts';
import { type Notebook, readNotebook, unknownLinesAbove } from '../lang/notebook.ts';
import type { Decision } from './decision.ts';
import { unreadable } from './wording.ts';

const BROKEN = 'a notebook that is not valid, in lines that may hold its outputs, which are never sent';
const IN_HUNKS =
  'the diff does not show whether some changed lines are source or outputs, so they were not sent; review it in its project, or make the diff with more context';

/** A model reads the source of a notebook's cells and nothing else. `mayBeInert` is false if more than text changes. */
export function triageNotebook({ before, after, edits }: SourceFile, mayBeInert: boolean): Decision {
  const [old, now] = [before, after].map((side) => side && readNotebook(side));
  // What a broken version held needs no reading once a whole version replaces it.
  const isInDoubt = edits.some(
    (edit) =>
      linesOf(addedRange(edit)).some((line) => now?.doubtful.has(line)) ||
      (before?.known && linesOf(removedRange(edit)).some((line) => old?.doubtful.has(line))),
  );
  const isInHunks = Boolean((after ?? before)?.known);
  const doubt = isInHunks ? IN_HUNKS : BROKEN;
  if (!mayBeInert || !(before && old && after && now) || sourceOf(before, old) !== sourceOf(after, now))
    return { kind: 'read', edits, why: isInDoubt ? withExcludeAdvice(doubt) : undefined };
  if (isInDoubt || !(isInHunks || now.cells)) return unreadable(doubt);
  return { kind: 'inert', why: 'only outputs or metadata of this notebook, which are never sent' };
}

const sourceOf = (content: Content, { sources }: Notebook): string =>
  [...sources]
    .flatMap(([line, text]) => text.split('\n').map((row) => `${unknownLinesAbove(content, line)} ${row}`))
    .join('\n');
