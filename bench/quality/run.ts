// Runs one arm over the cases, against COLDREAD_BASE_URL with COLDREAD_MODEL and COLDREAD_API_KEY.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { coldreadArm, plainArm } from './arms.ts';
import { type Case, CaseSet, casesOf } from './cases.ts';
import { startProxy } from './proxy.ts';
import { resultPath, save } from './results.ts';

interface Options {
  repos: string;
  out: string;
  arm: string;
  set: string;
  only?: string;
  parallel: number;
  cli: string;
  challengeUrl?: string;
  withoutContext?: boolean;
}

const program: Command = new Command()
  .requiredOption('--repos <dir>', 'holds a clone of each repository, as owner/name')
  .requiredOption('--out <dir>', 'where results and answers are kept; finished cases are skipped')
  .requiredOption('--arm <name>', '"plain" for the baseline; any other name runs coldread')
  .addOption(new Option('--set <set>').choices(CaseSet.options).default('dev'))
  .option('--only <ids>', 'only these cases of the set, separated by commas')
  .option('--parallel <n>', 'cases at a time', Number, Infinity)
  .option('--cli <path>', 'the built command line', fileURLToPath(new URL('../../dist/cli.js', import.meta.url)))
  .option('--without-context', 'leave definitions and callers out of first calls')
  .option('--challenge-url <url>', 'a second endpoint, for the challenge calls');
const options = program.parse().opts<Options>();
const { COLDREAD_BASE_URL: url = '', COLDREAD_MODEL: model = '', COLDREAD_API_KEY: apiKey } = process.env;
if (!url || !model) program.error('Set COLDREAD_BASE_URL and COLDREAD_MODEL.');

const inSet = casesOf(CaseSet.parse(options.set));
const chosen = options.only?.split(',').map((id) => {
  return inSet.find((change) => change.id === id) ?? program.error(`The ${options.set} set has no case ${id}.`);
});
const waiting = (chosen ?? inSet).filter(({ id }) => !existsSync(resultPath(options.out, options.arm, id)));
const missing = waiting.find(({ repository }) => !existsSync(join(options.repos, repository)));
if (missing) program.error(`Clone ${missing.repository} into ${join(options.repos, missing.repository)} first.`);

// Starting a review is heavy and waiting for its answers is not, so only the starts are spread out.
const starts = pLimit(1);
await pLimit(options.parallel).map(waiting, async (change) => {
  await starts(() => sleep(options.arm === 'plain' ? 50 : 1000));
  await runCase(change);
});

async function runCase({ id, repository, base, head }: Case): Promise<void> {
  const { repos, out, arm, cli, challengeUrl, withoutContext } = options;
  const proxy = await startProxy({ url, challengeUrl, apiKey, withoutContext, store: join(out, 'answers') });
  const trial = { clone: join(repos, repository), range: `${base}..${head}`, model, url: proxy.url };
  try {
    const outcome = arm === 'plain' ? await plainArm(trial) : await coldreadArm(trial, resolve(cli));
    save(resultPath(out, arm, id), { ...outcome, exchanges: proxy.exchanges });
    const replayed = proxy.exchanges.filter((exchange) => exchange.replayed).length;
    console.log(`${id}: ${outcome.findings.length} found, ${proxy.exchanges.length} call(s), ${replayed} replayed`);
  } catch (error) {
    console.error(`${id} failed, and a rerun will try it again. ${String(error)}`);
    process.exitCode = 1;
  } finally {
    proxy.close();
  }
}
