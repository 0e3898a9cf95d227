import { changedLines } from './changes.ts';
import { sum } from './figures.ts';
import { git } from './programs.ts';
import type { Change } from './reviewer.ts';

const ROUNDS = 4;
const FIRST = { leastFiles: 2, leastLines: 40, mostLines: 1000 };
const MOST_LINES_IN_A_FOLLOW_UP = 30;

const sizeOf = (lines: Map<string, string[]>) => sum([...lines.values()].map((own) => own.length));

/** The latest merged branches that are a change to several files and then three small commits: one change a round. */
export async function fixLoopsOf(repository: string, last: string, count: number): Promise<Change[][]> {
  const loops: Change[][] = [];
  for (const merge of (await git(repository, 'rev-list', '--merges', last)).split('\n').filter(Boolean)) {
    const log = await git(repository, 'rev-list', '--parents', '--reverse', `${merge}^1..${merge}^2`);
    const commits = log.split('\n').map((line) => line.split(' '));
    const base = commits[0]?.[1];
    if (!base || commits.length < ROUNDS || commits.some(({ length }) => length !== 2)) continue;
    const rounds = commits.slice(-ROUNDS).map(([head = '']) => ({ repository, base, head }));
    if (await isFixLoop(rounds)) loops.push(rounds);
    if (loops.length === count) break;
  }
  return loops;
}

async function isFixLoop([first, ...later]: Change[]): Promise<boolean> {
  const lines = first && (await changedLines(first));
  if (!lines || lines.size < FIRST.leastFiles) return false;
  if (sizeOf(lines) < FIRST.leastLines || sizeOf(lines) > FIRST.mostLines) return false;
  const edits = await Promise.all(later.map((round) => changedLines({ ...round, base: `${round.head}^` })));
  // A follow-up returns to a file of the change. Unrelated commits on a release branch are none.
  return edits.every(
    (edit) => sizeOf(edit) <= MOST_LINES_IN_A_FOLLOW_UP && [...edit.keys()].some((path) => lines.has(path)),
  );
}
