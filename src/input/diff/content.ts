import { copyOf } from '../../core/shelf.ts';
import type { Content, Edit, LineRange, SourceFile } from '../../core/subject.ts';
import { describeFile } from '../compare.ts';
import { objectId } from '../objects.ts';
import { startOf, type Hunk, type Patch, type Side } from './patch.ts';

export function hasId(bytes: Uint8Array, id: string | undefined): boolean {
  return (
    !!id && id.length >= 7 && ['sha1', 'sha256'].some((algorithm) => objectId('blob', bytes, algorithm).startsWith(id))
  );
}

/** Sorts hunks, and moves down any that would overlap the one above, so that no line is lost. */
export function layOut(patch: Patch): Patch {
  let [beforeEnd, afterEnd] = [1, 1];
  const hunks = patch.hunks
    .toSorted((a, b) => a.afterStart - b.afterStart)
    .map((hunk) => {
      const [beforeStart, afterStart] = [Math.max(hunk.beforeStart, beforeEnd), Math.max(hunk.afterStart, afterEnd)];
      [beforeEnd, afterEnd] = [beforeStart + hunk.before.length, afterStart + hunk.after.length];
      return { ...hunk, beforeStart, afterStart };
    });
  // A header that calls a file new or deleted must not hide lines on the side that it denies.
  const denied = patch.change === 'added' ? 'before' : patch.change === 'deleted' ? 'after' : undefined;
  const isContradicted = denied && hunks.some((hunk) => hunk[denied].length);
  return { ...patch, hunks, change: isContradicted ? 'modified' : patch.change };
}

export const editsOf = (hunks: Hunk[]): Edit[] =>
  hunks.flatMap(({ beforeStart, afterStart, edits }) =>
    edits.map((edit) => ({
      ...edit,
      beforeStart: beforeStart + edit.beforeStart,
      afterStart: afterStart + edit.afterStart,
    })),
  );

/** Bytes that were not UTF-8 have become U+FFFD by the time that a diff is text. */
export function contentOf(text: string, known?: LineRange[]): Content {
  return {
    text: text.replace(/^\uFEFF/, ''),
    ...(known && { known }),
    ...(text.startsWith('\uFEFF') && { mark: 'utf-8' }),
    ...(text.includes('\uFFFD') && { lossy: true }),
  };
}

/** The file as far as the diff alone shows it. */
export function sparseFile(patch: Patch, isCut: boolean): SourceFile {
  const file = describeFile(patch);
  if (patch.binary) return { ...file, kind: 'binary' };
  const { change, hunks } = patch;
  // What follows the last hunk is the same on both sides, so one side's end is the other's too.
  const last = hunks.at(-1);
  const showsEnd = [last?.before, last?.after].some((lines) => lines?.at(-1)?.endsWith('\n') === false);
  // git's id for the new file proves it too, when the hunks hold every line.
  const isAll = () => hasId(Buffer.from(hunks.flatMap((hunk) => hunk.after).join('')), patch.afterId);
  const reachesEnd =
    !isCut &&
    !patch.isPatchwork &&
    (showsEnd || change === 'added' || change === 'deleted' || (file.kind !== 'text' && !!last) || isAll());
  const side = (name: Side) => {
    const content = sparseSide(hunks, name, reachesEnd);
    return file.kind === 'submodule' ? { ...content, text: content.text.replace('Subproject commit ', '') } : content;
  };
  return {
    ...file,
    before: change === 'added' ? undefined : side('before'),
    after: change === 'deleted' ? undefined : side('after'),
    edits: editsOf(hunks),
  };
}

function sparseSide(hunks: Hunk[], side: Side, reachesEnd: boolean): Content {
  const known: LineRange[] = [];
  let text = '';
  let next = 1;
  let hasGaps = false;
  for (const [index, hunk] of hunks.entries()) {
    const [start, lines] = [startOf(hunk, side), hunk[side]];
    const isLast = index === hunks.length - 1;
    hasGaps ||= start > next;
    text += '\n'.repeat(start - next);
    text += lines
      .map((line, at) => (line.endsWith('\n') || (isLast && at === lines.length - 1) ? line : `${line}\n`))
      .join('');
    next = start + lines.length;
    const previous = known.at(-1);
    if (previous?.end === start - 1) previous.end = next - 1;
    else if (lines.length) known.push({ start, end: next - 1 });
  }
  return contentOf(copyOf(text), reachesEnd && !hasGaps ? undefined : known);
}
