import { structuredPatch } from 'diff';
import { openRevision } from '../../src/input/revision.ts';
import { triage } from '../../src/triage/triage.ts';

export const SUBJECT = { mode: 'change', files: [], notes: [] };

export const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));

/** A change to a project that also holds `others`, all in memory. */
export function subjectOf(files, others = {}) {
  const revisionOf = (entries) => {
    const texts = new Map<string, string>(
      [...Object.entries<string>(others), ...entries].filter(([, text]) => text !== undefined),
    );
    return openRevision({
      paths: async () => texts.keys(),
      load: async (paths) => paths.map((path) => (texts.has(path) ? Buffer.from(texts.get(path) ?? '') : undefined)),
    });
  };
  const base = revisionOf(files.map(({ path, oldPath = path, before }) => [oldPath, before?.text]));
  return { ...SUBJECT, files, base, revision: revisionOf(files.map(({ path, after }) => [path, after?.text])) };
}

/** Both sides of a text in which each change is written «old→new». */
export const sides = (marked) => ['$1', '$2'].map((side) => marked.replace(/«([^→]*)→([^»]*)»/g, side));

/** A changed file. With `context`, only the lines that a diff with so much context shows are known. */
export function changed(path, [before, after], context?) {
  const hunks = (lines) => structuredPatch('', '', before ?? '', after ?? '', '', '', { context: lines }).hunks;
  const content = (text, side) => {
    if (text === undefined || context === undefined || !before || !after) return text === undefined ? text : { text };
    const known = hunks(context)
      .map((hunk) => ({ start: hunk[`${side}Start`], end: hunk[`${side}Start`] + hunk[`${side}Lines`] - 1 }))
      .filter(({ start, end }) => start <= end);
    const isShown = (line) => known.some(({ start, end }) => start <= line && line <= end);
    const lines = text.split(/(?<=\n)/).slice(0, known.at(-1)?.end ?? 0);
    return { text: lines.map((line, index) => (isShown(index + 1) ? line : '\n')).join(''), known };
  };
  return {
    path,
    shownPath: path,
    change: before === undefined ? 'added' : after === undefined ? 'deleted' : 'modified',
    kind: 'text',
    before: content(before, 'old'),
    after: content(after, 'new'),
    edits: hunks(0).map(({ oldStart, oldLines, newStart, newLines }) => ({
      beforeStart: oldStart,
      beforeCount: oldLines,
      afterStart: newStart,
      afterCount: newLines,
    })),
  };
}

export const decide = (path, marked, context?) => triage(changed(path, sides(marked), context), SUBJECT, 'security');

/** The decisions for a change and its reverse, from whole files and from diffs with each amount of context. */
export async function everyKind(path, marked) {
  const kinds = [];
  for (const pair of [sides(marked), sides(marked).reverse()]) {
    for (const context of [undefined, 3, 1, 0])
      kinds.push((await triage(changed(path, pair, context), SUBJECT, 'security')).kind);
  }
  return kinds;
}
