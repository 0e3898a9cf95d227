import { LINK_MODE } from './compare.ts';
import type { Repository } from './git.ts';
import { listTree, readBlobs } from './objects.ts';

const LONGEST_TARGET = 4096;

/** The target of each symbolic link in a commit, by its path. None is followed. */
export async function readLinks(repository: Repository, commit: string): Promise<Map<string, string>> {
  const links = (await listTree(repository, commit)).filter(({ mode }) => mode === LINK_MODE);
  const ids = links.map(({ id }) => id);
  const targets = await readBlobs(repository, ids, LONGEST_TARGET);
  return new Map(links.map(({ path, id }) => [path, targets.get(id)?.toString() ?? '']));
}
