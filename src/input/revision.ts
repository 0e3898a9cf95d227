import { setImmediate } from 'node:timers/promises';
import { once } from '../core/memoize.ts';
import { pace } from '../core/pace.ts';
import { Shelf } from '../core/shelf.ts';
import type { Content, ProjectConfig, Revision } from '../core/subject.ts';
import { anyOf } from '../core/words.ts';
import { locator, readIfPresent, regularFileTest, statOf } from './disk.ts';
import { excluder } from './exclude.ts';
import type { Repository } from './git.ts';
import { MAX_CONTEXT_BYTES, MAX_FILE_BYTES } from './limits.ts';
import { ignoreTest, listFolder, listRepository, type Listing } from './listing.ts';
import { readBlobs, type Tree } from './objects.ts';
import { hasPrivateName } from './private-files.ts';
import { repositoryAt } from './project-folder.ts';
import { decode, isText } from './text.ts';

/** Where a revision's bytes come from. */
export interface Store {
  paths(): Promise<Iterable<string>>;
  /** Gives nothing for a path that `paths` would not list, or for a file over `limit` bytes. */
  load(paths: string[], limit?: number): Promise<(Uint8Array | undefined)[]>;
}

const SEARCH_BATCH = 1000;
/** Saves reading what would turn out not to be text. */
const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|mov|wav|pdf|zip|gz|jar|wasm|so|dll|exe)$/i;

/** `onMissing` is told of each file whose content this clone lacks. */
export function treeStore(
  repository: Repository,
  tree: () => Promise<Tree>,
  onMissing?: (path: string) => void,
): Store {
  return {
    paths: async () => (await tree()).keys(),
    async load(paths, limit = MAX_CONTEXT_BYTES) {
      const files = await tree();
      const ids = paths.map((path) => files.get(path));
      const large = new Set<string>();
      const blobs = await readBlobs(
        repository,
        ids.flatMap((id) => id || []),
        limit,
        undefined,
        large,
      );
      for (const [index, id] of ids.entries())
        if (id && !blobs.has(id) && !large.has(id)) onMissing?.(paths[index] ?? '');
      return ids.map((id) => blobs.get(id ?? ''));
    },
  };
}

export interface DiskStore extends Store {
  /** Nothing for a file that is outside, ignored, untracked and private, or behind a link. */
  read(path: string, limit: number, isTracked?: boolean): Promise<Buffer | undefined>;
}

export function diskStore(project: string, list?: () => Promise<Listing>): DiskStore {
  const repository = repositoryAt(project);
  const listing = once(list ?? (() => (repository ? listRepository(repository) : listFolder(project))));
  const locate = locator(project);
  const isIgnored = ignoreTest(project);
  const regularPlace = (path: string) => {
    const place = locate(path);
    return place && statOf(place)?.isFile() ? place : undefined;
  };
  const isOpen = (path: string, state?: string) =>
    state === 'tracked' || (state === 'untracked' && !hasPrivateName(path));
  const stateOf = async (path: string) =>
    repository ? (await listing()).get(path) : isIgnored(path) ? undefined : 'untracked';

  async function read(path: string, limit: number, isTracked = false) {
    // The listing costs a process, so it comes last.
    const place = regularPlace(path);
    return place && (isTracked || isOpen(path, await stateOf(path))) ? readIfPresent(place, limit) : undefined;
  }
  return {
    read,
    paths: once(async () => {
      const paths = [];
      const isRegular = regularFileTest(project);
      // A folder too large to list gives no context, which is no reason to fail a review.
      for (const [path, state] of await listing().catch((): Listing => new Map())) {
        await pace();
        if (isOpen(path, state) && isRegular(path)) paths.push(path);
      }
      return paths;
    }),
    async load(paths, limit = MAX_CONTEXT_BYTES) {
      const loaded = [];
      for (const path of paths) {
        await pace();
        loaded.push(await read(path, limit));
      }
      return loaded;
    },
  };
}

