import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { readIfPresent } from '../disk.ts';
import { git, type Repository } from '../git.ts';
import { findCommits, findMergeBase } from '../objects.ts';
import { isShallow, readRef, type Ref } from '../refs.ts';
import { findDefaultBranch, listBranches, pushedElsewhere, tipsOf } from './default-branch.ts';
import { type Change, isDirty, listChanges } from './list.ts';

export type GitInput =
  | { kind: 'range'; range: string }
  | { kind: 'staged' }
  | { kind: 'work'; base?: string }
  | { kind: 'bounds'; bounds: Bounds };

/** The two ends of a change. */
export interface Bounds {
  /** A commit. Absent before the first one. */
  from?: string;
  to: { commit: string } | 'index' | 'work';
  /** Tips of what the change is compared with, besides the default branch. They may have moved on since `from`. */
  targets?: Ref[];
  /** The tip of the local default branch, when the work is on another. Its exclusions count as the user's own. */
  trusted?: string;
  /** Why commits before `from` may be part of the work, and what to do about it. The review cannot pass. */
  gap?: string;
  /** The error to give if the change turns out empty, as the user then meant something else. It says what to run. */
  ifEmpty?: string;
  note?: string;
  /** The user's uncommitted settings when an agent's session began, if that is known. No bytes mean none. */
  settingsAtStart?: { bytes?: Buffer };
  /** For a change that starts at no commit: turns what differs from `from` into what differs from its real start. */
  adjust?: (listed: Change[]) => Promise<Change[]>;
}

const DEEPEN = 'This clone is shallow: run "git fetch --unshallow", or check out with fetch-depth: 0.';
const NAME_A_BASE = 'Name a base, as in "coldread diff origin/release" ("HEAD" for uncommitted work alone).';
const NO_DEFAULT_BRANCH = `No default branch was found to compare this branch with. ${NAME_A_BASE} Or fetch the default branch, and run "git remote set-head origin --auto".`;
const NOT_PUSHED = `This clone knows of no commit on its remote, so any of them may be new. ${NAME_A_BASE} Or run "git fetch".`;
const NO_REMOTE =
  'Only uncommitted work was reviewed, as this is the default branch and there is no remote. To review commits, name a base such as "HEAD~1".';

export async function findBounds(repository: Repository, input: GitInput): Promise<Bounds> {
  if (input.kind === 'bounds') return input.bounds;
  if (input.kind === 'range') return namedBounds(repository, input.range.trim());
  if (input.kind === 'work' && input.base?.trim()) return since(repository, input.base.trim(), true);
  const head = await readRef(repository, 'HEAD');
  if (input.kind === 'staged') return { from: head?.commit, to: 'index' };
  if (!head) return { to: 'work' };
  const bounds = await workInProgress(repository, head);
  const rebased = rebasedBranch(repository);
  if (!rebased) return bounds;
  const ifEmpty = `A rebase has not applied its commits yet. Finish it, or run "coldread diff HEAD...${rebased}".`;
  return { ...bounds, ifEmpty };
}

function rebasedBranch({ gitDir }: Repository): string | undefined {
  const [name] = ['merge', 'apply'].flatMap((kind) => readIfPresent(join(gitDir, `rebase-${kind}/head-name`)) ?? []);
  return name?.toString().trim().replace('refs/heads/', '').replace('detached HEAD', 'ORIG_HEAD');
}

/** A name or a range that spans no commit is no reason to pass while there is work in progress. */
async function namedBounds(repository: Repository, range: string): Promise<Bounds> {
  const [bounds, head] = await Promise.all([rangeBounds(repository, range), readRef(repository, 'HEAD')]);
  const { from, to, ifEmpty } = bounds;
  if (typeof to !== 'string' && /stash(@\{\d+\})?(\^!)?$/.test(range))
    return withUntracked(repository, bounds, to.commit);
  if (!head || ifEmpty || from !== head.commit || (typeof to !== 'string' && to.commit !== from)) return bounds;
  if (!(await hasWork(repository, head))) return bounds;
  const advice = 'To review that, run "coldread" alone. For uncommitted work only, add "--base HEAD".';
  return { ...bounds, ifEmpty: `${range} holds no change, but there is work in progress. ${advice}` };
}

