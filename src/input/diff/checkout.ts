import { join, relative } from 'node:path';
import { once } from '../../core/memoize.ts';
import type { Subject } from '../../core/subject.ts';
import { statOf, toPosix } from '../disk.ts';
import type { Repository } from '../git.ts';
import { MAX_FILE_BYTES } from '../limits.ts';
import { readLinks } from '../links.ts';
import { readBlobs, readTree, type Tree } from '../objects.ts';
import { projectFolderOf, repositoryAt } from '../project-folder.ts';
import { readRef } from '../refs.ts';
import { diskStore, treeStore, type Store } from '../revision.ts';

/** The project that diff text may belong to. While HEAD stays where it is, reading tracked files needs no process. */
export interface Checkout {
  folder: string;
  disk: Store;
  /** Absent outside git, like `head`. */
  repository?: Repository;
  commit?: string;
  /** The files of `commit`. */
  tree: Tree;
  head?: Store;
  links?: Subject['links'];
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
  const disk = diskStore(folder);

  return {
    folder,
    disk,
    repository,
    commit,
    tree,
    head: repository && treeStore(repository, async () => tree),
    links: repository && commit ? once(() => readLinks(repository, commit)) : undefined,
    prefixFor(paths) {
      const prefix = root === folder ? '' : `${toPosix(relative(folder, root))}/`;
      const hits = (start: string) =>
        paths.filter((path) => tree.has(start + path) || statOf(join(folder, start, path))).length;
      return prefix && hits(prefix) > hits('') ? prefix : '';
    },
    onDisk: (path) => disk.read(path, MAX_FILE_BYTES, tree.has(path)),
    async atHead(paths) {
      const ids = paths.flatMap((path) => tree.get(path) ?? []);
      const blobs = repository && (await readBlobs(repository, ids, MAX_FILE_BYTES, signal));
      return new Map(paths.map((path) => [path, blobs?.get(tree.get(path) ?? '')]));
    },
  };
}
