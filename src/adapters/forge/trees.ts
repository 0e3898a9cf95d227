// A commit's files as a forge's API gives them.
import { posix } from 'node:path';
import { once } from '../../core/memoize.ts';
import { LINK_MODE } from '../../input/compare.ts';
import { isProjectPath } from '../../input/disk.ts';
import { MAX_CONTEXT_BYTES } from '../../input/limits.ts';
import { FOLDER_MODE, isRegularMode } from '../../input/objects.ts';
import { count } from '../formats/summary.ts';
import { optional } from './errors.ts';
import type { Source, TreeEntry } from './forge.ts';
import { LARGEST_UPLOAD, type Snapshot, type Surroundings } from './history.ts';

/** A commit's entries by path. A folder is an entry only when it was not opened. */
export type Tree = Map<string, TreeEntry>;

const MAX_SEARCHED_SIZE = 100_000;

/** Of a commit that is too large to list at once, only the folders that hold `needed` paths are opened. */
export async function readTree(source: Source, commit: string, needed: () => Promise<string[]>): Promise<Tree> {
  const open = async (folder: TreeEntry, paths: string[]): Promise<TreeEntry[]> => {
    const opened = (await source.listTree(commit, folder))?.map(async (entry) => {
      const inside = entry.mode === FOLDER_MODE ? paths.filter((path) => path.startsWith(`${entry.path}/`)) : [];
      return inside.length ? open(entry, inside) : [entry];
    });
    return opened ? (await Promise.all(opened)).flat() : [folder];
  };
  const entries =
    (await source.listTree(commit))?.filter(({ mode }) => mode !== FOLDER_MODE) ??
    (await open({ commit, path: '', mode: FOLDER_MODE, sha: commit, size: 0 }, await needed()));
  return new Map(entries.map((entry) => [entry.path, entry]));
}

export function snapshotOf(source: Source, tree: Tree): Snapshot {
  const isOpen = (entry?: TreeEntry): entry is TreeEntry =>
    entry !== undefined && isRegularMode(entry.mode) && entry.size <= MAX_CONTEXT_BYTES;
  const unopenedAbove = (path: string) =>
    ['', ...foldersOf(path)].map((folder) => tree.get(folder)).find((entry) => entry?.mode === FOLDER_MODE);
  return {
    has: async (path) => tree.has(path),
    paths: async () => [...tree.values()].filter(isOpen).map(({ path }) => path),
    async load(paths) {
      const blobs = await source.readBlobs(paths.map((path) => tree.get(path)).filter(isOpen));
      return Promise.all(
        paths.map(async (path) => {
          const [entry, folder] = [tree.get(path), unopenedAbove(path)];
          return isOpen(entry) ? blobs.get(entry.sha) : folder && readContext(source, folder.commit, path);
        }),
      );
    },
    links: once(async () => {
      const links = [...tree.values()].filter(({ mode }) => mode === LINK_MODE);
      const targets = await source.readBlobs(links);
      return new Map(links.map(({ path, sha }) => [path, targets.get(sha)?.toString() ?? '']));
    }),
  };
}

/** A model can ask for any path, and ".." would lead to another endpoint. */
const readContext = async (source: Source, commit: string, path: string) =>
  isProjectPath(path) ? source.readFile(commit, path, MAX_CONTEXT_BYTES) : undefined;

/** A commit whose files can be read one by one, but not listed: only `paths` are known. */
export const unlistedSnapshot = (source: Source, commit: string, paths: string[] = []): Snapshot => ({
  has: async (path) => Boolean(await source.readFile(commit, path, LARGEST_UPLOAD)),
  paths: async () => paths,
  load: (wanted) => Promise.all(wanted.map((path) => readContext(source, commit, path))),
});

export async function readSnapshot(source: Source, commit: string, needed: string[]): Promise<Snapshot> {
  const tree = await optional(readTree(source, commit, async () => needed));
  return tree ? snapshotOf(source, tree) : unlistedSnapshot(source, commit);
}

/** Any file of the head can be read, but a search has to fetch what it reads, so it keeps near the `changed` paths. */
export function surroundings(source: Source, head: Tree, changed: string[]): Surroundings {
  const { searched, isAll } = nearest(head, changed, source.searchLimit);
  const note = `Callers and definitions were searched for in the nearest ${count(searched.size, 'file')} only. In a clone that has the commits, every file is searched.`;
  return {
    head: snapshotOf(source, head),
    searchable: snapshotOf(source, searched),
    unsearched: isAll ? undefined : note,
  };
}

/** Extensions whose files call each other. */
const familyOf = (path: string): string =>
  posix
    .extname(path)
    .replace(/^\.([cm]?[jt]sx?|vue|svelte)$/, '.js')
    .replace(/^\.[ch](c|h|pp|xx)?$/, '.c');

const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/**
 * The changed files, and up to `limit` others: those in their languages first, then those that share most folders with them.
 * No language is left out, because any file may load a page or name a style.
 */
function nearest(tree: Tree, changed: string[], limit: number): { searched: Tree; isAll: boolean } {
  const [paths, families, folders] = [
    new Set(changed),
    new Set(changed.map(familyOf)),
    new Set(changed.flatMap(foldersOf)),
  ];
  const isKin = (path: string) => families.has(familyOf(path));
  const related = [...tree.values()].filter(({ path, mode }) => mode !== FOLDER_MODE && !paths.has(path));
  const others = related
    .filter(({ size }) => size <= MAX_SEARCHED_SIZE)
    .map((entry) => ({ entry, shared: foldersOf(entry.path).filter((folder) => folders.has(folder)).length }))
    .sort((a, b) => Number(isKin(b.entry.path)) - Number(isKin(a.entry.path)) || b.shared - a.shared)
    .slice(0, limit);
  const entries = [...changed.flatMap((path) => tree.get(path) ?? []), ...others.map(({ entry }) => entry)];
  const isAll = others.length === related.length && ![...tree.values()].some(({ mode }) => mode === FOLDER_MODE);
  return { searched: new Map(entries.map((entry) => [entry.path, entry])), isAll };
}
