// Scores every arm in a folder of results, or prints the sheet from which a judge writes judgements.json.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod';
import { type Case, CaseSet, casesOf } from './cases.ts';
import { Judgement, keyOf, stagesOf } from './claims.ts';
import { type Exchange, load, Result, resultPath } from './results.ts';

const program = new Command()
  .requiredOption('--out <dir>', 'the folder that run.ts wrote')
  .addOption(new Option('--set <set>').choices(CaseSet.options).default('all'))
  .option('--sheet', 'print the findings that are not judged yet');
const { out, set, sheet } = program.parse().opts<{ out: string; set: string; sheet?: true }>();
if (!existsSync(join(out, 'arms'))) program.error(`${out} holds no results. Run run.ts first.`);

const arms = readdirSync(join(out, 'arms'));
const judgements = load(join(out, 'judgements.json'), z.record(z.string(), Judgement)) ?? {};
const resultOf = (arm: string, { id }: Case) => load(resultPath(out, arm, id), Result);

if (sheet) printSheet(casesOf(CaseSet.parse(set)));
else for (const part of ['dev', 'held-out'] as const) if (set === 'all' || set === part) printScores(part);

function printSheet(cases: Case[]): void {
  console.log(`Judge each finding against the code. Add "KEY": "MARK" to the object in ${join(out, 'judgements.json')}.
  bug            it describes the labelled bug
  other-serious  another real breach, loss of data, crash or silently wrong result that the change causes
  minor          true, but not that serious, intended, or there before the change
  false          not true of the code`);
  for (const change of cases) {
    const claims = arms
      .flatMap((arm) => resultOf(arm, change) ?? [])
      .flatMap((result) => Object.values(stagesOf(result)).flat());
    const byKey = new Map(claims.map((claim) => [keyOf(change.id, claim), claim]));
    // Keys are hashes, so sorting by them shuffles the arms.
    const open = [...byKey].filter(([key]) => !judgements[key]).sort(([a], [b]) => a.localeCompare(b));
    if (open.length === 0) continue;
    console.log(`\n## ${change.id}: ${change.repository} ${change.base}..${change.head}`);
    if (change.kind === 'clean') console.log('Label: no known bug.');
    else console.log(`Label: ${change.file}:${change.lines.join('-')}. ${change.bug} Fixed by ${change.fixedBy}.`);
    for (const [key, { file, line, title, description }] of open) {
      console.log(`\n[${key}] ${file}:${line} ${title}\n${description}`);
    }
  }
}

function printScores(part: 'dev' | 'held-out'): void {
  const cases = casesOf(part);
  const quality: Record<string, object> = {};
  const cost: Record<string, object> = {};
  for (const arm of arms) {
    const runs = cases.flatMap((change) => {
      const result = resultOf(arm, change);
      return result ? { change, stages: stagesOf(result), exchanges: result.exchanges } : [];
    });
    if (runs.length === 0) continue;
    for (const stage of ['first call', 'unchecked', 'reported'] as const) {
      if (arm === 'plain' && stage !== 'reported') continue;
      const judged = runs.map(({ change, stages }) => ({
        kind: change.kind,
        marks: stages[stage].map((claim) => judgements[keyOf(change.id, claim)]),
      }));
      quality[`${arm}: ${stage}`] = { cases: `${runs.length}/${cases.length}`, ...tally(judged) };
    }
    const exchanges = runs.flatMap((run) => run.exchanges);
    for (const step of [...new Set(exchanges.map(stepOf))].sort()) {
      cost[`${arm}: ${step}`] = spent(exchanges.filter((exchange) => stepOf(exchange) === step));
    }
    cost[`${arm}: total`] = spent(exchanges);
  }
  if (Object.keys(quality).length === 0) return;
  console.log(`\n${part} (labels and judgements are model-labelled; tokens are o200k, replayed calls included)`);
  console.table(quality);
  console.table(cost);
}

function tally(judged: { kind: Case['kind']; marks: (Judgement | undefined)[] }[]) {
  const count = (mark?: Judgement) => judged.flatMap(({ marks }) => marks).filter((given) => given === mark).length;
  const found = (group: typeof judged) =>
    `${group.filter(({ marks }) => marks.includes('bug')).length}/${group.length}`;
  const clean = judged.filter(({ kind }) => kind === 'clean');
  return {
    bugs: found(judged.filter(({ kind }) => kind !== 'clean')),
    'cross-file': found(judged.filter(({ kind }) => kind === 'cross-file')),
    'other serious': count('other-serious'),
    minor: count('minor'),
    false: count('false'),
    'clean flagged': `${clean.filter(({ marks }) => marks.length > 0).length}/${clean.length}`,
    unjudged: count(undefined),
  };
}

function stepOf({ schema, round }: Exchange): string {
  return schema === 'verdicts' ? schema : `${schema}, round ${round}`;
}

function spent(exchanges: Exchange[]) {
  const sum = (field: 'inputTokens' | 'outputTokens') => exchanges.reduce((total, call) => total + call[field], 0);
  return { calls: exchanges.length, 'input tokens': sum('inputTokens'), 'output tokens': sum('outputTokens') };
}
