import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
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
  if ([objects, join(objects, 'pack'), join(objects, 'info')].some(hasLinks)) return 'its objects are behind a link';
  // Alternates, as in a shared clone, give only objects whose ids this repository holds, unless a link lends those too.
  // Hooks are often links into the project, which lend nothing.
  const checkouts = [top, ...(basename(common) === '.git' ? [dirname(common)] : [])];
  const isLinked =
    statOf(join(objects, 'info', 'alternates')) && [common, gitDir].some((folder) => leadsOut(folder, checkouts));
  return isLinked ? 'it has alternates, and a link that leads out of the project' : undefined;
}

/** A linked worktree and a submodule are known to the repository that stores them. */
function pointsBack({ top, gitDir }: Repository): boolean {
  const read = (name: string) => readIfPresent(join(gitDir, name))?.toString().trim() ?? '';
  const marker = read('gitdir');
  const workTree = marker ? dirname(marker) : /^\s*worktree = "?(.+?)"?\r?$/m.exec(read('config'))?.[1];
  return workTree !== undefined && realPathOf(resolve(gitDir, workTree)) === top;
}

function hasLinks(folder: string): boolean {
  const stats = statOf(folder);
  if (!stats?.isDirectory()) return stats?.isSymbolicLink() ?? false;
  return readdirSync(folder, { withFileTypes: true }).some((entry) => entry.isSymbolicLink());
}

/** Whether anything under a place, through any number of links, lies outside all of `allowed`. */
function leadsOut(place: string, allowed: string[], seen = new Set<string>()): boolean {
  const real = realPathOf(place);
  if (statOf(place)?.isSymbolicLink() && !allowed.some((folder) => real && isInside(folder, real))) return true;
  if (!real || seen.has(real)) return false;
  seen.add(real);
  const entries = statOf(real)?.isDirectory() ? readdirSync(real, { withFileTypes: true }) : [];
  return entries.some((entry) => !entry.isFile() && leadsOut(join(real, entry.name), allowed, seen));
}
