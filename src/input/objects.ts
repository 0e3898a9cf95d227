import { createHash } from 'node:crypto';
import { git, records, type Repository } from './git.ts';
import { checkTotalSize } from './limits.ts';

/** The blob id of each regular file, by path. */
export type Tree = ReadonlyMap<string, string>;

export const isRegularMode = (mode: string | undefined): boolean => mode?.startsWith('100') ?? false;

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
const smallBlobs = new Map<string, Buffer>();
const SMALL_BLOB_BYTES = 64 * 1024;
const SMALL_BLOB_COUNT = 256;

export function readTree(repository: Repository, commit: string): Promise<Tree> {
  const key = `${repository.top}:${commit}`;
  const list = async () => {
    const tree = new Map<string, string>();
    for (const entry of records(await git(repository, ['ls-tree', '-r', '-z', '--full-tree', commit]))) {
      const tab = entry.indexOf('\t');
      if (isRegularMode(entry)) tree.set(entry.slice(tab + 1), entry.slice('100644 blob '.length, tab));
    }
    return tree;
  };
  const forget = (error: unknown) => {
    trees.delete(key);
    throw error;
  };
  return trees.get(key) ?? remember(trees, key, list().catch(forget), 4);
}

/** Reads blobs in one process. Those that are missing or over `limit` are left out. */
export async function readBlobs(
  repository: Repository,
  ids: string[],
  limit: number,
  signal?: AbortSignal,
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
  const onData = batchReader(limit, (id, bytes) => {
    blobs.set(id, bytes);
    if (isFew && bytes.length <= SMALL_BLOB_BYTES) remember(smallBlobs, keyOf(id), bytes, SMALL_BLOB_COUNT);
  });
  await git(repository, ['cat-file', '--batch', '--buffer'], { input: `${[...wanted].join('\n')}\n`, onData, signal });
  return blobs;
}

/** Parses a stream of "ID TYPE SIZE\n", the bytes, and "\n". */
function batchReader(limit: number, onBlob: (id: string, bytes: Buffer) => void): (chunk: Buffer) => void {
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
        if (blob.bytes) onBlob(blob.id, blob.bytes);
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
      if (size <= limit) checkTotalSize((total += size));
      blob = { id, size, read: 0, bytes: size <= limit ? Buffer.allocUnsafe(size) : undefined };
    }
  };
}
