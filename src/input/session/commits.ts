// Tells the commits that a session made from those that a pull or a branch switch brought in.
import type { GateRecord } from '../../store/gates.ts';
import { git, outputLines, type Repository } from '../git.ts';
import { findCommits, findMergeBase } from '../objects.ts';
import { readRef } from '../refs.ts';

/** How the reflog words a move to a commit that was there already. Any other entry made its commit. */
const ONLY_MOVES =
  /^(checkout|reset|clone|initial pull)\b|^[^:]*\((start|finish|abort|reset)\):|^(merge|pull|rebase)\b.*: fast-forward\b/i;
/** A branch's reflog also records fetches and pushes into it, so there only these entries count as making a commit. */
const MAKES_ON_BRANCH = /^(commit|cherry-pick|revert|am)\b/;
const MOST_MOVES = 5000;

export interface Footing {
  /** The newest commit under the work that the session did not make. Absent when there is none. */
  from?: string;
  /** False while the work still stands on the commit that the session began at. */
  hasMoved: boolean;
  /** Commits of the session that are neither checked out nor were at an earlier review. */
  leftBehind: string[];
}

export async function findFooting(repository: Repository, session: GateRecord): Promise<Footing> {
  const { start, reviewed, isLate } = session;
  const head = await readRef(repository, 'HEAD');
  if (!head) return { hasMoved: start.commit !== undefined, leftBehind: [] };
  const [[began], made, madeNearby] = await Promise.all([
    findCommits(repository, start.commit ? [start.commit] : []),
    madeHere(repository, isLate ? 0 : Date.parse(session.began)),
    madeOnBranches(repository, Date.parse(session.began)),
  ]);
  const input = [...start.tips, ...(began ? [began] : [])].map((tip) => `^${tip}\n`).join('');
  const listNew = async (...args: string[]) =>
    outputLines(await git(repository, ['rev-list', '--ignore-missing', '--stdin', ...args, '--'], { input }));
  const [all, unfetched, elsewhere] = await Promise.all([
    listNew('--topo-order', '--parents', head.commit),
    listNew(head.commit, '--not', '--remotes', '--tags', 'FETCH_HEAD').then((commits) => new Set(commits)),
    listNew('--branches', '--not', head.commit, ...reviewed),
  ]);

  // Without a reflog, a pushed commit cannot be told from a pulled one, so both count.
  const parents = new Map(all.map((line) => line.split(' ')).map(([commit = '', ...rest]) => [commit, rest]));
  const own = [...parents.keys()].filter(
    (commit) => !made || made.has(commit) || madeNearby.has(commit) || unfetched.has(commit),
  );
  const isOwn = new Set(own);
  const below = own.length ? own.flatMap((commit) => parents.get(commit) ?? []) : [head.commit];
  const ends = below.filter((commit) => !isOwn.has(commit));
  const independent =
    ends.length > 1 ? outputLines(await git(repository, ['merge-base', '--independent', ...ends])) : ends;
  // After a merge there are two, and the one that came in holds more that is not the session's.
  const from =
    independent.find((commit) => parents.has(commit)) ??
    independent.find((commit) => commit !== began) ??
    independent[0];

  // An amend or a reset rewrites the branch's own past, which brings in nobody else's work.
  const isRewritten = async () =>
    began !== undefined &&
    head.name === start.branch &&
    (!from || (await findMergeBase(repository, [from, began])) === from);
  const hasMoved = from !== began && !(await isRewritten());
  const leftBehind = isLate ? [] : elsewhere.filter((commit) => made?.has(commit));
  return { from: hasMoved ? from : began, hasMoved, leftBehind };
}

/** The reflog entries of some refs, newest first for each ref. */
async function movesOf(repository: Repository, refs: string) {
  const flags = [`--max-count=${MOST_MOVES}`, '--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const log = await git(repository, ['log', '--walk-reflogs', ...flags, refs, '--']);
  // git drops the fraction of a second.
  return [...log.matchAll(/^(\w+) \S+@\{(\d+)\} (.*)$/gm)].map(([, commit = '', seconds, words = '']) => ({
    commit,
    words,
    before: (Number(seconds) + 1) * 1000,
  }));
}

/** The commits that were made in this working tree since a time. Nothing when it keeps no reflog. */
async function madeHere(repository: Repository, since: number): Promise<Set<string> | undefined> {
  const moves = await movesOf(repository, 'HEAD');
  const made = moves.filter(({ before, words }) => before >= since && !ONLY_MOVES.test(words));
  return moves.length ? new Set(made.map(({ commit }) => commit)) : undefined;
}

/** The commits that were made on a local branch since a time, in any of the repository's working trees. */
async function madeOnBranches(repository: Repository, since: number): Promise<Set<string>> {
  const made = (await movesOf(repository, '--branches')).filter(
    ({ before, words }) => before >= since && MAKES_ON_BRANCH.test(words),
  );
  return new Set(made.map(({ commit }) => commit));
}

/** What was checked out at a time, or else when the reflog begins. No commit, if the first came later. */
export async function headAt(repository: Repository, time: number): Promise<{ commit?: string }> {
  const head = await readRef(repository, 'HEAD');
  const moves = head ? await movesOf(repository, 'HEAD') : [];
  const then = moves.find(({ before }) => before < time);
  if (then) return then;
  const oldest = moves.at(-1);
  return oldest?.words.startsWith('commit (initial)') ? {} : (oldest ?? head ?? {});
}
