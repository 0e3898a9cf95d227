// One server under load, on repositories that it builds from the code in your folders:
// tsx bench/load.ts FOLDER... [--calls 1000] [--files 10000] [--transport stdio|http] [--keep DIR]
// First many calls, 16 at a time, each with a finding of its own. Then pings, small calls and a cancellation
// during the review of a large tree.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { withEndpoint } from './support/endpoint.ts';
import { median, printTable } from './support/figures.ts';
import { inEmptyFolder } from './support/programs.ts';
import { BUILT_CLI, SILENCE } from './support/reviewer.ts';
import { PROBE, type Server, type Start, startServer } from './support/servers.ts';
import { buildWorkload } from './support/workloads.ts';

const AT_ONCE = 16;
const BATCHES = 5;

const command = new Command()
  .argument('<folders...>', 'checkouts of real code')
  .option('--calls <n>', 'how many small calls', Number, 1000)
  .option('--files <n>', 'the size of the large tree', Number, 10_000)
  .addOption(new Option('--transport <name>').choices(['stdio', 'http']).default('stdio'))
  .option('--keep <dir>', 'keeps the repository there, and reuses it')
  .option('--cli <path>', 'the built command line', BUILT_CLI)
  .parse();
const { calls, files, transport, keep, cli } = command.opts<{
  calls: number;
  files: number;
  transport: Start['transport'];
  keep?: string;
  cli: string;
}>();

let lastNumber = 0;

/** A change that no earlier call has made. Its answer must be its own, and complete. */
async function smallCall(server: Server): Promise<void> {
  const path = `route-${++lastNumber}.js`;
  const line = `app.get('/${lastNumber}', (req, res) => res.json(eval(req.query.code${lastNumber})));`;
  const diff = `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;
  const session_id = lastNumber % 2 ? `session-${lastNumber}` : undefined;
  const { findings, metadata } = await server.call('analyze_pr_diff', { diff, session_id });
  assert.deepEqual([findings.map(({ file }) => file), metadata.files], [[path], [{ path, status: 'reviewed' }]]);
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function manyCalls(server: Server): Promise<void> {
  const rows = [];
  for (let batch = 1; batch <= BATCHES; batch++) {
    const before = await server.usage();
    const ms = await time(() => pLimit(AT_ONCE).map(Array.from({ length: calls / BATCHES }), () => smallCall(server)));
    const { cpuMs, liveMb, residentMb } = await server.usage();
    rows.push({
      calls: lastNumber,
      'wall ms': ms,
      'CPU ms': cpuMs - before.cpuMs,
      'live MB': liveMb.toFixed(1),
      'resident MB': residentMb,
    });
  }
  printTable(`${AT_ONCE} calls at a time; every answer was checked`, rows);
}

async function duringLargeReview(server: Server): Promise<void> {
  const large = { running: true };
  const keepTiming = async (request: string, pauseMs: number, work: () => Promise<unknown>) => {
    const times = [];
    for (; large.running; await sleep(pauseMs)) times.push(await time(work));
    return { request, count: times.length, 'median ms': median(times), 'worst ms': Math.max(...times) };
  };
  const [ms, ...rows] = await Promise.all([
    time(() => server.call('review', { paths: ['.'] })).finally(() => (large.running = false)),
    keepTiming('ping', 20, () => server.request('ping')),
    keepTiming('small call', 500, () => smallCall(server)),
  ]);
  const { peakMb, liveMb } = await server.usage();
  printTable(
    `During a review of ${files} files (${Math.round(ms)} ms, peak ${Math.round(peakMb)} MB, ${Math.round(liveMb)} MB live afterwards)`,
    rows,
  );

  // A cancelled call gets no answer, so the CPU time tells whether its work has stopped.
  server.call('review', { paths: ['.'], fresh: true }, AbortSignal.timeout(Math.round(ms / 10))).catch(() => {});
  await sleep(ms / 10);
  const cancelled = await server.usage();
  await sleep(2000);
  console.log(
    `\nCPU time in the 2 s after a cancellation: ${Math.round((await server.usage()).cpuMs - cancelled.cpuMs)} ms`,
  );
}

await inEmptyFolder((scratch) =>
  withEndpoint(SILENCE, async (url) => {
    const cwd = resolve(keep ?? scratch, `tree-of-${files}`);
    await buildWorkload(
      cwd,
      command.args.map((folder) => resolve(folder)),
      { files },
    );
    const home = resolve(scratch, 'home');
    const env = { HOME: home, COLDREAD_HOME: home, COLDREAD_BASE_URL: url, COLDREAD_MODEL: 'bench' };
    const server = await startServer({ transport, program: ['--expose-gc', ...PROBE, resolve(cli)], cwd, env });
    try {
      await manyCalls(server);
      await duringLargeReview(server);
    } finally {
      await server.close();
    }
  }),
);
