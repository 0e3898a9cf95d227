import { posix } from 'node:path';
import { UserError } from '../errors.ts';
import { count } from '../formats/summary.ts';
import type { Change } from '../input/changes/list.ts';
import { checkTotalSize, MAX_CONTEXT_BYTES, MAX_FILE_BYTES } from '../input/limits.ts';
import { isRegularMode } from '../input/objects.ts';
import { once, type Store } from '../input/revision.ts';
import type { Api } from './client.ts';
import type { Commits, History } from './history.ts';
import { blobReader, FOLDER_MODE, type ReadBlobs, readTree, type Tree, type TreeEntry } from './objects.ts';

const MAX_CHANGES = 10_000;
const MAX_SEARCHED_FILES = 500;
const MAX_SEARCHED_SIZE = 100_000;
const USE_A_CLONE = 'Run coldread in a clone that has its commits.';

/** Compares the commits' trees. GitHub's diff and its list of files both have limits, and neither is tied to a commit. */
export async function remoteHistory(api: Api, number: number, commits: Commits): Promise<History> {
  const listed = once(() =>
    api.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', {
      ...api.repository,
      pull_number: number,
      per_page: 100,
    }),
  );
  const listedPaths = async () => (await listed()).flatMap((file) => [file.filename, file.previous_filename ?? '']);
  const treeOf = (commit: string) => readTree(api, commit, listedPaths);
  const fork = treeOf(commits.mergeBase);
  const [before, after, base] = await Promise.all([
    fork,
    treeOf(commits.head),
    commits.base === commits.mergeBase ? fork : treeOf(commits.base),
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

  const read = blobReader(api);
  const entries = new Map([...before.values(), ...after.values()].map((entry) => [entry.sha, entry]));
  const { searched, isAll } = nearest(after, paths, api.signedIn ? MAX_SEARCHED_FILES : 0);
  return {
    changes: changesOf(paths, before, after, new Map(renames)),
    blobs(ids) {
      const wanted = ids.flatMap((id) => entries.get(id) ?? []).filter(({ size }) => size <= MAX_FILE_BYTES);
      checkTotalSize(wanted.reduce((sum, { size }) => sum + size, 0));
      return read(wanted);
    },
    base: storeOf(base, read),
    head: storeOf(after, read),
    searchable: storeOf(searched, read),
    notes: isAll
      ? []
      : [
          `Callers and definitions were searched for in the nearest ${count(searched.size, 'file')} only. In a clone that has the commits, every file is searched.`,
        ],
  };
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

function storeOf(tree: Tree, read: ReadBlobs): Store {
  const isOpen = (entry?: TreeEntry): entry is TreeEntry =>
    entry !== undefined && isRegularMode(entry.mode) && entry.size <= MAX_CONTEXT_BYTES;
  return {
    paths: async () => [...tree.values()].filter(isOpen).map(({ path }) => path),
    async load(paths) {
      const entries = paths.map((path) => tree.get(path));
      const blobs = await read(entries.filter(isOpen));
      return entries.map((entry) => (isOpen(entry) ? blobs.get(entry.sha) : undefined));
    },
  };
}

/** Extensions whose files call each other. */
const familyOf = (path: string): string =>
  posix
    .extname(path)
    .replace(/^\.([cm]?[jt]sx?|vue|svelte)$/, '.js')
    .replace(/^\.[ch](c|h|pp|xx)?$/, '.c');

const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** The changed files, and up to `limit` others in their languages, those that share most folders with them first. */
function nearest(tree: Tree, changed: string[], limit: number): { searched: Tree; isAll: boolean } {
  const [paths, families, folders] = [
    new Set(changed),
    new Set(changed.map(familyOf)),
    new Set(changed.flatMap(foldersOf)),
  ];
  const related = [...tree.values()].filter(({ path }) => !paths.has(path) && families.has(familyOf(path)));
  const others = related
    .filter(({ size }) => size <= MAX_SEARCHED_SIZE)
    .map((entry) => ({ entry, shared: foldersOf(entry.path).filter((folder) => folders.has(folder)).length }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, limit);
  const entries = [...changed.flatMap((path) => tree.get(path) ?? []), ...others.map(({ entry }) => entry)];
  const isAll = others.length === related.length && ![...tree.values()].some(({ mode }) => mode === FOLDER_MODE);
  return { searched: new Map(entries.map((entry) => [entry.path, entry])), isAll };
}
