// Secret scanning beside gitleaks and secretlint: CPU time, planted secrets found, and reports on real history.
//
//   tsx bench/secrets.ts GITLEAKS SECRETLINT REPOSITORY...
//
// SECRETLINT is a folder in which `secretlint` and its recommended preset are installed. Needs a POSIX shell.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import * as z from 'zod';
import { createMasker } from '../src/secrets/masker.ts';
import { fakePassword, fakePrivateKey, fakeUrl } from '../test/support/fake-secrets.ts';
import { namedSamples, vendorSamples } from '../test/support/vendor-samples.ts';

const [gitleaks, secretlint, ...repositories] = process.argv.slice(2).map((path) => resolve(path));
if (!gitleaks || !secretlint || repositories.length === 0) throw new Error('Usage: GITLEAKS SECRETLINT REPOSITORY...');

const MB = 1_000_000;
const work = mkdtempSync(join(tmpdir(), 'coldread-bench-'));
const [scanner, report] = [join(work, 'scan.mjs'), join(work, 'report.json')];
const env = { PATH: process.env.PATH, HOME: work };
await build({
  input: fileURLToPath(new URL('support/secrets-scan.ts', import.meta.url)),
  platform: 'node',
  output: { file: scanner },
});

const preset = JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] });
const Files = z.array(z.object({ File: z.string() })).transform((found) => found.map(({ File }) => File));
const Results = z
  .array(z.object({ filePath: z.string(), messages: z.array(z.unknown()) }))
  .transform((results) => results.flatMap(({ filePath, messages }) => messages.map(() => filePath)));
/** Each writes a report, which its schema turns into one file name for each finding. */
const TOOLS = [
  { name: 'coldread', schema: Files, command: (dir: string) => [process.execPath, scanner, dir, report] },
  { name: 'gitleaks', schema: Files, command: (dir: string) => [gitleaks, 'dir', dir, '-f', 'json', '-r', report] },
  {
    name: 'secretlint',
    schema: Results,
    command: (dir: string) => [
      'node_modules/.bin/secretlint',
      `${dir}/**/*`,
      '--secretlintrcJSON',
      preset,
      '--format',
      'json',
      '--output',
      report,
    ],
  },
];

/** The whole process's CPU seconds, start-up included, and its findings. */
function run({ command, schema }: (typeof TOOLS)[number], dir: string) {
  rmSync(report, { force: true });
  const times = execFileSync('sh', ['-c', '"$@" >/dev/null 2>&1; times', 'sh', ...command(dir)], {
    cwd: secretlint,
    env,
    encoding: 'utf8',
  });
  const spent = [...times.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  const seconds = spent.reduce((sum, [, minutes, rest]) => sum + Number(minutes) * 60 + Number(rest), 0);
  return { seconds, files: schema.parse(JSON.parse(readFileSync(report, 'utf8'))) };
}

function folderOf(files: Iterable<[string, string]>): string {
  const dir = mkdtempSync(join(work, 'd'));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

/** For each path, the distinct runs of lines that were ever added to it. */
function additions(log: string): [string, string][] {
  const runs = new Map<string, Set<string>>();
  for (const part of log.split(/^diff --git /m)) {
    const [, path, hunks = ''] = /^\+{3} b\/([\w./-]+)\n([^]*)/m.exec(part) ?? [];
    if (!path) continue;
    for (const [run] of hunks.matchAll(/(?:^\+.*\n)+/gm))
      runs.set(path, (runs.get(path) ?? new Set<string>()).add(run));
  }
  // A folder of its own for each, because one name may have been a file and a folder.
  return [...runs].map(([path, texts], index) => [`${index}/${path}`, [...texts].join('\n').replace(/^\+/gm, '')]);
}

const compare = (title: string, measure: (tool: (typeof TOOLS)[number]) => string | number) =>
  console.log(`${title}: ${TOOLS.map((tool) => `${tool.name} ${measure(tool)}`).join(', ')}`);

const logs = repositories.map((cwd) =>
  execFileSync('git', ['log', '-p', '--no-merges', '--no-ext-diff', '--no-textconv'], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  }),
);
const history = logs.join('').slice(0, 20 * MB);
const historyDir = folderOf(
  Array.from({ length: 20 }, (_, part) => [`${part}.txt`, history.slice(part * MB, (part + 1) * MB)]),
);
compare(`CPU seconds on ${history.length / MB} MB of history, best of 3`, (tool) =>
  Math.min(...[1, 2, 3].map(() => run(tool, historyDir).seconds)).toFixed(2),
);

const planted: Record<string, [string, string][]> = {
  'vendor tokens': Object.values(vendorSamples(1000)).map((token) => ['client.py', `client = connect("${token}")`]),
  'named values': namedSamples(fakePassword(1000)),
  'keys and addresses': [
    ['tls.key', fakePrivateKey(1000)],
    ['account.json', JSON.stringify({ private_key: fakePrivateKey(1001) })],
    ...['postgres', 'mysql', 'mongodb+srv', 'redis', 'https'].map((scheme): [string, string] => [
      'db.py',
      `connect("${fakeUrl(fakePassword(scheme), scheme)}")`,
    ]),
  ],
};
for (const [kind, files] of Object.entries(planted)) {
  const dir = folderOf(files.map(([path, text], index) => [`${index}/${path}`, `${text}\n`]));
  compare(`Found of ${files.length} planted ${kind}`, (tool) => new Set(run(tool, dir).files).size);
}

logs.forEach((log, index) => {
  const dir = folderOf(additions(log));
  compare(`Reports on all that was added to ${repositories[index]}`, (tool) => run(tool, dir).files.length);
});

for (const [shape, text] of Object.entries({ history, 'one line': history.replaceAll('\n', ' ') })) {
  const times = [2, 20].map((size) => {
    const start = process.cpuUsage();
    createMasker().text(text.slice(0, size * MB));
    const { user, system } = process.cpuUsage(start);
    return `${size} MB in ${Math.round((user + system) / 1000)} ms`;
  });
  console.log(`Masking ${shape}: ${times.join(', ')}`);
}
rmSync(work, { recursive: true });
