// Every flow finding in a repository's last commits, to be read one by one. With COUNT 0: in all of its files.
// Usage: tsx bench/flows-noise.ts REPOSITORY [COUNT] [LAST_COMMIT]
import { resolve } from 'node:path';
import { splitLines } from '../src/core/lines.ts';
import { loadSubject, type Input } from '../src/input/load.ts';
import { flowRule } from '../src/rules/flow/flow-rule.ts';
import { commitsOf } from './support/changes.ts';

const [folder, count = '300', last = 'HEAD'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx bench/flows-noise.ts REPOSITORY [COUNT] [LAST_COMMIT]');

const commits = count === '0' ? [] : await commitsOf(folder, last, Number(count));
const inputs = commits.map(({ base, head }): [string, Input] => [
  head.slice(0, 8),
  { kind: 'range', range: `${base}..${head}` },
]);
if (count === '0') inputs.push(['', { kind: 'paths', paths: ['.'] }]);

const totals = { files: 0, findings: 0, leads: 0, notes: 0 };
for (const [id, input] of inputs) {
  const subject = await loadSubject(input, resolve(folder)).catch((error: unknown) =>
    console.log(`${id} not read: ${String(error)}`),
  );
  for (const file of subject?.files ?? []) {
    const { findings, leads = [], note } = await flowRule(file);
    for (const { line, rule, description } of findings) {
      console.log(`${id} ${file.path}:${line} ${rule} ${description.split('. ')[0]}`);
      console.log(
        `    ${splitLines(file.after?.text ?? '')
          [line - 1]?.trim()
          .slice(0, 160)}`,
      );
    }
    totals.files++;
    totals.findings += findings.length;
    totals.leads += leads.length;
    if (note) totals.notes++;
  }
}
console.log(`${commits.length} commits:`, totals);
