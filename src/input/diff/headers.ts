import { posix } from 'node:path';
import { SUBMODULE_MODE } from '../compare.ts';
import { isNull, pathOf, readLabel, splitNames, tidy, unquote, withoutFolder } from './names.ts';
import { peek, type Cursor, type Patch } from './patch.ts';

const EXTENDED =
  /^(old mode|new mode|deleted file mode|new file mode|(?:rename|copy) (?:from|to|old|new)|(?:dis)?similarity index|index) (.+)/s;
const EMPTY_BLOB = /^(e69de29|473a0f4)/;

export const NOT_SHOWN = 'the diff names it without showing its change, so it may be cut short';

export const newPatch = (path: string, facts?: Partial<Patch>): Patch => ({
  path,
  change: 'modified',
  hunks: [],
  commit: 0,
  ...facts,
});

/** Reads "diff --git" and the lines about modes, renames and blobs that follow it. */
export function readGitHeader(cursor: Cursor): Patch {
  const [before, after] = splitNames(peek(cursor).slice('diff --git '.length).trimEnd(), ' ');
  const patch = newPatch(pathOf(before, after));
  let isAlike = true;
  for (cursor.at++; ; cursor.at++) {
    const [, key = '', value = ''] = EXTENDED.exec(peek(cursor)) ?? [];
    if (!key) break;
    if (key === 'old mode' || key === 'deleted file mode') patch.beforeMode = value.trim();
    if (key === 'new mode' || key === 'new file mode') patch.afterMode = value.trim();
    if (key === 'new file mode') patch.change = 'added';
    if (key === 'deleted file mode')
      Object.assign(patch, { change: 'deleted', path: before.startsWith('a/') ? pathOf(after, before) : patch.path });
    if (/^(rename|copy)/.test(key)) {
      patch.change = key.startsWith('copy') ? 'copied' : 'renamed';
      patch[/(from|old)$/.test(key) ? 'oldPath' : 'path'] = tidy(unquote(value));
    }
    if (key.endsWith('similarity index')) isAlike = key === 'similarity index' && value.startsWith('100');
    if (key === 'index') readIndex(patch, value);
  }

  const { change, beforeId, afterId, beforeMode, afterMode } = patch;
  const isEmptyFile = [beforeId, afterId].every((id) => !id || EMPTY_BLOB.test(id));
  const saysAll =
    change === 'added' || change === 'deleted'
      ? isEmptyFile && (!!(beforeId ?? afterId) || cursor.at < cursor.lines.length)
      : isAlike && beforeId === afterId && (change !== 'modified' || beforeMode !== afterMode);
  return saysAll ? patch : { ...patch, gap: NOT_SHOWN };
}

function readIndex(patch: Patch, value: string): void {
  const [, before, after, mode] = /^(\w+)\.\.(\w+)(?: (\d+))?/.exec(value) ?? [];
  [patch.beforeId, patch.afterId] = [before, after].map((id) => (id && /[^0]/.test(id) ? id : undefined));
  if (mode && patch.change !== 'added') patch.beforeMode ??= mode;
  if (mode && patch.change !== 'deleted') patch.afterMode ??= mode;
}

/** Reads the "---" and "+++" lines, as part of `announced` when they name the same file. */
export function readLabels(cursor: Cursor, announced?: Patch): Patch {
  const [before, after] = [readLabel(peek(cursor).slice(4)), readLabel(peek(cursor, 1).slice(4))];
  cursor.at += 2;
  const name = tidy(isNull(after.name) ? before.name : after.name);
  const patch =
    announced && isAnnounced(announced, name)
      ? announced
      : newPatch(pathOf(before.name, after.name), { gap: NOT_SHOWN });
  // Build tools give real files the date of 1970 too, so the hunk must agree.
  const header = peek(cursor);
  if (isNull(before.name) || (before.isAbsent && header.startsWith('@@ -0,0 '))) patch.change = 'added';
  else if (isNull(after.name) || (after.isAbsent && header.includes(' +0,0 @@'))) patch.change = 'deleted';
  return patch;
}

/** Whether the labels name the file of the header above. They may give only its base name, or a temporary one. */
function isAnnounced({ path, gap, beforeId }: Patch, name: string): boolean {
  if (name === path || withoutFolder(name) === path) return true;
  return !!gap && (posix.basename(name) === posix.basename(path) || (!!beforeId && !name.includes('/')));
}

/** A line by which some tool reports a change that has no hunks. */
export function readRemark(line: string): Patch | undefined {
  if (line.length > 10_000) return undefined;
  const [, kind, names] = /^(Binary files|Files|Symbolic links) (.+ and .+) differ$/.exec(line) ?? [];
  if (names) {
    const [before, after] = splitNames(names, ' and ');
    const change = isNull(before) ? 'added' : isNull(after) ? 'deleted' : 'modified';
    return newPatch(pathOf(before, after), kind === 'Binary files' ? { change, binary: {} } : { gap: NOT_SHOWN });
  }
  const [, folder, name] = /^Only in (.+?): (.+)/.exec(line) ?? [];
  if (name)
    return newPatch(tidy(`${folder}/${name}`), { gap: 'only one side has it, and the diff was made without -N' });
  const binary = /^Binary file (.+) has changed$/.exec(line)?.[1];
  if (binary) return newPatch(tidy(binary), { binary: {} });
  const submodule = /^Submodule (.+?) (?:[\da-f]+\.{2,3}[\da-f]+|contains \w+ content)/.exec(line)?.[1];
  if (submodule) return newPatch(tidy(submodule), { afterMode: SUBMODULE_MODE, gap: 'a submodule that changed' });
  const retyped = /^File .+ is a [a-z ]+ while file (.+) is a [a-z ]+$/.exec(line)?.[1];
  if (retyped) return newPatch(tidy(retyped), { gap: NOT_SHOWN });
  const [, oldPath, path] = /^=== renamed (?:file|symlink) '(.+)' => '(.+)'/.exec(line) ?? [];
  return oldPath && path ? newPatch(tidy(path), { change: 'renamed', oldPath: tidy(oldPath) }) : undefined;
}
