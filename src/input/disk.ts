import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
} from 'node:fs';
import type { Dirent, Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { memoize } from '../core/memoize.ts';
import { isInside } from '../core/real-path.ts';
import { MAX_CONTEXT_BYTES } from './limits.ts';
import { SAMPLE_BYTES } from './text.ts';

// These calls are synchronous because that is several times faster for small files. Loops over them call `pace`.

export const toPosix = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'));

/** Relative, with no step upwards and none into git's own files. */
export const isProjectPath = (path: string): boolean =>
  path !== '' && !/^([a-z]:)?[\\/]|(^|[\\/])(\.\.?|\.git)([\\/]|$)/i.test(path) && !path.includes('\0');

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string): Stats | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }));

export const realPathOf = (path: string): string | undefined => attempt(() => realpathSync.native(path));

/** Whether the way to a place leads through a link that lies in this real folder. */
export function passesLinkIn(folder: string, place: string): boolean {
  const parent = dirname(place);
  if (parent === place) return false;
  return (
    (Boolean(statOf(place)?.isSymbolicLink()) && isInside(folder, realPathOf(parent) ?? parent)) ||
    passesLinkIn(folder, parent)
  );
}

/** Opens without waiting on a pipe or following a link. A file over `limit` gives only its first bytes. */
export function readRegularFile(path: string, limit: number): { bytes: Buffer; isWhole: boolean } {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error('not a regular file');
    if (stats.size <= limit) return { bytes: readFileSync(descriptor), isWhole: true };
    const bytes = Buffer.alloc(SAMPLE_BYTES);
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes)), isWhole: false };
  } finally {
    closeSync(descriptor);
  }
}

/** Nothing when the file is absent, unreadable, too large, a link or no regular file. */
export function readIfPresent(path: string, limit = MAX_CONTEXT_BYTES): Buffer | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= limit ? attempt(() => readRegularFile(path, limit).bytes) : undefined;
}

/** Gives the place on disk of a project path, unless the way there leaves the project or passes through a link. */
export function locator(project: string): (path: string) => string | undefined {
  const isReal = memoize((folder: string) => realPathOf(folder) === folder);
  return (path) => {
    if (!isProjectPath(path)) return undefined;
    const place = join(project, path);
    return isReal(dirname(place)) ? place : undefined;
  };
}

/** Tells whether a project path is a regular file behind no link. For many paths: it reads each folder once. */
export function regularFileTest(project: string): (path: string) => boolean {
  const entriesIn = memoize((folder: string): Map<string, Dirent> => {
    const isFolder = !folder || entryOf(folder)?.isDirectory();
    const entries = isFolder ? attempt(() => readdirSync(join(project, folder), { withFileTypes: true })) : [];
    return new Map(entries?.map((entry) => [entry.name.normalize(), entry]));
  });
  function entryOf(path: string): Dirent | undefined {
    const slash = path.lastIndexOf('/');
    // On macOS, git and the disk may compose a name's accents differently.
    return entriesIn(path.slice(0, Math.max(0, slash))).get(path.slice(slash + 1).normalize());
  }
  return (path) => isProjectPath(path) && entryOf(path)?.isFile() === true;
}
