import type { Edit } from '../../core/subject.ts';
import { isNull, pathOf, readLabel } from './names.ts';
import { badDiff, peek, type Cursor, type Hunk } from './patch.ts';

const HEADER = /^@@ +-(\d+)(?:,(\d+))? +\+(\d+)(?:,(\d+))? *@@/;
const MAX_LINE_NUMBER = 5_000_000;

/** How a hunk's lines compare with the counts in its header. One that is `short` may have been cut off. */
export type Fit = 'exact' | 'miscounted' | 'short';

export interface HunkStyle {
  /** Files start with "diff --git", so lines inside a hunk cannot be mistaken for a file's header. */
  isGit: boolean;
  /** The diff itself was saved with CRLF, so one CR on each line is not content. */
  isCrlf: boolean;
}

export const atLabels = (cursor: Cursor, ahead = 0): boolean =>
  !!cursor.lines[cursor.at + ahead]?.startsWith('--- ') && !!cursor.lines[cursor.at + ahead + 1]?.startsWith('+++ ');

/** The "-- " line that ends a mail from `git format-patch`. */
export const atSignature = (cursor: Cursor, ahead = 0): boolean =>
  /^-- ?$/.test(peek(cursor, ahead)) &&
  /^[^-+ @\\`]/.test(peek(cursor, ahead + 1)) &&
  !peek(cursor, ahead + 1).startsWith('diff ');

const isBlank = (line: string): boolean => line === '\n' || line === '\r\n';

/** Reads the hunk whose header is at the cursor. Its lines decide its length where the counts are wrong. */
export function readHunk(cursor: Cursor, style: HunkStyle): { hunk: Hunk; fit: Fit } {
  const numbers = HEADER.exec(peek(cursor));
  if (!numbers) throw badDiff(cursor, 'is a hunk header without line numbers');
  const [beforeLine = 0, beforeCount = 0, afterLine = 0, afterCount = 0] = numbers.slice(1).map((n) => Number(n ?? 1));
  if (Math.max(beforeLine, afterLine) > MAX_LINE_NUMBER) {
    throw badDiff(cursor, `has a line number above ${MAX_LINE_NUMBER}, which is the limit`);
  }
  cursor.at++;

  const counted = countedLength(cursor, beforeCount, afterCount, style);
  const length = (counted ?? 0) + looseLength(cursor, counted ?? 0, counted !== undefined);
  const body = readBody(cursor.lines.slice(cursor.at, cursor.at + length), style);
  cursor.at += length;

  const start = (line: number, count: number) => Math.max(1, count ? line : line + 1);
  const hunk = { beforeStart: start(beforeLine, beforeCount), afterStart: start(afterLine, afterCount), ...body };
  const missing = [beforeCount - body.before.length, afterCount - body.after.length];
  if (missing.every((count) => count === 0)) return { hunk, fit: 'exact' };
  return { hunk, fit: missing.every((count) => count >= 0) ? 'short' : 'miscounted' };
}

/** How many lines satisfy the header's counts, if any number does. */
function countedLength(cursor: Cursor, before: number, after: number, { isGit }: HunkStyle): number | undefined {
  let length = 0;
  for (; before > 0 || after > 0; length++) {
    const line = cursor.lines[cursor.at + length] ?? '';
    const mark = isBlank(line) ? ' ' : line[0];
    if (mark === '\\') continue;
    if (mark !== ' ' && mark !== '-' && mark !== '+') return undefined;
    if (mark === '-' && !isGit && atFileHeader(cursor, length) && namesOneFile(cursor, length)) return undefined;
    if (mark !== '+') before--;
    if (mark !== '-') after--;
  }
  return before === 0 && after === 0 ? length : undefined;
}

const atFileHeader = (cursor: Cursor, ahead: number): boolean =>
  atLabels(cursor, ahead) && peek(cursor, ahead + 2).startsWith('@@');

function namesOneFile(cursor: Cursor, ahead: number): boolean {
  const [before = '', after = ''] = [0, 1].map((step) => readLabel(peek(cursor, ahead + step).slice(4)).name);
  return isNull(before) || isNull(after) || pathOf(before, after) === pathOf(after, before);
}

/** How many lines from `start` on still look like part of a hunk. `isSatisfied`: the header's counts are met by then. */
function looseLength(cursor: Cursor, start: number, isSatisfied: boolean): number {
  let end = start;
  let afterBlank = false;
  for (let ahead = start; ; ahead++) {
    const line = cursor.lines[cursor.at + ahead] ?? '';
    if (isBlank(line)) {
      afterBlank = true;
      continue;
    }
    if (!/^[-+ \\]/.test(line)) {
      const runsOn = /^(@@|diff --git |```\s*$)/.test(line) && peek(cursor, ahead - 1).trim() !== '';
      return (runsOn ? ahead : end) - start;
    }
    const isNextPart = isSatisfied
      ? atLabels(cursor, ahead) || (afterBlank && /^\s+(diff --git |```)/.test(line))
      : atFileHeader(cursor, ahead);
    if (isNextPart || atSignature(cursor, ahead)) return end - start;
    // Once the counts are met, what follows an empty line may be prose: a list, a rule or an indented paragraph.
    const mayBeProse = isSatisfied && (afterBlank ? /^( |- \S|-{2,}\s*$)/ : /^(---)?\s*$/).test(line);
    if (!mayBeProse) end = ahead + 1;
  }
}

function readBody(lines: string[], { isCrlf }: HunkStyle): Pick<Hunk, 'before' | 'after' | 'edits'> {
  const before: string[] = [];
  const after: string[] = [];
  const edits: Edit[] = [];
  let edit: Edit | undefined;
  let lastMark = '';
  for (const line of lines) {
    if (line[0] === '\\') {
      if (lastMark !== '+') dropNewline(before);
      if (lastMark !== '-') dropNewline(after);
      continue;
    }
    // Editors and mail strip the space from an empty context line.
    let text = isBlank(line) ? line : line.slice(1);
    if (!text.endsWith('\n')) text += '\n';
    if (isCrlf && text.endsWith('\r\n')) text = `${text.slice(0, -2)}\n`;
    lastMark = line[0] ?? '';
    if (lastMark === '+' || lastMark === '-') {
      if (!edit)
        edits.push((edit = { beforeStart: before.length, beforeCount: 0, afterStart: after.length, afterCount: 0 }));
      edit[lastMark === '+' ? 'afterCount' : 'beforeCount']++;
    } else edit = undefined;
    if (lastMark !== '+') before.push(text);
    if (lastMark !== '-') after.push(text);
  }
  return { before, after, edits };
}

function dropNewline(lines: string[]): void {
  const last = lines.pop();
  if (last !== undefined) lines.push(last.replace(/\n$/, ''));
}
