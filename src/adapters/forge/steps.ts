// A pull request's commits one by one, through its forge: a secret that a later one removes is in no other view.
import type { SourceFile } from '../../core/subject.ts';
import type { Change } from '../../input/changes/list.ts';
import { compareVersions, kindOf } from '../../input/compare.ts';
import { layOut, sparseFile } from '../../input/diff/content.ts';
import type { Patch } from '../../input/diff/patch.ts';
import { MAX_FILE_BYTES } from '../../input/limits.ts';
import { unlistedPart } from '../../input/unread.ts';
import { unlessLacking } from './errors.ts';
import type { Commit, Source } from './forge.ts';

/** GitHub lists no more, and each takes a request. */
export const MOST_COMMITS = 250;
/** How many versions are held in memory at once. */
const BATCH = 20;

export interface Steps {
  /** What the commits wrote and then may have replaced. */
  versions: Iterable<SourceFile> | AsyncIterable<SourceFile>;
  /** Stands for what the forge leaves out. */
  unlisted?: SourceFile;
  note?: string;
}

export async function readSteps(
  source: Source,
  { head, net }: { head: string; net: Change[] },
  isHidden: (path: string) => Promise<boolean>,
  encoding?: string,
): Promise<Steps> {
  const commits = await unlessLacking(source.listCommits());
  const earlier = (commits ?? []).filter(({ id, parents }) => id !== head && parents.length < 2);
  const steps = await Promise.all(
    earlier.map(async (commit) => ({ ...commit, listed: await unlessLacking(source.listCommitPatches(commit.id)) })),
  );
  const known = new Set(net.flatMap(({ beforeId, afterId }) => [beforeId, afterId].flatMap((id) => id ?? [])));

  async function* versions(): AsyncGenerator<SourceFile> {
    for (const { listed, ...commit } of steps) {
      const wanted: Patch[] = [];
      for (const patch of listed?.patches ?? []) {
        const { path, change, afterId = '' } = patch;
        if (change !== 'deleted' && kindOf(patch) === 'text' && !known.has(afterId) && !(await isHidden(path)))
          wanted.push(patch);
      }
      for (let start = 0; start < wanted.length; start += BATCH) {
        const batch = wanted.slice(start, start + BATCH);
        yield* (await Promise.all(batch.map((patch) => readVersion(source, commit, patch, encoding)))).flat();
      }
    }
  }

  const shown = steps.filter(({ listed }) => listed?.isAll).length;
  const isCut = (commits?.length ?? 0) >= MOST_COMMITS || (shown < steps.length && steps.some(({ listed }) => listed));
  const unsearched = (why: string) =>
    `${source.name} ${why}, so a secret that a later commit removes could be missed. Run coldread in a full clone.`;
  if (isCut)
    return { versions: versions(), unlisted: unlistedPart('earlier commits', unsearched('shows only a part of them')) };
  // A server with no API for commits offers nothing but the net change, so that is what is reviewed.
  return {
    versions: versions(),
    note: commits && shown === steps.length ? undefined : unsearched('did not show each commit'),
  };
}

/** From the patch alone, where that shows the added lines as they are. */
async function readVersion(
  source: Source,
  { id, parents }: Commit,
  patch: Patch,
  encoding?: string,
): Promise<SourceFile[]> {
  const sparse = patch.gap ? undefined : sparseFile(layOut(patch), false);
  if (sparse && !sparse.after?.lossy) return [sparse];
  const [parent] = patch.change === 'added' ? [] : parents;
  const after = await source.readFile(id, patch.path, MAX_FILE_BYTES);
  if (!after) return [];
  const before = parent ? await source.readFile(parent, patch.oldPath ?? patch.path, MAX_FILE_BYTES) : undefined;
  return [await compareVersions(patch, { before, after }, encoding)];
}
