// A unit that was deleted or moved changes no unit that remains, so stored answers alone would pass it unread.
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import { findEdits } from '../core/edits.ts';
import { addedRange, linesOf, removedRange, within } from '../core/lines.ts';
import type { Edit, SourceFile } from '../core/subject.ts';
import { startsCell } from '../lang/notebook.ts';
import { enclosing } from '../lang/outline.ts';
import type { Document } from '../project/document.ts';
import { inReadingOrder, type Row, rowsAt, textOf } from '../project/rows.ts';
import { MASK, PLACEHOLDER } from '../secrets/masker.ts';
import { shortenLongRows } from './long-rows.ts';
import { looseUnit, type Unit } from './unit.ts';
import { cutToSize } from './windows.ts';

/** Order and scope reach far, so an edit between definitions comes with this many lines on each side. */
const MARGIN_BETWEEN_DEFINITIONS = 40;
const MARGIN_IN_A_DEFINITION = 2;

const EDITED = 'edited since its last review, and lines marked - are gone';
const REARRANGED = `${EDITED} or have moved: of code that was reviewed then, report only what this breaks`;
const DELETED = 'deleted since its last review';

/** How a file differs from what a model has read of it, beyond what its units show. */
export const Difference = z.object({
  /** `line` is the one that now follows the gap. */
  removed: z.array(z.object({ line: z.number(), oldLine: z.number(), text: z.string() })),
  /** The lines to show with those, and lines that have moved. */
  lines: z.array(z.number()),
});
export type Difference = z.infer<typeof Difference>;

/** Gives the edits of a change that cannot be proved inert. */
export type Unproved = (change: SourceFile) => Promise<Edit[]>;

/** A difference counts in these rows: one for each line, or in a notebook for each line of source. */
const rowsToKeep = (document?: Document) =>
  document ? rowsAt(document, linesOf({ start: 1, end: document.lines.length })) : [];

const lineInFile = (kept: Row[], line: number) => kept[line - 1]?.line ?? Math.max(line, (kept.at(-1)?.line ?? 0) + 1);

/** A document's lines as they are stored: masked, and without the placeholders' numbers, which change between reviews. */
export function linesToKeep(document?: Document): string[] {
  const rows = rowsToKeep(document);
  if (!document || !rows.length) return [];
  return document.masker.again(textOf(rows)).replace(new RegExp(PLACEHOLDER, 'g'), MASK).split('\n');
}

interface Comparison {
  file: SourceFile;
  /** The file as it was read. */
  read: string[];
  /** An earlier difference that is not settled: nobody has read it, or a claim stands on it. */
  carried?: Difference;
  now?: Document;
  /** The file's units that are about to be read. */
  due: Unit[];
}

/** The edits since a file was read that are neither inert nor shown by a unit that is due. Nothing if there are none. */
export async function differenceOf({ file, read, carried, now, due }: Comparison, unproved: Unproved) {
  const current = linesToKeep(now);
  const all = findEdits(read, current);
  const [before, after] = [read, current].map((lines) => ({ text: `${lines.join('\n')}\n` }));
  const { path, shownPath } = file;
  const change: SourceFile = { path, shownPath, change: 'modified', kind: 'text', before, after, edits: all };
  const edits = all.length && !now?.content.known && !now?.isNotebook ? await unproved(change) : all;

  const dueRows = due.flatMap(({ rows }) => rows);
  const shown = new Set(dueRows.map(({ line, oldLine, text }) => (oldLine ? `${line} ${text}` : line)));
  const kept = rowsToKeep(now);
  // Many lines of a notebook's source may share one line of its file.
  const dueTexts = new Set(dueRows.map(({ oldLine, text }) => (oldLine ? undefined : text)));
  const isShown = (line: number) =>
    shown.has(lineInFile(kept, line)) && (!now?.isNotebook || dueTexts.has(kept[line - 1]?.text));
  // What is carried over moves with the new edits, and a line that has come back is no longer removed.
  const removed = (carried?.removed ?? [])
    .filter((row) => !all.some((edit) => restores(edit, row, read, current)))
    .map((row) => ({ ...row, line: shifted(row.line, all) }));
  const lines = new Set(carried?.lines.map((line) => shifted(line, all)));
  for (const edit of edits) {
    const gone = linesOf(removedRange(edit))
      .map((oldLine) => ({ line: edit.afterStart, oldLine, text: read[oldLine - 1] ?? '' }))
      .filter(({ line, text }) => text.trim() && !shown.has(`${lineInFile(kept, line)} ${text}`));
    const { start, end } = addedRange(edit);
    if (!gone.length && linesOf({ start, end }).every((line) => isShown(line) || !current[line - 1]?.trim())) continue;
    for (const row of gone) removed.push(row);
    const isLocal = now?.isNotebook
      ? ![...gone.map(({ text }) => text), ...current.slice(start - 1, end)].some(startsCell)
      : await isInOneDefinition(edit, now);
    // A unit that is due already shows the code around this edit.
    if (isLocal && isShown(Math.min(start, end))) continue;
    const margin = isLocal ? MARGIN_IN_A_DEFINITION : MARGIN_BETWEEN_DEFINITIONS;
    for (const line of linesOf({ start: start - margin, end: end + margin })) lines.add(line);
  }
  const difference: Difference = { removed, lines: [...lines].filter((line) => current[line - 1]?.trim()) };
  return removed.length || difference.lines.length ? difference : undefined;
}

/** Whether an edit puts a removed line back in its place. A diff may slide an edit over lines that it also adds. */
function restores(
  edit: Edit,
  { line, text }: Difference['removed'][number],
  read: string[],
  current: string[],
): boolean {
  const added = current.slice(edit.afterStart - 1, edit.afterStart - 1 + edit.afterCount);
  const [start, end] = [edit.beforeStart, edit.beforeStart + edit.beforeCount];
  const between = line < start ? read.slice(line - 1, start - 1) : read.slice(end - 1, Math.max(line, end) - 1);
  return added.includes(text) && between.every((each) => !each.trim() || added.includes(each));
}

/** Where a line is after these edits. */
function shifted(line: number, edits: Edit[]): number {
  const edit = edits.findLast(({ beforeStart }) => beforeStart <= line);
  if (!edit) return line;
  const past = line - edit.beforeStart - edit.beforeCount;
  return past < 0 ? edit.afterStart : edit.afterStart + edit.afterCount + past;
}

async function isInOneDefinition(edit: Edit, document?: Document): Promise<boolean> {
  const { start, end } = addedRange(edit);
  const own = enclosing((await document?.outline()) ?? [], Math.min(start, end)).at(-1);
  return own !== undefined && own.kind !== 'container' && own.kind !== 'import' && within(own, Math.max(start, end));
}

export function unitsOfDifference(file: SourceFile, { removed, lines }: Difference, now?: Document): Unit[] {
  const kept = rowsToKeep(now);
  const rows = [
    ...removed.map((row): Row => ({ ...row, line: lineInFile(kept, row.line), mark: '-' })),
    ...lines.toSorted((a, b) => a - b).flatMap((line) => kept[line - 1] ?? []),
  ];
  const note: Row = { mark: '!', line: 0, text: !now ? DELETED : lines.length ? REARRANGED : EDITED };
  return cutToSize(shortenLongRows(rows.sort(inReadingOrder))).map((piece, index) => ({
    ...looseUnit(file, [note, ...piece]),
    digest: digest(index, removed, lines, now?.content.text).slice(0, 16),
    sinceLastRead: true,
  }));
}
