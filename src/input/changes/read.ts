import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { pace } from '../../core/pace.ts';
import { Shelf } from '../../core/shelf.ts';
import type { SourceFile } from '../../core/subject.ts';
import { compareVersions, isSubmodule, SUBMODULE_MODE } from '../compare.ts';
import { locator } from '../disk.ts';
import { git, records, workTreeConfig, type Repository } from '../git.ts';
import { checkTotalSize, MAX_FILE_BYTES, weightOf } from '../limits.ts';
import { mediaOrUnreviewed } from '../media.ts';
import { isRegularMode, objectId, readBlobs, readBlobStart } from '../objects.ts';
import { repositoryAt } from '../project-folder.ts';
import { readRef } from '../refs.ts';
import { readBump } from '../submodule.ts';
import { isText } from '../text.ts';
import { unreviewed } from '../unread.ts';
import { bytesOf, readWorkingFile, TOO_LARGE } from '../working-file.ts';
import type { Change } from './list.ts';

interface Versions {
  change: Change;
  before?: Buffer;
  after?: Buffer;
  isFromDisk?: boolean;
}

const MISSING = 'its content is missing from this clone, and coldread never fetches: run "git diff" on it first';

/** Reads both sides of each change. Files that git listed only because their timestamps moved are dropped. */
export async function readChanges(
  repository: Repository,
  changes: Change[],
  { isWork, encoding, signal }: { isWork: boolean; encoding?: string; signal?: AbortSignal },
): Promise<SourceFile[]> {
  const ids = changes.flatMap(({ beforeId, beforeMode, afterId, afterMode }) => [
    ...(beforeId && beforeMode !== SUBMODULE_MODE ? [beforeId] : []),
    ...(afterId && afterMode !== SUBMODULE_MODE ? [afterId] : []),
  ]);
  const large = new Set<string>();
  const blobs = await readBlobs(repository, ids, MAX_FILE_BYTES, signal, large);
  const stored = (id?: string, mode?: string) =>
    id && mode === SUBMODULE_MODE ? Buffer.from(`${id}\n`) : blobs.get(id ?? '');

  const locate = locator(repository.top);
  const files: SourceFile[] = [];
  const pairs: Versions[] = [];
  let total = 0;
  for (const change of changes) {
    await pace(signal);
    const { path, beforeId, beforeMode, afterMode } = change;
    const afterId =
      change.afterId ?? (afterMode === SUBMODULE_MODE ? await checkedOut(join(repository.top, path)) : undefined);
    const [before, after] = [change.beforeBytes ?? stored(beforeId, beforeMode), stored(afterId, afterMode)];
    // For a file that was moved and then edited, git gives the id of a version that is only on disk.
    const lacking = (!before && beforeId) || (!after && !isWork && afterId);
    if (lacking && large.has(lacking)) {
      // The newest version decides whether the file is media.
      const id = change.change === 'deleted' ? beforeId : isWork ? undefined : afterId;
      const start = id ? await readBlobStart(repository, id, signal) : bytesOf(readWorkingFile(locate(path)));
      files.push(await mediaOrUnreviewed(change, start, TOO_LARGE));
    } else if (lacking) files.push(unreviewed(change, MISSING));
    else if (after || change.change === 'deleted') {
      // Copies of one file share a blob, but each is reviewed.
      checkTotalSize((total += after ? weightOf(after) : 0));
      pairs.push({ change, before, after });
    } else {
      const file = readWorkingFile(locate(path));
      if (file.state !== 'read') files.push(await mediaOrUnreviewed(change, bytesOf(file), file.cause));
      else {
        checkTotalSize((total += weightOf(file.bytes)));
        pairs.push({
          change: { ...change, afterMode: afterMode ?? file.mode },
          before,
          after: file.bytes,
          isFromDisk: true,
        });
      }
    }
  }

  await normalizeLineEndings(repository, pairs);
  const shelf = new Shelf();
  for (const pair of pairMoves(pairs)) {
    await pace(signal);
    if (isUnchanged(pair)) continue;
    const [from, to] = [pair.before, pair.after].map((side) => isSubmodule(pair.change) && side?.toString().trim());
    const bump = to && (await readBump(repository.top, pair.change, from || undefined, to));
    files.push(bump || shelf.file(await compareVersions(pair.change, pair, encoding)));
  }
  return files;
}

/** To git, a file moved without `git mv` is one deleted and another untracked. The same content or name pairs them. */
function pairMoves(pairs: Versions[]): Set<Versions> {
  const result = new Set(pairs);
  const plain = pairs.filter(({ change }) => isRegularMode(change.afterMode ?? change.beforeMode));
  const deleted = plain.filter(({ change }) => change.change === 'deleted');
  const added = deleted.length ? plain.filter(({ change }) => change.isUntracked && change.change === 'added') : [];
  const content = ({ before, after }: Versions) => objectId('blob', after ?? before ?? Buffer.of());
  for (const keyOf of [content, ({ change }: Versions) => posix.basename(change.path)]) {
    const sources = new Map(deleted.map((source) => [keyOf(source), source]));
    for (const target of added) {
      const source = target.before ? undefined : sources.get(keyOf(target));
      if (!source || !result.delete(source)) continue;
      const { path: oldPath, beforeMode } = source.change;
      target.change = { ...target.change, change: 'renamed', oldPath, beforeMode };
      target.before = source.before;
    }
  }
  return result;
}

async function checkedOut(place: string): Promise<string | undefined> {
  const submodule = repositoryAt(place);
  return submodule && (await readRef(submodule, 'HEAD'))?.commit;
}

function isUnchanged({ change, before, after, isFromDisk }: Versions): boolean {
  if (change.change !== 'modified' || change.beforeMode !== change.afterMode || !before || !after) return false;
  // Filters never run, so a file in Git LFS is compared with the digest in its pointer.
  const pointer =
    isFromDisk && /^version https:\/\/git-lfs.*\noid sha256:(\w+)/.exec(before.toString('latin1', 0, 200));
  return before.equals(after) || (!!pointer && pointer[1] === createHash('sha256').update(after).digest('hex'));
}

/** Turns CRLF into LF where git would do so on commit. */
async function normalizeLineEndings(repository: Repository, pairs: Versions[]): Promise<void> {
  const candidates = pairs.filter(
    ({ change, before, after, isFromDisk }) =>
      isFromDisk &&
      isRegularMode(change.afterMode) &&
      after?.includes('\r\n') &&
      !after.includes(0) &&
      isText(after) &&
      !before?.includes('\r\n'),
  );
  if (!candidates.length) return;
  const input = candidates.map(({ change }) => `${change.path}\0`).join('');
  const attributes = records(await git(repository, ['check-attr', '-z', '--stdin', 'text', 'eol'], { input }));
  const isAutomatic = /^(true|input|yes|on|1)$/i.test((await workTreeConfig(repository)).get('core.autocrlf') ?? '');
  for (const [index, pair] of candidates.entries()) {
    // Each path has two triples of path, attribute and value.
    const [text, eol] = [attributes[index * 6 + 2], attributes[index * 6 + 5]];
    const isConverted = text === 'unspecified' ? isAutomatic || eol === 'lf' || eol === 'crlf' : text !== 'unset';
    if (isConverted) pair.after &&= Buffer.from(pair.after.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  }
}
