// Tokens and new findings in each round of a fix loop, beside the peers and a plain loop that sends everything again.
// Usage: tsx bench/rounds.ts REPOSITORY... --out FOLDER [--count N] [--ocr PROGRAM] [--pr-agent PROGRAM]
// The loops are merged branches, reviewed whole at each of their last four commits. Squashed histories have none.
// The models are scripted: this measures the mechanism, not the quality of a review.
import { basename, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { CHALLENGE_PROMPT, RECHECK_PROMPT } from '../src/analysis/prompts.ts';
import { Report } from '../src/report.ts';
import { plainArm } from './quality/arms.ts';
import { save } from './quality/results.ts';
import { fixLoopsOf } from './support/branches.ts';
import { changedLines } from './support/changes.ts';
import { type Call, inputTokens, withEndpoint } from './support/endpoint.ts';
import { fickleModel } from './support/fickle-model.ts';
import { printTable, ratio, sum, whole } from './support/figures.ts';
import { firstReview, measure } from './support/measure.ts';
import { besidePeers, type Options, peersOf } from './support/options.ts';
import { printFixedParts } from './support/prefix.ts';
import { git, inEmptyFolder } from './support/programs.ts';
import { type Change, coldread } from './support/reviewer.ts';

interface Round {
  calls: Call[];
  /** What the user is told for the first time, as far as the tool knows. */
  reported: { file: string; line: number }[];
}

const program = besidePeers()
  .argument('<repository...>')
  .option('--count <n>', 'loops from each repository', Number, 3)
  .parse();
const options = program.opts<Options & { count: number }>();
const peers = Object.values(peersOf(options)).filter((peer) => peer !== undefined);
const tokensOf = (calls: Call[]) => sum(calls.map(inputTokens));

const found = await Promise.all(program.args.map((path) => fixLoopsOf(resolve(path), options.count)));
if (!found.flat().length) program.error('No merged branch ends in three small commits. Try another repository.');

const loops = await pLimit(options.parallel).map(found.flat(), async (rounds) => {
  const name = rounds.slice(-1).map(({ repository, head }) => `${basename(repository)}-${head.slice(0, 8)}`);
  const loop = {
    name: name.join(),
    silent: await inSession(rounds, false),
    fickle: await inSession(rounds, true),
    plain: await inTurn(rounds, plainRound),
    peers: await inTurn(peers, (peer) => inTurn(rounds, (change) => firstReview(peer, change, options.out, true))),
  };
  save(join(options.out, 'loops', `${loop.name}.json`), { silent: loop.silent, fickle: loop.fickle });
  return loop;
});

printTable(
  'Input tokens of four rounds, against an endpoint that finds nothing',
  [...loops.map((loop) => silentRow(loop.name, [loop])), silentRow('pooled', loops)].flat(),
);

printTable(
  `Against a model that rewords and finds other things each time, pooled over ${loops.length} loops`,
  [[0], [1], [2], [3], [0, 1, 2, 3]].map((indexes) => {
    const of = (arm: 'fickle' | 'plain') => loops.flatMap((loop) => loop[arm].filter((_, at) => indexes.includes(at)));
    const [ours, plain] = [of('fickle'), of('plain')];
    const calls = ours.flatMap((round) => round.calls);
    const spentOn = (start: string) => tokensOf(calls.filter(({ messages }) => messages[0]?.startsWith(start)));
    const news = (rounds: typeof ours) =>
      `${sum(rounds.map(({ reported }) => reported.length))} (${sum(rounds.map(({ untouched }) => untouched))})`;
    return {
      Round: indexes.map((index) => index + 1).join('+'),
      'coldread tokens': tokensOf(calls),
      'of which challenge': spentOn(CHALLENGE_PROMPT),
      recheck: spentOn(RECHECK_PROMPT),
      'new (on untouched lines)': news(ours),
      'plain tokens': tokensOf(plain.flatMap((round) => round.calls)),
      'listed (on untouched lines)': news(plain),
    };
  }),
);

printFixedParts(loops.flatMap(({ silent, fickle }) => [...silent, ...fickle].flatMap(({ calls }) => calls)));

function silentRow(name: string, some: typeof loops) {
  const rounds = [0, 1, 2, 3].map((at) => tokensOf(some.flatMap(({ silent }) => silent[at]?.calls ?? [])));
  const columns = peers.map(({ name: peer }, at) => {
    const reviews = some.flatMap((loop) => loop.peers[at] ?? []);
    const theirs = sum(reviews.map(({ tokens }) => tokens));
    const failed = reviews.some(({ problems }) => problems.length) ? ', with errors' : '';
    return [`${peer} (ratio)`, `${whole(theirs)} (${ratio(sum(rounds), theirs)})${failed}`] as const;
  });
  return {
    Branch: name,
    coldread: `${rounds.map(whole).join(' + ')} = ${whole(sum(rounds))}`,
    ...Object.fromEntries(columns),
  };
}

function inSession(rounds: Change[], fickle: boolean) {
  const reviewer = coldread(options.cli, '--session', 'loop');
  return inEmptyFolder((home) =>
    inTurn(rounds, async (change, index) => {
      const { calls, stdout, problems } = await measure(
        reviewer,
        change,
        home,
        fickle ? fickleModel(index) : undefined,
      );
      for (const problem of problems) console.error(`${change.head.slice(0, 8)}: ${problem}`);
      return judged({ calls, reported: Report.parse(JSON.parse(stdout)).findings }, change, index);
    }),
  );
}

async function plainRound(change: Change, index: number) {
  const trial = { clone: change.repository, range: `${change.base}..${change.head}`, model: 'bench' };
  const { result, calls } = await withEndpoint(fickleModel(index), (url) => plainArm({ ...trial, url }));
  return judged({ calls, reported: result.findings }, change, index);
}

/** Counts a later round's findings on lines that its commit did not write. */
async function judged(round: Round, change: Change, index: number) {
  const edit = await changedLines({ ...change, base: `${change.head}^` });
  const untouched = await inTurn(index ? round.reported : [], async ({ file, line }) => {
    const text = (await git(change.repository, 'show', `${change.head}:${file}`)).split('\n')[line - 1] ?? '';
    return edit.get(file)?.includes(text.trim()) ? 0 : 1;
  });
  return { ...round, untouched: sum(untouched) };
}

function inTurn<T, R>(items: T[], each: (item: T, index: number) => Promise<R>): Promise<R[]> {
  return pLimit(1).map(items, each);
}
