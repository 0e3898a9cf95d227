// The commands around a review, on a change in which a scripted model finds one bug, with a fix, in each function:
// tsx bench/commands.ts [--files 5] [--bugs 2] [--scale 10] [--rounds 5]
// The project has 300 more files. --scale multiplies them and the changed files.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { FORMAT_NAMES } from '../src/adapters/formats/format.ts';
import { withEndpoint } from './support/endpoint.ts';
import { confirmingModel } from './support/fickle-model.ts';
import { median, printTable } from './support/figures.ts';
import { git, inEmptyFolder, timed } from './support/programs.ts';
import { BUILT_CLI } from './support/reviewer.ts';
import { commitAll } from './support/workloads.ts';

const { files, bugs, scale, rounds } = new Command()
  .option('--files <n>', 'changed files', Number, 5)
  .option('--bugs <n>', 'in each changed file', Number, 2)
  .option('--scale <n>', 'multiplies the files', Number, 1)
  .option('--rounds <n>', 'the median is taken over these', Number, 5)
  .parse()
  .opts<{ files: number; bugs: number; scale: number; rounds: number }>();

const model = confirmingModel((added) =>
  added
    .filter(({ quote }) => quote.includes(' + '))
    .map((place) => ({ ...place, title: `${place.quote} adds`, fix: place.quote.replace('+', '*') })),
);

const source = (file: number, operator: string) =>
  Array.from(
    { length: bugs },
    (_, bug) =>
      `export function total${file}_${bug}(price, quantity) {\n  return price ${operator} quantity * ${file}.${bug};\n}\n`,
  ).join('\n');

const times = new Map<string, { wallMs: number; cpuMs: number }[]>();

async function runRound(folder: string, url: string): Promise<void> {
  const cwd = join(folder, 'project');
  const write = (count: number, operator: string) => {
    for (let file = 0; file < count; file++) writeFileSync(join(cwd, `total${file}.js`), source(file, operator));
  };
  /** `script` is a shell's, and its output must match. Each `home` has its own stored answers. */
  async function run(job: string, home: string, script: string, expected = /^/): Promise<void> {
    const env = { HOME: join(folder, home), COLDREAD_BASE_URL: url, COLDREAD_MODEL: 'bench' };
    const command = ['sh', '-c', `coldread() { "$0" "$CLI" "$@"; }; { ${script}; } </dev/null 2>&1`, process.execPath];
    const { stdout, wallMs, cpuMs } = await timed({ command, cwd, env: { ...env, CLI: BUILT_CLI } });
    assert.match(stdout, expected);
    times.set(job, [...(times.get(job) ?? []), { wallMs, cpuMs }]);
  }
  const hook = (name: string) => `echo '{"hook_event_name":"${name}","session_id":"a"}' | coldread hook codex`;
  const found = new RegExp(`fail · ${(files * scale * bugs).toLocaleString('en-US')} findings`);

  mkdirSync(cwd);
  await git(cwd, 'init', '--quiet', '--initial-branch=main');
  write((files + 300) * scale, '*');
  await commitAll(cwd);
  await run('empty Node process', 'cli', '"$0" -e ""');
  await run('init git-hook', 'git', 'coldread init git-hook', /Added/);
  await run("the gate, at a session's start", 'gate', hook('SessionStart'), /^\{\}/);
  write(files * scale, '+');
  await run('the gate, with the change', 'gate', hook('Stop'), /"block"/);
  await run('the gate, with it again', 'gate', hook('Stop'), /still open/);
  await run('--only one file', 'only', 'coldread --only total0.js', /fail · .* 1 file/);
  await git(cwd, 'add', '--all');
  await run('git hook', 'git', '.git/hooks/pre-commit', found);
  await run('review', 'cli', 'coldread', found);
  for (const format of FORMAT_NAMES) await run(`last, as ${format}`, 'cli', `coldread last --format ${format}`, /adds/);
  await run('dismiss --all --share', 'git', 'coldread dismiss --all --share --reason Known', /Dismissed/);
  await run('dismiss --list', 'git', 'coldread dismiss --list', /Known/);
  await run('fix', 'cli', 'coldread fix', /Applied (\d+) of \1\./);
}

await withEndpoint(model, async (url) => {
  for (let round = 0; round < rounds; round++) await inEmptyFolder((folder) => runRound(folder, url));
});
printTable(
  `Medians of ${rounds} rounds, with ${files * scale * bugs} findings in ${files * scale} files`,
  [...times].map(([job, all]) => ({
    job,
    'wall ms': median(all.map(({ wallMs }) => wallMs)),
    'CPU ms': median(all.map(({ cpuMs }) => cpuMs)),
  })),
);
