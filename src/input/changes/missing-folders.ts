// git compares no trees at all when it lacks one of them, so then the two sides are compared here.
import { FOLDER_MODE, isMissingFolder, type GitEntry } from '../objects.ts';

/** A working file that was edited has no id. */
export type Version = Pick<GitEntry, 'path'> & Partial<GitEntry>;

/**
 * The paths that differ, with their two versions. A file in a missing folder takes that folder's id. It cannot be read
 * either, so the file is reported like any other whose content the clone lacks.
 */
export function compareListings(before: Version[], after: Version[]) {
  const [oldAt, newAt] = [finderIn(before), finderIn(after)];
  return [...new Set([...before, ...after].map(({ path }) => path))].flatMap((path) => {
    const [old, now] = [oldAt(path), newAt(path)];
    if (old && old.id === now?.id && old.mode === now?.mode) return [];
    const change = isMissingFolder(path) || (old && now) ? 'modified' : old ? 'deleted' : 'added';
    return { path, change, beforeId: old?.id, beforeMode: old?.mode, afterId: now?.id, afterMode: now?.mode } as const;
  });
}

function finderIn(versions: Version[]): (path: string) => Version | undefined {
  const byPath = new Map(versions.map((version) => [version.path, version]));
  const folders = versions.filter(({ mode }) => mode === FOLDER_MODE);
  return (path) => byPath.get(path) ?? folders.find((folder) => path.startsWith(folder.path));
}
