import type { SourceFile } from '../../core/subject.ts';
import { git, outputLines, unlessGitFails, type Repository } from '../git.ts';
import { findCommits, findMergeBase } from '../objects.ts';
import { unlistedPart } from '../unread.ts';
import { idOf, looksLikeMerge, type Commit } from './commits.ts';

/** Proving one takes three processes. */
const MOST_PROVED_MERGES = 50;

/**
 * `git log -p` and `git format-patch` show no patch for a merge, although it can change any file. Each merge among
 * `commits` is unreviewed, unless the repository proves that it only joins its parents.
 */
export async function hiddenMerges(commits: Commit[], repository: Repository | undefined): Promise<SourceFile[]> {
  const named = commits.filter(idOf);
  const isSeries = named.length > 1 || named.some(({ hasPatch }) => !hasPatch);
  const ids =
    repository && isSeries
      ? await findCommits(
          repository,
          named.map((commit) => idOf(commit) ?? ''),
        )
      : [];
  const known = new Set(named.filter((_, index) => ids[index]));
  const hidden = commits
    .filter((commit) => !commit.hasPatch && !known.has(commit) && looksLikeMerge(commit))
    .map((commit) => idOf(commit) ?? 'commit');

  if (repository && known.size) {
    const shown = new Set(ids.filter((_, index) => named[index]?.hasPatch));
    const merges = await mergesAmong(repository, new Set(ids.filter((id) => id !== undefined)));
    for (const [index, [merge = '', ...parents]] of merges.filter(([id]) => !shown.has(id)).entries())
      if (index >= MOST_PROVED_MERGES || !(await onlyJoins(repository, merge, parents))) hidden.push(merge);
  }
  const why = 'the text does not show what this merge changed; review the range instead, as in "coldread diff A..B"';
  return [...new Set(hidden)].map((id) => unlistedPart(`merge ${id.slice(0, 12)}`, why));
}

/** Each merge with its parents: those that are listed, and those that were left out between listed commits. */
async function mergesAmong(repository: Repository, ids: Set<string>): Promise<string[][]> {
  const oldest = await git(repository, ['merge-base', '--octopus', ...[...ids].slice(-500)], { mayFindNothing: true });
  const input = [...ids, ...outputLines(oldest).map((id) => `^${id}^@`), ''].join('\n');
  const lines = outputLines(await git(repository, ['rev-list', '--merges', '--parents', '--stdin'], { input }));
  return lines.map((line) => line.split(' ')).filter((family) => family.some((id) => ids.has(id)));
}

/** Whether the merge adds to its first parent exactly what the second had changed. */
async function onlyJoins(repository: Repository, merge: string, parents: string[]): Promise<boolean> {
  const [first = '', second = ''] = parents;
  const base = parents.length === 2 && (await findMergeBase(repository, parents));
  if (!base) return false;
  const patch = async (from: string, to: string) =>
    (await git(repository, ['diff-tree', '-r', '-p', '-U2', from, to, '--'])).replace(
      /(?<=\n)(?:index |@@ )[^\n]*\n/g,
      '',
    );
  const patches = await unlessGitFails(Promise.all([patch(base, second), patch(first, merge)]));
  return patches !== undefined && patches[0] === patches[1];
}
