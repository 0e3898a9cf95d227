import { once } from '../../core/memoize.ts';
import { listChanges, listSteps } from '../../input/changes/list.ts';
import { readChanges } from '../../input/changes/read.ts';
import { earlierVersions } from '../../input/changes/steps.ts';
import { git, type Repository as Clone } from '../../input/git.ts';
import { readLinks } from '../../input/links.ts';
import { findCommits, findMergeBase, readTree } from '../../input/objects.ts';
import { findRepository, realRoot } from '../../input/project-folder.ts';
import { treeStore } from '../../input/revision.ts';
import type { Commits } from './forge.ts';
import type { History, Snapshot } from './history.ts';

export const cloneAt = (root?: string): Clone | undefined =>
  root === undefined ? undefined : findRepository(realRoot(root));

const configLines = async (clone: Clone, pattern: string): Promise<string[]> =>
  (await git(clone, ['config', '--get-regexp', pattern], { mayFindNothing: true })).split('\n').filter(Boolean);

/** The clone's remotes. In the clone of a fork, pull requests are those of "upstream", so that comes first. */
export async function remotesOf(clone?: Clone): Promise<string[]> {
  const remotes = clone ? await configLines(clone, String.raw`^remote\..*\.url$`) : [];
  return ['remote.upstream.', 'remote.origin.', 'remote.']
    .flatMap((prefix) => remotes.filter((line) => line.startsWith(prefix)))
    .map((line) => line.slice(line.indexOf(' ')).trim());
}

/** Nothing, unless the clone has the change with all its files. It is never fetched into. */
export async function localHistory(clone: Clone, commits: Commits, signal?: AbortSignal): Promise<History | undefined> {
  if ((await configLines(clone, String.raw`\.promisor$|^extensions\.partialclone$`)).length) return undefined;
  const [tip, start, head] = await findCommits(clone, [commits.tip, commits.mergeBase ?? commits.base, commits.head]);
  const from = start && head && (commits.mergeBase ? start : await findMergeBase(clone, [start, head]));
  if (!from || !head) return undefined;
  const changes = await listChanges(clone, { from, to: { commit: head } }, signal);
  // Where history is cut, a commit seems to add every file.
  const isShallow = (await git(clone, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
  const versions: History['earlierVersions'] = async function* (isHidden, encoding, onUnread) {
    const steps = await listSteps(clone, from, head, signal, onUnread);
    yield* earlierVersions(clone, { steps, net: changes }, isHidden, { encoding, signal, onUnread });
  };
  return {
    changes,
    read: (wanted, encoding) => readChanges(clone, wanted, { isWork: false, encoding, signal }),
    earlierVersions: isShallow ? undefined : versions,
    target: tip ? snapshotOf(clone, tip) : undefined,
    head: snapshotOf(clone, head),
  };
}

const snapshotOf = (clone: Clone, commit: string): Snapshot => ({
  ...treeStore(clone, () => readTree(clone, commit)),
  has: async (path) => (await readTree(clone, commit)).has(path),
  links: once(() => readLinks(clone, commit)),
});
