import { createHash } from 'node:crypto';
import { PROJECT_CONFIG_FILE } from '../config/project.ts';
import { messageOf } from '../core/errors.ts';
import { git, outputLines, records, unlessMissingObject, type Repository } from './git.ts';
import { checkTotalSize, weightOf } from './limits.ts';
import { SAMPLE_BYTES } from './text.ts';

/** The blob id of each regular file, by path. A folder that this clone lacks is there too, as one missing file. */
export type Tree = ReadonlyMap<string, string>;

export const isRegularMode = (mode: string | undefined): boolean => mode?.startsWith('100') ?? false;

export const FOLDER_MODE = '040000';

/** A folder that could not be listed stands for all that it holds, under its path and a slash. */
export const isMissingFolder = (path: string): boolean => path.endsWith('/');

export const objectId = (type: 'blob' | 'tree', bytes: Uint8Array, algorithm = 'sha1'): string =>
  createHash(algorithm).update(`${type} ${bytes.length}\0`).update(bytes).digest('hex');

/** Keeps the newest entries. What an object id names never changes, so no entry goes stale. */
function remember<T>(cache: Map<string, T>, key: string, value: T, capacity: number): T {
  cache.set(key, value);
  const [oldest = key] = cache.keys();
  if (cache.size > capacity) cache.delete(oldest);
  return value;
}

const trees = new Map<string, Promise<Tree>>();
const entries = new Map<string, string | undefined>();
const smallBlobs = new Map<string, Buffer>();
const SMALL_BLOB_BYTES = 64 * 1024;
const SMALL_BLOB_COUNT = 256;

export interface GitEntry {
  path: string;
  mode: string;
  id: string;
}

/** Every file, link and submodule of a commit, and each folder below the top whose tree this clone lacks. */
export async function listTree(repository: Repository, id: string, folder = ''): Promise<GitEntry[]> {
  const list = async (...flags: string[]) =>
    records(await git(repository, ['ls-tree', ...flags, '-z', '--full-tree', id])).map((entry): GitEntry => {
      const tab = entry.indexOf('\t');
      const start = entry.lastIndexOf(' ', tab) + 1;
      return { path: folder + entry.slice(tab + 1), mode: entry.slice(0, 6), id: entry.slice(start, tab) };
    });
  const all = await unlessMissingObject(list('-r'));
  if (all) return all;
  // git gives up at the first missing tree, so each folder is asked for by itself.
  const level = await (folder ? unlessMissingObject(list()) : list());
  if (!level) return [{ path: folder, mode: FOLDER_MODE, id }];
  const parts = [];
  for (const entry of level)
    parts.push(entry.mode === FOLDER_MODE ? await listTree(repository, entry.id, `${entry.path}/`) : [entry]);
  return parts.flat();
}

export function readTree(repository: Repository, commit: string): Promise<Tree> {
  const key = `${repository.top}:${commit}`;
  const list = async () => {
    const tree = new Map<string, string>();
    for (const { path, mode, id } of await listTree(repository, commit)) {
      if (isRegularMode(mode) || mode === FOLDER_MODE) tree.set(path, id);
      // Settings behind a link are never read, but must not seem absent.
      else if (path === PROJECT_CONFIG_FILE) tree.set(path, '');
      // It may be fetched before the next review.
      if (mode === FOLDER_MODE) trees.delete(key);
    }
    return tree;
  };
  const forget = (error: unknown) => {
    trees.delete(key);
    throw error;
  };
  return trees.get(key) ?? remember(trees, key, list().catch(forget), 4);
}

/** The id of whatever a commit has at this path. It saves listing a whole tree. */
export async function readEntry(repository: Repository, commit: string, path: string): Promise<string | undefined> {
  const key = `${repository.top}:${commit}:${path}`;
  if (entries.has(key)) return entries.get(key);
  const line = await git(repository, ['ls-tree', '--full-tree', commit, '--', path]);
  return remember(entries, key, /^\d+ \w+ (\w+)/.exec(line)?.[1], 64);
}

