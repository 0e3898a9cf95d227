import { digest } from '../core/digest.ts';
import { findEdits } from '../core/edits.ts';
import { linesOf } from '../core/lines.ts';
import type { SourceFile } from '../core/subject.ts';
import { startsCell, unknownLinesAbove } from '../lang/notebook.ts';
import type { Document } from '../project/document.ts';
import type { Project } from '../project/project.ts';
import { isChanged, type Row, rowsAt } from '../project/rows.ts';
import { PLACEHOLDER } from '../secrets/masker.ts';
import { shortenLongRows } from './long-rows.ts';
import { looseUnit, type Unit } from './unit.ts';
import { cutToSize } from './windows.ts';

const NO_SOURCE = 'only the outputs or metadata of this notebook change, and they are not shown';

/** A row, and what tells it from others: its text, or for a masked one the secret behind it too. */
interface Source {
  row: Row;
  content: string;
  /** Tells the hunks of a diff apart. */
  hunk: number;
}

function sourcesOf(document?: Document): Source[] {
  if (!document) return [];
  const lines = (document.content.known ?? [{ start: 1, end: document.lines.length }]).flatMap(linesOf);
  return lines.flatMap((line) => {
    const unmasked = document.unmaskedSource(line)?.split('\n');
    return rowsAt(document, [line]).map((row, index) => ({
      row,
      hunk: unknownLinesAbove(document.content, line),
      content: PLACEHOLDER.test(row.text) ? digest(unmasked?.[index]) : row.text,
    }));
  });
}

/** A notebook's changed cells. Its sources are compared, and not its lines, which a new output or a comma changes too. */
export function cellUnits(file: SourceFile, project: Project): Unit[] {
  const sides = project.sides(file);
  const isNew = file.change === 'copied' || !sides.before?.isNotebook;
  const [before, after] = [sourcesOf(isNew ? undefined : sides.before), sourcesOf(sides.after)];
  const contents = new Map<Row, string>();
  const cells: Row[][] = [[]];
  const add = ({ row: plain, content }: Source, marks?: Partial<Row>) => {
    const row = { ...plain, ...marks };
    const cell = cells.at(-1);
    // A cell whose type changes has both headings.
    const replacesHeading = row.mark === '+' && cell?.length === 1 && cell[0]?.mark === '-';
    if (startsCell(row.text) && !replacesHeading) cells.push([]);
    cells.at(-1)?.push(row);
    contents.set(row, content);
  };

  let next = 0;
  const keyOf = ({ hunk, content }: Source) => `${hunk} ${content}`;
  const [old, now] = [before.map(keyOf), after.map(keyOf)];
  for (const { beforeStart, beforeCount, afterStart, afterCount } of findEdits(old, now)) {
    for (const source of after.slice(next, afterStart - 1)) add(source);
    next = afterStart - 1 + afterCount;
    const line = after[afterStart - 1]?.row.line ?? (after.at(-1)?.row.line ?? 0) + 1;
    for (const source of before.slice(beforeStart - 1, beforeStart - 1 + beforeCount))
      add(source, { mark: '-', line, oldLine: source.row.line });
    for (const source of after.slice(afterStart - 1, next)) add(source, file.change === 'whole' ? {} : { mark: '+' });
  }
  for (const source of after.slice(next)) add(source);

  const isDue = (rows: Row[]) => (file.change === 'whole' ? rows.length > 0 : rows.some(isChanged));
  const units = cells.filter(isDue).flatMap((cell) => {
    const whole = digest(cell.map((row) => [row.mark, contents.get(row)]));
    const pieces = cutToSize(file.change === 'whole' ? cell : shortenLongRows(cell));
    return pieces.map((rows, index) => ({ ...looseUnit(file, rows), digest: digest(whole, index) }));
  });
  const hasNote = !units.length && file.edits.length > 0 && file.change !== 'whole';
  return hasNote ? [looseUnit(file, [{ mark: '!', line: 0, text: NO_SOURCE }])] : units;
}
