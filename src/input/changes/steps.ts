import type { SourceFile } from '../../core/subject.ts';
import type { Repository } from '../git.ts';
import { isRegularMode } from '../objects.ts';
import { unlistedPart } from '../unread.ts';
import type { Change } from './list.ts';
import { readChanges } from './read.ts';

const BATCH = 200;

export const unsearchedCommits = (): SourceFile =>
  unlistedPart(
    'commits in between',
    'some of their folders or files are missing from this clone or too large, so they were not searched for secrets; run "git log -p" on the range first',
  );

/** The versions that commits made and that the net change does not show. Few are held in memory at once. */
export async function* earlierVersions(
  repository: Repository,
  { steps, net }: { steps: Change[]; net: Change[] },
  isHidden: (path: string) => boolean | Promise<boolean>,
  options: { encoding?: string; signal?: AbortSignal; onUnread?: () => void },
): AsyncGenerator<SourceFile> {
  const known = new Set(net.flatMap(({ beforeId, afterId }) => [beforeId, afterId]));
  const wanted = [];
  for (const step of steps) {
    const { path, beforeId, afterId, afterMode } = step;
    if (isRegularMode(afterMode) && afterId !== beforeId && !known.has(afterId) && !(await isHidden(path)))
      wanted.push(step);
  }
  for (let start = 0; start < wanted.length; start += BATCH) {
    const versions = await readChanges(repository, wanted.slice(start, start + BATCH), { ...options, isWork: false });
    if (versions.some(({ unread }) => unread?.status === 'unreviewed')) options.onUnread?.();
    yield* versions;
  }
}