async function hasWork(repository: Repository, head: Ref): Promise<boolean> {
  const [work, { local }] = await Promise.all([
    workInProgress(repository, head).catch(() => undefined),
    findDefaultBranch(repository),
  ]);
  if (work && work.from !== head.commit) return true;
  // CI runs on the default branch or on a detached HEAD, and the files that its build leaves there are nobody's work.
  return head.name !== 'HEAD' && head.name !== local?.name && isDirty(repository);
}

/** A stash keeps its untracked files in a third parent. */
async function withUntracked(repository: Repository, bounds: Bounds, stash: string): Promise<Bounds> {
  const [commit] = await findCommits(repository, [`${stash}^3`]);
  if (!commit) return bounds;
  const untracked = (await listChanges(repository, { to: { commit } })).map((file) => ({ ...file, isUntracked: true }));
  return { ...bounds, adjust: async (listed) => [...listed, ...untracked] };
}

/** Whatever the default branch of a remote does not hold yet, on whichever branch it was committed. */
async function workInProgress(repository: Repository, head: Ref): Promise<Bounds> {
  const { local, pushed } = await findDefaultBranch(repository);
  const branches = pushed.length ? [] : await listBranches(repository);
  const targets = pushed.length ? pushed : pushedElsewhere(branches, local);
  const trusted = local?.name === head.name ? undefined : local?.commit;
  if (targets.length) {
    const from = await forkPoint(repository, head.commit, targets);
    return { from, to: 'work', targets, trusted, ifEmpty: await aheadOfUpstream(repository, from, targets) };
  }
  if (!local && isShallow(repository)) throw new UserError(`${NO_DEFAULT_BRANCH} ${DEEPEN}`);

  const fork = local ? await forkPoint(repository, head.commit, [local]) : head.commit;
  const remote = branches.filter(({ isRemote }) => isRemote).map(({ commit }) => commit);
  const from = (remote.length && (await findMergeBase(repository, [fork, ...remote]))) || fork;
  const settings = await git(repository, ['config', '--get-regexp', String.raw`^remote\..*\.(url|fetch)$`], {
    mayFindNothing: true,
  });
  if (!local) {
    // A repository's only branch is its default one, unless the clone was told to leave out the others.
    const short = head.name.replace('refs/heads/', '');
    const isOnly =
      branches.every(({ name }) => name.endsWith(`/${short}`)) &&
      (!settings.includes('.fetch ') || settings.includes('*'));
    return { from, to: 'work', ifEmpty: NO_DEFAULT_BRANCH, gap: isOnly ? undefined : NO_DEFAULT_BRANCH };
  }
  if (remote.length) return { from, to: 'work', trusted };
  if (!settings) return { from, to: 'work', note: from === head.commit ? NO_REMOTE : undefined };
  const followsRemote = branches.some(({ upstream }) => upstream.startsWith('refs/remotes/'));
  return { from, to: 'work', ifEmpty: NOT_PUSHED, gap: followsRemote ? NOT_PUSHED : undefined };
}

/** What is pushed to a fork's default branch may still be on its way to the project. */
async function aheadOfUpstream(repository: Repository, from: string, targets: Ref[]): Promise<string | undefined> {
  const upstream = targets.find(({ name }) => name.startsWith('refs/remotes/upstream/'));
  if (!upstream || (await findMergeBase(repository, [from, upstream.commit])) === from) return undefined;
  const name = upstream.name.replace('refs/remotes/', '');
  return `Everything is pushed, but ${name} lacks some of it. To review that, run "coldread diff ${name}". For uncommitted work only, add "--base HEAD".`;
}

async function rangeBounds(repository: Repository, range: string): Promise<Bounds> {
  if (range.endsWith('^!')) {
    const [commit = ''] = await resolveCommits(repository, [range.slice(0, -2)]);
    return { from: await firstParent(repository, commit), to: { commit } };
  }
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(range) ?? [];
  if (!dots) return since(repository, range, false);
  const [name, other] = [left || 'HEAD', right || 'HEAD'];
  const [tip = '', commit = ''] = await resolveCommits(repository, [name, other]);
  const from = dots === '..' ? tip : await mergeBase(repository, [tip, commit], range);
  const isReversed = from === commit && tip !== commit && !(await isMerged(repository, tip));
  const ifEmpty = isReversed ? reversed(name, other) : undefined;
  return { from, to: { commit }, targets: [{ name, commit: tip }], ifEmpty };
}

