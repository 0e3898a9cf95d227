import pLimit from 'p-limit';
import { objectId } from '../input/objects.ts';
import type { Api } from './client.ts';

export interface TreeEntry {
  path: string;
  mode: string;
  sha: string;
  size: number;
}

/** A commit's entries by path. A folder is an entry only when it was not opened. */
export type Tree = Map<string, TreeEntry>;

export const FOLDER_MODE = '040000';
const BATCH_FILES = 100;
const BATCH_BYTES = 2_000_000;
/** GraphQL cuts the text of a larger blob. */
const MAX_BATCHED_SIZE = 500_000;

/** GitHub cuts a recursive listing at 100,000 entries. Then only the folders that hold `needed` paths are opened. */
export async function readTree(api: Api, commit: string, needed: () => Promise<string[]>): Promise<Tree> {
  const limit = pLimit(4);
  const list = async (tree_sha: string, prefix: string, recursive?: string) => {
    const { data } = await limit(() =>
      api.request('GET /repos/{owner}/{repo}/git/trees/{tree_sha}', { ...api.repository, tree_sha, recursive }),
    );
    const entries = data.tree.map(({ path, mode, sha, size = 0 }) => ({ path: prefix + path, mode, sha, size }));
    return { entries, truncated: data.truncated };
  };
  const open = async (sha: string, prefix: string, paths: string[]): Promise<TreeEntry[]> => {
    const { entries, truncated } = await list(sha, prefix);
    if (truncated) return [{ path: prefix, mode: FOLDER_MODE, sha, size: 0 }];
    const opened = entries.map(async (entry) => {
      const inside = entry.mode === FOLDER_MODE ? paths.filter((path) => path.startsWith(`${entry.path}/`)) : [];
      return inside.length ? open(entry.sha, `${entry.path}/`, inside) : [entry];
    });
    return (await Promise.all(opened)).flat();
  };
  const all = await list(commit, '', '1');
  const entries = all.truncated
    ? await open(commit, '', await needed())
    : all.entries.filter(({ mode }) => mode !== FOLDER_MODE);
  return new Map(entries.map((entry) => [entry.path, entry]));
}

export type ReadBlobs = (entries: TreeEntry[]) => Promise<Map<string, Buffer>>;

/** Reads blobs by id, each once. An Actions token has 1,000 requests an hour, so text comes a hundred files at a time. */
export function blobReader(api: Api): ReadBlobs {
  const limit = pLimit(4);
  const blobs = new Map<string, Promise<Buffer>>();
  const readOne = async (file_sha: string): Promise<Buffer> => {
    const { data } = await limit(() =>
      api.request('GET /repos/{owner}/{repo}/git/blobs/{file_sha}', { ...api.repository, file_sha }),
    );
    return Buffer.from(data.content, 'base64');
  };
  return async (entries) => {
    const wanted = [...new Map(entries.map((entry) => [entry.sha, entry])).values()];
    const batchable = wanted.filter(({ sha, size }) => api.signedIn && !blobs.has(sha) && size <= MAX_BATCHED_SIZE);
    for (const batch of batches(batchable)) {
      const texts = limit(() => readTexts(api, batch));
      for (const [index, sha] of batch.entries())
        blobs.set(
          sha,
          texts.then((all) => exactBytes(all[index], sha) ?? readOne(sha)),
        );
    }
    const read = wanted.map(async ({ sha }) => {
      const blob = blobs.get(sha) ?? readOne(sha);
      blobs.set(sha, blob);
      return [sha, await blob] as const;
    });
    return new Map(await Promise.all(read));
  };
}

function* batches(entries: TreeEntry[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const { sha, size } of entries) {
    batch.push(sha);
    bytes += size;
    if (batch.length < BATCH_FILES && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length) yield batch;
}

async function readTexts(api: Api, shas: string[]): Promise<string[]> {
  const fields = shas.map((sha, index) => `b${index}: object(oid: ${JSON.stringify(sha)}) { ... on Blob { text } }`);
  const { repository } = await api.graphql<{ repository: Record<string, { text: string | null } | null> }>(
    `query ($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(' ')} } }`,
  );
  return shas.map((_, index) => repository[`b${index}`]?.text ?? '');
}

/** GraphQL gives no text for a binary and recodes other encodings. The blob's id tells whether these are its bytes. */
function exactBytes(text: string | undefined, sha: string): Buffer | undefined {
  const bytes = Buffer.from(text ?? '');
  return objectId('blob', bytes) === sha ? bytes : undefined;
}
