import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { hasCode } from './errors.ts';

/** A link such as `a -> missing/../a` is a loop that the system does not report. */
const MOST_LINKS = 40;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where an absolute path leads through every link, even if nothing is there yet. */
export async function realLocation(path: string, links = { left: MOST_LINKS }): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR') || dirname(path) === path) throw error;
    const parent = await realLocation(dirname(path), links);
    const place = join(parent, basename(path));
    const target = await readlink(place).catch(() => undefined);
    if (target === undefined) return place;
    if (!links.left--) throw error;
    // Not `resolve`, which would let ".." cancel a link before it.
    return realLocation(isAbsolute(target) ? target : parent + sep + target, links);
  }
}
