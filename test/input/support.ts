import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadSubject } from '../../src/input/load.ts';
import { repository, scratch } from '../support/workspace.ts';

export const fromDiff = (text, root = scratch()) => loadSubject({ kind: 'diff', text }, root);
export const fromPaths = (root, ...paths) => loadSubject({ kind: 'paths', paths }, root);
export const fromRange = (root, range) => loadSubject({ kind: 'range', range }, root);
export const fromWork = (root, base?) => loadSubject({ kind: 'work', base }, root);

export function cloneOf({ dir }, ...flags) {
  const clone = repository();
  rmSync(join(clone.dir, '.git'), { recursive: true });
  clone.git('-c', 'init.defaultBranch=main', 'clone', '-q', '--template=', ...flags, pathToFileURL(dir).href, '.');
  return clone;
}

export const numbered = (count, word = 'line') =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join('');

/** Each file's status if it was not read, and otherwise its change. */
export const outline = ({ files }) =>
  Object.fromEntries(files.map((file) => [file.shownPath, file.unread?.status ?? file.change]));

/** The removed and added lines of each file, with their numbers. */
export function changedLines({ files }) {
  const lines = (mark, content, start, count) =>
    (content?.text.split('\n') ?? [])
      .slice(start - 1, start - 1 + count)
      .map((text, at) => `${mark}${start + at} ${text}`);
  return Object.fromEntries(
    files.map(({ path, before, after, edits, unread }) => [
      path,
      unread?.status ??
        edits.flatMap((edit) => [
          ...lines('-', before, edit.beforeStart, edit.beforeCount),
          ...lines('+', after, edit.afterStart, edit.afterCount),
        ]),
    ]),
  );
}

export const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489', 'hex');
export const isWindows = process.platform === 'win32';

export function applyEdits(before, after, edits) {
  const lines = [...before];
  for (const { beforeStart, beforeCount, afterStart, afterCount } of edits.toReversed()) {
    lines.splice(beforeStart - 1, beforeCount, ...after.slice(afterStart - 1, afterStart - 1 + afterCount));
  }
  return lines;
}
