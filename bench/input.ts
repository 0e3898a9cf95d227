// Times loading each kind of input, and a search, on a git repository with some history.
// Usage: tsx bench/input.ts REPOSITORY [DIFF_FILE...]
import { execFileSync } from 'node:child_process';
import { parse } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { loadSubject, type Input } from '../src/input/load.ts';
import { readDiffText } from '../src/input/read-diff.ts';
import { median } from './support/figures.ts';

const [root = '.', ...diffFiles] = process.argv.slice(2);
const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });

async function time(name: string, action: () => Promise<unknown>): Promise<void> {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const times = [];
  for (let run = 0; run < 5; run++) {
    await setTimeout(2);
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  delay.disable();
  console.log(
    `${name}: first ${times[0]?.toFixed(1)} ms, median ${median(times).toFixed(1)} ms, longest stall ${(delay.max / 1e6).toFixed(0)} ms`,
  );
}

const inputs: Record<string, Input> = {
  'last commit as text': { kind: 'diff', text: git('diff', 'HEAD~1', 'HEAD') },
  'last commit as a range': { kind: 'range', range: 'HEAD~1..HEAD' },
  'work in progress': { kind: 'work' },
  'whole tree': { kind: 'paths', paths: ['.'] },
};
for (const [name, input] of Object.entries(inputs)) await time(name, () => loadSubject(input, root));

const names = Array.from(
  { length: 300 },
  (_, index) => `${['get', 'parse', 'Route', 'on_'][index % 4]}Thing${index * 7919}`,
);
for (const input of [inputs['last commit as a range'], inputs['work in progress']]) {
  if (input)
    await time(`${input.kind}, then a search for 300 names`, async () =>
      (await loadSubject(input, root)).revision?.search(names),
    );
}

for (const file of diffFiles) {
  const text = await readDiffText(file);
  await time(`${(text.length / 1e6).toFixed(0)} MB diff, no project`, () =>
    loadSubject({ kind: 'diff', text }, parse(process.cwd()).root),
  );
}
