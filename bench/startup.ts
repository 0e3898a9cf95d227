// Start-up and latency against an empty Node process, after a build: tsx bench/startup.ts [ROUNDS]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

const rounds = Number(process.argv[2] ?? 21);
const home = mkdtempSync(join(tmpdir(), 'coldread-bench-'));
const cwd = join(home, 'project');
const env = { PATH: process.env.PATH, HOME: home };
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], {
    cwd,
    env,
  }).toString();

mkdirSync(cwd);
git('init', '--quiet', '--initial-branch=main');
for (const factor of [2, 3]) {
  writeFileSync(join(cwd, 'price.ts'), `export function price(count: number) {\n  return count * ${factor};\n}\n`);
  writeFileSync(join(cwd, 'README.md'), `# Prices\n\nEach costs ${factor}.\n`);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'change');
}
const [codeDiff, docsDiff] = ['price.ts', 'README.md'].map((path) => git('diff', 'HEAD~1', '--', path));

async function run(args: string[], input = ''): Promise<void> {
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'ignore', 'ignore'] });
  child.stdin.end(input);
  assert.equal((await once(child, 'exit'))[0], 0);
}

async function startServer() {
  const child = spawn(process.execPath, [resolve('dist/index.js')], { cwd, env });
  const lines = createInterface({ input: child.stdout });
  let id = 0;
  const request = async (method: string, params: object): Promise<string> => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return (await once(lines, 'line'))[0];
  };
  await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  assert.match(await request('tools/list', {}), /analyze_pr_diff/);
  return { request, close: () => once(child.stdin.end() && child, 'exit') };
}

const server = await startServer();
let started = server;
const cli = resolve('dist/cli.js');
const jobs: Record<string, () => Promise<unknown>> = {
  'empty Node process': () => run(['-e', '']),
  'spawn to tools/list': async () => (started = await startServer()),
  'code diff as text, offline': () => run([cli, 'diff', '-', '--offline'], codeDiff),
  'code commit by range, offline': () => run([cli, 'diff', 'HEAD~1..HEAD', '--offline']),
  'docs diff, running server': async () => {
    const answer = await server.request('tools/call', { name: 'analyze_pr_diff', arguments: { diff: docsDiff } });
    assert.match(answer, /"verdict":"pass"/);
  },
};

// Interleaved, so that a busy moment slows every job alike.
const times = new Map(Object.keys(jobs).map((name): [string, number[]] => [name, []]));
for (let round = 0; round < rounds; round++) {
  for (const [name, job] of Object.entries(jobs)) {
    const start = performance.now();
    await job();
    times.get(name)?.push(performance.now() - start);
    if (started !== server) await started.close();
    started = server;
  }
}
await server.close();
rmSync(home, { recursive: true });

const median = (values: number[] = []) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const empty = median(times.get('empty Node process'));
for (const [name, values] of times) {
  const figures = [median(values), Math.min(...values)].map((time) => time.toFixed(1).padStart(7));
  console.log(
    `${name.padEnd(30)} median ${figures[0]} ms, best ${figures[1]} ms, ${(median(values) / empty).toFixed(2)}x`,
  );
}
