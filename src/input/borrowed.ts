import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isInside } from '../core/real-path.ts';
import { readIfPresent, realPathOf, statOf } from './disk.ts';
import type { Repository } from './git.ts';

/**
 * How a repository reaches history that is stored outside it, if it does. git never checks such pointers out, but an
 * archive can bring them, and they could name any other repository on the machine.
 */
export function borrowedHistory(repository: Repository): string | undefined {
  const { top, gitDir, commonDir } = repository;
  if (!isInside(top, gitDir) && !pointsBack(repository))
    return `its .git leads to ${gitDir}, which does not name it as a working tree ("git worktree repair" mends one that was moved)`;
  const common = realPathOf(commonDir) ?? commonDir;
  if (!isInside(top, common) && common !== gitDir && join(common, 'worktrees') !== dirname(gitDir))
    return `its commondir file leads to ${common}`;

  const objects = join(common, 'objects');
  if ([objects, join(objects, 'pack'), join(objects, 'info')].some((folder) => hasLinks(folder, 1)))
    return 'its objects are behind a link';
  // Alternates, as in a shared clone, give only objects whose ids this repository holds, unless a link lends those too.
  // Hooks are often links into the project, which lend nothing.
  const isLinked =
    statOf(join(objects, 'info', 'alternates')) && [common, gitDir].some((folder) => hasLinks(folder, Infinity, top));
  return isLinked ? 'it has alternates, and a link that leads out of the project' : undefined;
}

/** A linked worktree and a submodule are known to the repository that stores them. */
function pointsBack({ top, gitDir }: Repository): boolean {
  const read = (name: string) => readIfPresent(join(gitDir, name))?.toString().trim() ?? '';
  const marker = read('gitdir');
  const workTree = marker ? dirname(marker) : /^\s*worktree = "?(.+?)"?\r?$/m.exec(read('config'))?.[1];
  return workTree !== undefined && realPathOf(resolve(gitDir, workTree)) === top;
}

/** Links to files inside `allowed` do not count. */
function hasLinks(place: string, depth: number, allowed?: string): boolean {
  const stats = statOf(place);
  if (stats?.isSymbolicLink()) {
    const real = realPathOf(place);
    return !(allowed && real && statOf(real)?.isFile() && isInside(allowed, real));
  }
  if (!stats?.isDirectory() || !depth) return false;
  return readdirSync(place, { withFileTypes: true })
    .filter((entry) => (depth > 1 ? !entry.isFile() : entry.isSymbolicLink()))
    .some(({ name }) => hasLinks(join(place, name), depth - 1, allowed));
}
