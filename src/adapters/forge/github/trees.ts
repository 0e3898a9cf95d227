import { UserError } from '../../../core/errors.ts';
import { once } from '../../../core/memoize.ts';
import { pace } from '../../../core/pace.ts';
import type { SourceFile } from '../../../core/subject.ts';
import type { Change } from '../../../input/changes/list.ts';
import { compareVersions, SUBMODULE_MODE } from '../../../input/compare.ts';
import { checkTotalSize, MAX_FILE_BYTES } from '../../../input/limits.ts';
import { FOLDER_MODE } from '../../../input/objects.ts';
import { optional } from '../errors.ts';
import type { Commits, Source, TreeEntry } from '../forge.ts';
import { type History, LARGEST_UPLOAD, oversized, USE_A_CLONE } from '../history.ts';
import { readTree, snapshotOf, surroundings, type Tree } from '../trees.ts';
import type { listFiles } from './pulls.ts';

const MAX_CHANGES = 10_000;

/** Compares the commits' trees. GitHub's diff and its list of files both have limits, and neither is tied to a commit. */
export async function treeHistory(
  source: Source,
  commits: Commits,
  list: () => ReturnType<typeof listFiles>,
  signal?: AbortSignal,
): Promise<History | undefined> {
  if (!commits.mergeBase) return undefined;
  const listed = once(list);
  const listedPaths = async () => (await listed()).flatMap((file) => [file.filename, file.previous_filename ?? '']);
  const treeOf = (commit: string) => readTree(source, commit, listedPaths);
  const fork = treeOf(commits.mergeBase);
  const [before, after, tip] = await Promise.all([
    fork,
    treeOf(commits.head),
    commits.tip === commits.mergeBase ? fork : treeOf(commits.tip),
  ]);

  const paths = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path)?.sha !== after.get(path)?.sha || before.get(path)?.mode !== after.get(path)?.mode,
  );
  const unopened = paths.some((path) => [before, after].some((tree) => tree.get(path)?.mode === FOLDER_MODE));
  if (unopened || paths.length > MAX_CHANGES) {
    throw new UserError(`This pull request changes more files than can be read through GitHub's API. ${USE_A_CLONE}`);
  }
  const mayRename = paths.some((path) => !before.has(path)) && paths.some((path) => !after.has(path));
  const renames = (mayRename ? await listed() : []).flatMap(({ filename, previous_filename: old }) =>
    old && before.has(old) && !after.has(old) && after.has(filename) && !before.has(filename)
      ? [[filename, old] as const]
      : [],
  );

  return {
    changes: changesOf(paths, before, after, new Map(renames)),
    read: (changes, encoding) => readChanges(source, changes, [before, after], encoding, signal),
    target: snapshotOf(source, tip),
    ...surroundings(source, after, paths),
  };
}

async function readChanges(
  source: Source,
  changes: Change[],
  [old, now]: [Tree, Tree],
  encoding?: string,
  signal?: AbortSignal,
): Promise<SourceFile[]> {
  const sidesOf = ({ path, oldPath = path, beforeId, afterId }: Change) => [
    beforeId ? old.get(oldPath) : undefined,
    afterId ? now.get(path) : undefined,
  ];
  const isLarge = (entry?: TreeEntry) => (entry?.size ?? 0) > MAX_FILE_BYTES;
  const wanted = changes
    .flatMap(sidesOf)
    .flatMap((entry) => (!entry || isLarge(entry) || entry.mode === SUBMODULE_MODE ? [] : entry));
  checkTotalSize(wanted.reduce((sum, { size }) => sum + size, 0));
  const blobs = await source.readBlobs(wanted);
  const bytesOf = (entry?: TreeEntry) =>
    entry && (entry.mode === SUBMODULE_MODE ? Buffer.from(`${entry.sha}\n`) : blobs.get(entry.sha));

  const files: SourceFile[] = [];
  for (const change of changes) {
    await pace(signal);
    const [before, after] = sidesOf(change);
    const newest = after ?? before;
    if (newest && [before, after].some(isLarge)) {
      const bytes = await optional(source.readFile(newest.commit, newest.path, LARGEST_UPLOAD));
      files.push(await oversized(change, bytes));
    } else files.push(await compareVersions(change, { before: bytesOf(before), after: bytesOf(after) }, encoding));
  }
  return files;
}

function changesOf(paths: string[], before: Tree, after: Tree, renames: Map<string, string>): Change[] {
  const moved = new Set(renames.values());
  return paths
    .filter((path) => !moved.has(path))
    .map((path) => {
      const oldPath = renames.get(path);
      const [old, now] = [before.get(oldPath ?? path), after.get(path)];
      const change = oldPath ? 'renamed' : old && now ? 'modified' : now ? 'added' : 'deleted';
      return {
        path,
        oldPath,
        change,
        beforeId: old?.sha,
        beforeMode: old?.mode,
        afterId: now?.sha,
        afterMode: now?.mode,
      };
    });
}
