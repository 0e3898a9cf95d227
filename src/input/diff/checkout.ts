import { join, relative } from 'node:path';
import { locator, readIfPresent, statOf, toPosix } from '../disk.ts';
import { MAX_FILE_BYTES } from '../limits.ts';
import { ignoreTest, listFolder, listRepository } from '../listing.ts';
import { readBlobs, readTree, type Tree } from '../objects.ts';
import { projectFolderOf, repositoryAt } from '../project-folder.ts';
import { readRef } from '../refs.ts';
import { diskStore, once, treeStore, type Store } from '../revision.ts';
import { isPrivateFile } from '../unread.ts';

/** The project that diff text may belong to. While HEAD stays where it is, reading tracked files needs no process. */
export interface Checkout {
  folder: string;
  disk: Store;
  /** Absent outside git. */
  head?: Store;
  /** What to put before the diff's paths, which may start at the root instead of at the top level. */
  prefixFor(paths: string[]): string;
  /** Nothing for a file that is outside, ignored, private or behind a link. */
  onDisk(path: string): Promise<Buffer | undefined>;
  atHead(paths: string[]): Promise<Map<string, Buffer | undefined>>;
}

export async function openCheckout(root: string, signal?: AbortSignal): Promise<Checkout | undefined> {
  const folder = projectFolderOf(root);
  if (!folder) return undefined;
  const repository = repositoryAt(folder);
  const commit = repository && (await readRef(repository, 'HEAD'))?.commit;
  const tree: Tree = repository && commit ? await readTree(repository, commit) : new Map();
  const listing = once(() => (repository ? listRepository(repository) : listFolder(folder)));
  const locate = locator(folder);
  const isIgnored = ignoreTest(folder);
  const isOpen = async (path: string) =>
    tree.has(path) || (!isPrivateFile(path) && (repository ? (await listing()).has(path) : !isIgnored(path)));

  return {
    folder,
    disk: diskStore(folder, listing),
    head: repository && treeStore(repository, async () => tree),
    prefixFor(paths) {
      const prefix = root === folder ? '' : `${toPosix(relative(folder, root))}/`;
      const hits = (start: string) =>
        paths.filter((path) => tree.has(start + path) || statOf(join(folder, start, path))).length;
      return prefix && hits(prefix) > hits('') ? prefix : '';
    },
    async onDisk(path) {
      const place = locate(path);
      return place && statOf(place)?.isFile() && (await isOpen(path))
        ? readIfPresent(place, MAX_FILE_BYTES)
        : undefined;
    },
    async atHead(paths) {
      const ids = paths.flatMap((path) => tree.get(path) ?? []);
      const blobs = repository && (await readBlobs(repository, ids, MAX_FILE_BYTES, signal));
      return new Map(paths.map((path) => [path, blobs?.get(tree.get(path) ?? '')]));
    },
  };
}
