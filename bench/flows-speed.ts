// CPU time and memory of the flow rules on 100,000 lines of real code and on ten times that, beside Semgrep.
// Usage: tsx bench/flows-speed.ts FOLDER... [--semgrep PROGRAM --rules FOLDER]
// Files are taken from each folder in turn. Semgrep's time is read from /proc, so it needs Linux.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';
import { splitLines } from '../src/core/lines.ts';
import { compareVersions } from '../src/input/compare.ts';
import { flowRule } from '../src/rules/flow/flow-rule.ts';
import { runSemgrep } from './support/semgrep.ts';

const LINES = 100_000;
const { values: options, positionals: folders } = parseArgs({
  options: { semgrep: { type: 'string' }, rules: { type: 'string' } },
  allowPositionals: true,
});

// Both tools would skip tests and bundles, each by rules of its own, so the tree has none and its names are plain.
const ignore = ['**/*{test,spec,.min.,.d.ts}*', '**/{test,tests,node_modules,vendor,public,static}/**'];
const lists = folders.map((cwd) => globSync('**/*.{js,ts,py,go}', { cwd, ignore, absolute: true }).sort());
const inTurn = lists.flatMap((list) => list.map((path, turn) => ({ path, turn }))).sort((a, b) => a.turn - b.turn);

const tree = mkdtempSync(join(tmpdir(), 'coldread-speed-'));
const names: string[] = [];
let lines = 0;
for (const { path } of inTurn) {
  if (lines >= LINES) break;
  const text = readFileSync(path, 'utf8');
  const name = `file${names.length}${extname(path)}`;
  writeFileSync(join(tree, name), text);
  names.push(name);
  lines += splitLines(text).length;
}

async function measure(times: number) {
  const start = process.cpuUsage();
  for (const path of Array.from({ length: times }, () => names).flat()) {
    await flowRule(await compareVersions({ path, change: 'whole' }, { after: readFileSync(join(tree, path)) }));
  }
  const { user, system } = process.cpuUsage(start);
  const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  return { tool: 'coldread', lines: lines * times, cpuSeconds: (user + system) / 1e6, peakMegabytes };
}

/** The CPU time of this process's finished children, which Linux counts in hundredths of a second. */
function childSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

const rows: object[] = [await measure(1), await measure(10)];
if (options.semgrep && options.rules) {
  const start = childSeconds();
  runSemgrep(options.semgrep, options.rules, ['javascript', 'typescript', 'python', 'go'], tree);
  rows.push({ tool: 'Semgrep', lines, cpuSeconds: childSeconds() - start });
}
rmSync(tree, { recursive: true });
console.log(`${names.length} files`);
console.table(rows);