const reversed = (ahead: string, behind: string): string =>
  `${ahead} already holds all of ${behind}. To review what it adds, run "coldread diff ${behind}...${ahead}".`;

/**
 * The work since `name`. When no commit lies between that and HEAD, the name may stand for what is to be reviewed, not
 * for a base, unless it was given as one.
 */
async function since(repository: Repository, name: string, isBase: boolean): Promise<Bounds> {
  const [commit = '', head = ''] = await resolveCommits(repository, [name, 'HEAD']);
  const targets = [{ name, commit }];
  const bounds: Bounds = { from: await forkPoint(repository, head, targets), to: 'work', targets };
  if (bounds.from !== head || /^(HEAD|@)$/.test(name)) return bounds;

  const ref = (
    await git(repository, ['rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', name])
  ).trim();
  const [isLocal, isRemote] = ['heads', 'remotes'].map((place) => ref.startsWith(`refs/${place}/`));
  if (commit !== head) {
    if (await isMerged(repository, commit)) return bounds;
    if (isBase || isRemote) return { ...bounds, ifEmpty: reversed(name, 'HEAD') };
    throw new UserError(`${reversed(name, 'HEAD')} For uncommitted work alone, run "coldread diff HEAD".`);
  }
  if (isRemote) return bounds;
  if (isLocal) {
    const current = await readRef(repository, 'HEAD');
    if (!isBase && current?.name === ref) return workInProgress(repository, current);
    const { pushed } = await findDefaultBranch(repository);
    const isDone = !pushed.length || (await forkPoint(repository, head, pushed)) === head;
    const ifEmpty = `Nothing differs from ${name}, but it has commits that the default branch of the remote lacks. To review them, give no base.`;
    return isDone ? bounds : { ...bounds, ifEmpty };
  }
  if (isBase) {
    const ifEmpty = `${name} is the newest commit, and nothing has changed since. To review that commit, give "${name}^" as the base.`;
    return { ...bounds, ifEmpty };
  }
  const note = `${name} is the newest commit, so it was reviewed with the work since. For that work alone, use --base.`;
  return { from: await firstParent(repository, head), to: 'work', note };
}

/** Whether the default branch holds this commit. */
async function isMerged(repository: Repository, commit: string): Promise<boolean> {
  const tips = tipsOf(await findDefaultBranch(repository)).map((tip) => tip.commit);
  return tips.includes(commit) || (tips.length > 0 && (await findMergeBase(repository, [commit, ...tips])) === commit);
}

async function firstParent(repository: Repository, commit: string): Promise<string | undefined> {
  // The object itself names its parent even where a shallow clone pretends that there is none.
  const hasParent = /^tree \w+\nparent /.test(await git(repository, ['cat-file', 'commit', commit]));
  return hasParent ? (await resolveCommits(repository, [`${commit}^`]))[0] : undefined;
}

/** Where the work left the nearest of `targets`. What an unfinished merge brings in from them is not part of it. */
async function forkPoint(repository: Repository, head: string, targets: Ref[]): Promise<string> {
  const tips = targets.map(({ commit }) => commit);
  if (tips.includes(head)) return head;
  const what = `HEAD and ${targets[0]?.name}`;
  const merging = (await readRef(repository, 'MERGE_HEAD'))?.commit;
  if (!merging) return mergeBase(repository, [head, ...tips], what);
  const tip = tips.includes(merging) ? merging : (tips[0] ?? head);
  return mergeBase(repository, [tip, head, merging], what);
}

async function mergeBase(repository: Repository, commits: string[], what: string): Promise<string> {
  const base = await findMergeBase(repository, commits);
  if (base) return base;
  const advice = isShallow(repository)
    ? DEEPEN
    : 'Name a base that shares its history, or compare two commits as A..B.';
  throw new UserError(`No common commit was found for ${what}. ${advice}`);
}

async function resolveCommits(repository: Repository, names: string[]): Promise<string[]> {
  const commits = await findCommits(repository, names);
  return names.map((name, index) => {
    const commit = commits[index];
    if (commit) return commit;
    const hint = /[~^]/.test(name)
      ? 'A first commit has no parent: review one commit as "COMMIT^!".'
      : 'Check the name, or fetch it.';
    throw new UserError(
      `git knows no commit ${JSON.stringify(name)} in ${repository.top}. ${isShallow(repository) ? DEEPEN : hint}`,
    );
  });
}
