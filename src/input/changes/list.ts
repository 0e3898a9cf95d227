import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { SUBMODULE_MODE, type FileEntry } from '../compare.ts';
import { locator, statOf } from '../disk.ts';
import { git, outputLines, records, unlessMissingObject, type Repository } from '../git.ts';
import { listRepository } from '../listing.ts';
import { listTree, objectId } from '../objects.ts';
import { repositoryAt } from '../project-folder.ts';
import { readRef } from '../refs.ts';
import type { Bounds } from './bounds.ts';
import { compareListings } from './missing-folders.ts';

/** A changed file, before its content is read. */
export interface Change extends FileEntry {
  beforeId?: string;
  /** An earlier version that git does not have. */
  beforeBytes?: Buffer;
  /** Absent when the file is deleted, or has to be read from the working tree. */
  afterId?: string;
  isUntracked?: boolean;
  /** A nested repository, or a submodule with work of its own. */
  isRepository?: boolean;
}

const RAW = ['--raw', '-z', '--no-abbrev'];
const CHANGES: Record<string, Change['change']> = { A: 'added', D: 'deleted', R: 'renamed', C: 'copied' };

export async function listChanges(
  repository: Repository,
  { from, to }: Bounds,
  signal?: AbortSignal,
): Promise<Change[]> {
  if (to !== 'work') return trackedChanges(repository, { from, to }, signal);

  const [tracked, others, submodules] = await Promise.all([
    trackedChanges(repository, { from, to }, signal),
    git(repository, ['ls-files', '-z', '--others', '--exclude-standard'], { signal }),
    dirtySubmodules(repository, signal),
  ]);
  const changes = new Map(tracked.map((change) => [change.path, change]));
  for (const entry of records(others)) {
    const path = entry.replace(/\/$/, '');
    // After `git rm --cached`, a file is both deleted and untracked.
    const { beforeId, beforeMode } = changes.get(path) ?? {};
    const change = beforeId ? 'modified' : 'added';
    changes.set(path, { path, change, beforeId, beforeMode, isUntracked: true, isRepository: path !== entry });
  }
  for (const path of submodules)
    changes.set(path, { path, change: 'modified', afterMode: SUBMODULE_MODE, isRepository: true });
  return [...changes.values()];
}

async function trackedChanges(
  repository: Repository,
  { from, to }: Bounds,
  signal?: AbortSignal,
  flags: string[] = [],
): Promise<Change[]> {
  const cached = to === 'index' ? ['--cached', '--ita-invisible-in-index'] : [];
  const [command, end] = typeof to === 'string' ? [['diff-index', ...cached], []] : [['diff-tree', '-r'], [to.commit]];
  const since = async (start: string, ...renames: string[]) =>
    parseRaw(await git(repository, [...command, ...RAW, ...flags, ...renames, start, ...end, '--'], { signal }));
  const start = from ?? (await emptyTree(repository));
  // To find a file that was moved and edited, git must read both versions.
  const changes =
    (await unlessMissingObject(since(start, '--find-renames', '-l1000'))) ??
    (await unlessMissingObject(since(start, '--find-renames=100%')));
  if (changes) return changes;

  const asVersion = ({ path, afterId, afterMode }: Change) => ({ path, id: afterId, mode: afterMode });
  const after =
    typeof to === 'string'
      ? (await since(await emptyTree(repository))).map(asVersion)
      : await listTree(repository, to.commit);
  return compareListings(await listTree(repository, start), after);
}

/** What the next commit would change, apart from files with a conflict. */
export async function stagedChanges(repository: Repository, signal?: AbortSignal): Promise<Change[]> {
  const head = await readRef(repository, 'HEAD');
  if (!head) return [];
  const changes = await trackedChanges(repository, { from: head.commit, to: 'index' }, signal, ['--diff-filter=u']);
  return changes.flatMap((change) => (change.oldPath ? split(change) : change));
}

/** What each of the commits between two ends changes, oldest first. One that git cannot list is an error, unless `onMissing` is there to be told. */
export async function listSteps(
  repository: Repository,
  from: string | undefined,
  to: string,
  signal?: AbortSignal,
  onMissing?: () => void,
): Promise<Change[]> {
  const range = from ? [to, `^${from}`] : [to];
  const commits = outputLines(
    await git(repository, ['rev-list', '--no-merges', '--topo-order', '--reverse', ...range, '--'], { signal }),
  );
  const flags = ['--stdin', '--no-commit-id', '--root', '-r', ...RAW, '--find-renames=100%'];
  const list = async (some: string[]) =>
    parseRaw(await git(repository, ['diff-tree', ...flags], { input: `${some.join('\n')}\n`, signal }));
  if (!commits.length) return [];
  const all = await (onMissing ? unlessMissingObject(list(commits)) : list(commits));
  if (all) return all;
  const parts = [];
  for (const commit of commits) {
    const changes = await unlessMissingObject(list([commit]));
    if (changes) parts.push(changes);
    else onMissing?.();
  }
  return parts.flat();
}

async function emptyTree(repository: Repository): Promise<string> {
  const format = (await git(repository, ['rev-parse', '--show-object-format'])).trim();
  return objectId('tree', new Uint8Array(), format);
}

/** Reads ":MODE MODE ID ID STATUS", then one path, or two for a rename. */
function parseRaw(output: string): Change[] {
  const fields = records(output);
  const changes: Change[] = [];
  for (let at = 0; at < fields.length;) {
    const facts = (fields[at++] ?? '').slice(1).split(' ');
    const [beforeMode, afterMode, beforeId, afterId, status] = facts.map((fact) =>
      /^0+$/.test(fact) ? undefined : fact,
    );
    const letter = status?.[0] ?? 'M';
    const oldPath = 'RC'.includes(letter) ? fields[at++] : undefined;
    const path = fields[at++] ?? '';
    if (letter === 'U') throw new UserError(`${path} has a merge conflict. Resolve it and stage the result first.`);
    changes.push({ path, oldPath, change: CHANGES[letter] ?? 'modified', beforeMode, afterMode, beforeId, afterId });
  }
  return changes;
}

/** Whether anything is uncommitted or untracked. */
export async function isDirty(repository: Repository, signal?: AbortSignal): Promise<boolean> {
  const outputs = await Promise.all([
    git(repository, ['diff-index', '--numstat', 'HEAD', '--'], { signal }),
    git(repository, ['ls-files', '--others', '--exclude-standard'], { signal }),
  ]);
  return outputs.some(Boolean);
}

/** Asks each submodule through the hardened function, which git's own recursion would bypass. */
async function dirtySubmodules(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  if (!statOf(join(repository.top, '.gitmodules'))) return [];
  const locate = locator(repository.top);
  const dirty = [];
  for (const [path, state] of await listRepository(repository, signal)) {
    const place = state === 'repository' && locate(path);
    const submodule = place && statOf(place)?.isDirectory() && repositoryAt(place);
    if (submodule && (await readRef(submodule, 'HEAD')) && (await isDirty(submodule, signal))) dirty.push(path);
  }
  return dirty;
}

/** A rename or copy as what it removes and what it adds. */
export function split({ path, oldPath = path, change, beforeId, beforeMode, afterId, afterMode }: Change): Change[] {
  const added: Change = { path, change: 'added', afterId, afterMode };
  return change === 'copied' ? [added] : [{ path: oldPath, change: 'deleted', beforeId, beforeMode }, added];
}