/** Reads blobs in one process. Those that are missing are left out, and so are those over `limit`, which go to `large`. */
export async function readBlobs(
  repository: Repository,
  ids: string[],
  limit: number,
  signal?: AbortSignal,
  large?: Set<string>,
): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  const keyOf = (id: string) => `${repository.top}:${id}`;
  const wanted = new Set<string>();
  for (const id of ids) {
    const known = smallBlobs.get(keyOf(id));
    if (known) blobs.set(id, known);
    else wanted.add(id);
  }
  if (!wanted.size) return blobs;

  const isFew = wanted.size < SMALL_BLOB_COUNT / 4;
  const onBlob = (id: string, bytes?: Buffer) => {
    if (!bytes) return void large?.add(id);
    blobs.set(id, bytes);
    if (isFew && bytes.length <= SMALL_BLOB_BYTES) remember(smallBlobs, keyOf(id), bytes, SMALL_BLOB_COUNT);
  };
  const read = (input: string) =>
    git(repository, ['cat-file', '--batch', '--buffer'], { input, onData: batchReader(limit, onBlob), signal });
  const input = `${[...wanted].join('\n')}\n`;
  const reading = read(input);
  const complaint = await reading.then(() => '', messageOf);
  const rest = [...wanted].filter((id) => !blobs.has(id));
  const sound = rest.filter((id) => !complaint.includes(id));
  // git gives up at a blob whose file is damaged, and names it.
  if (sound.length < rest.length && !complaint.includes('partial clone'))
    return new Map([...blobs, ...(await readBlobs(repository, sound, limit, signal, large))]);
  if ((await unlessMissingObject(reading)) === undefined) {
    // In a partial clone, git gives up at the first blob that it may not fetch.
    const args = ['rev-list', '--objects', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin'];
    const present = outputLines(await git(repository, args, { input, signal }));
    await read(present.map((line) => `${line.trim()}\n`).join(''));
  }
  return blobs;
}

/** The ids of those of `names` that are commits here. They go in on standard input, where none is taken for an option. */
export async function findCommits(repository: Repository, names: string[]): Promise<(string | undefined)[]> {
  const input = names.map((name) => `${name.replace(/[\r\n]/g, ' ')}^{commit}\n`).join('');
  const lines = (await git(repository, ['cat-file', '--batch-check'], { input })).split('\n');
  return names.map((_, index) => /^([\da-f]{40,64}) commit \d+$/.exec(lines[index] ?? '')?.[1]);
}

/** The newest commit that the first of `commits` shares with any of the others. */
export const findMergeBase = async (repository: Repository, commits: string[]): Promise<string | undefined> =>
  (await git(repository, ['merge-base', ...commits], { mayFindNothing: true })).trim() || undefined;

/** The first bytes of a blob that is too large to read. Empty when it is missing. */
export async function readBlobStart(repository: Repository, id: string, signal?: AbortSignal): Promise<Buffer> {
  let start = Buffer.of();
  const onData = (chunk: Buffer) => {
    if (start.length < SAMPLE_BYTES) start = Buffer.concat([start, chunk]);
  };
  await git(repository, ['cat-file', '--batch'], { input: `${id}\n`, onData, signal });
  return start.subarray(start.indexOf('\n') + 1);
}

/** Parses a stream of "ID TYPE SIZE\n", the bytes, and "\n". */
function batchReader(limit: number, onBlob: (id: string, bytes?: Buffer) => void): (chunk: Buffer) => void {
  let header = '';
  let total = 0;
  let blob: { id: string; size: number; read: number; bytes?: Buffer } | undefined;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (blob) {
        const end = Math.min(chunk.length, at + blob.size + 1 - blob.read);
        if (blob.bytes) chunk.copy(blob.bytes, blob.read, at, end);
        blob.read += end - at;
        at = end;
        if (blob.read <= blob.size) return;
        if (blob.bytes) checkTotalSize((total += weightOf(blob.bytes)));
        onBlob(blob.id, blob.bytes);
        blob = undefined;
        continue;
      }
      const end = chunk.indexOf(0x0a, at);
      header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
      if (end < 0) return;
      const [id = '', , length] = header.split(' ');
      [header, at] = ['', end + 1];
      if (length === undefined) continue;
      const size = Number(length);
      blob = { id, size, read: 0, bytes: size <= limit ? Buffer.allocUnsafe(size) : undefined };
    }
  };
}