/** A store with some files replaced by text, or removed. */
export function overlay(store: Store, changed: Map<string, Content | undefined>): Store {
  return {
    paths: async () =>
      [...new Set([...(await store.paths()), ...changed.keys()])].filter(
        (path) => !changed.has(path) || changed.get(path) !== undefined,
      ),
    async load(paths, limit) {
      const kept = paths.filter((path) => !changed.has(path));
      const loaded = kept.length ? await store.load(kept, limit) : [];
      let next = 0;
      return paths.map((path) => {
        const text = changed.get(path)?.text;
        // The mark says that these bytes are UTF-8, whatever the project's encoding is.
        return changed.has(path) ? (text === undefined ? undefined : Buffer.from(`\uFEFF${text}`)) : loaded[next++];
      });
    },
  };
}

/** A store without the files that must stay on the machine. */
export function hiding(store: Store, isHidden: (path: string) => boolean | Promise<boolean>): Store {
  async function shown(paths: Iterable<string>): Promise<string[]> {
    const kept = [];
    for (const path of paths) if (!(await isHidden(path))) kept.push(path);
    return kept;
  }
  return {
    paths: async () => shown(await store.paths()),
    async load(paths, limit) {
      const kept = await shown(paths);
      const loaded = await store.load(kept, limit);
      const byPath = new Map(kept.map((path, index) => [path, loaded[index]]));
      return paths.map((path) => byPath.get(path));
    },
  };
}

export const excludedPart = (store: Store, isHidden: (path: string) => Promise<boolean>): Revision =>
  openRevision(hiding(store, async (path) => !(await isHidden(path))));

export function openRevision(store: Store, config?: ProjectConfig): Revision {
  const isExcluded = excluder(config?.exclude ?? []);
  const kept = new Map<string, Content | undefined>();
  const shelf = new Shelf();
  const passedOver = new Set<string>();
  let batch: { paths: Set<string>; done: Promise<void> } | undefined;

  const textOf = async (bytes: Uint8Array) =>
    isText(bytes) ? (await decode(bytes, config?.encoding)).text : undefined;

  async function readAll(paths: string[]): Promise<void> {
    const missing = paths.filter((path) => !kept.has(path));
    const loaded = missing.length ? await store.load(missing) : [];
    for (const [index, path] of missing.entries()) {
      await pace();
      const bytes = loaded[index];
      if (!bytes) passedOver.add(path);
      const text = bytes && (await textOf(bytes));
      kept.set(path, text === undefined ? undefined : shelf.content({ text }));
    }
  }

  const list = once(async () =>
    [...(await store.paths())].filter((path) => !MEDIA.test(path) && !isExcluded(path)).sort(),
  );

  return {
    list,
    async read(path) {
      if (isExcluded(path)) return undefined;
      if (kept.has(path)) return kept.get(path)?.text;
      // Reads that are asked for in the same turn of the event loop share one process.
      if (!batch) {
        const paths = new Set<string>();
        const done = setImmediate().then(() => {
          batch = undefined;
          return readAll([...paths]);
        });
        batch = { paths, done };
      }
      batch.paths.add(path);
      await batch.done;
      return kept.get(path)?.text;
    },
    async search(strings, among) {
      const wanted = [...new Set(strings)].filter(Boolean);
      if (!wanted.length) return [];
      const pattern = anyOf(wanted);
      const paths = among ?? (await list());
      const found = [];
      for (let start = 0; start < paths.length; start += SEARCH_BATCH) {
        const some = paths.slice(start, start + SEARCH_BATCH);
        await readAll(some);
        for (const path of some) {
          await pace();
          if (pattern.test(kept.get(path)?.text ?? '')) found.push(path);
        }
      }
      return found;
    },
    async *passedOver(among) {
      for (const path of among.filter((each) => passedOver.has(each))) {
        const [bytes] = await store.load([path], MAX_FILE_BYTES);
        yield { path, text: bytes && ((await textOf(bytes)) ?? '') };
      }
    },
  };
}
