import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { CLI } from '../support/cli.ts';
import { startModel } from '../support/model-server.ts';
import { cleanEnv, scratch, writeFiles } from '../support/workspace.ts';
import { changed } from './project.ts';

const onLinux = test.runIf(process.platform === 'linux');
const start = (args, options) => spawn(process.execPath, [CLI, ...args], { env: cleanEnv(), ...options });
const exitOf = async (child) => (await once(child, 'exit'))[0];
const LARGE = ['review', '.', '--format', 'json'];
const manyFiles = () =>
  writeFiles(
    scratch(),
    Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`${'long'.repeat(40)}${n}.txt`, `${n}\n`])),
  );

test('a large report reaches a slow reader whole', async () => {
  const child = start(LARGE, { cwd: manyFiles() });
  const exit = exitOf(child);
  await once(child.stdout, 'readable');
  await delay(300);
  expect(JSON.parse(await text(child.stdout)).metadata.files).toHaveLength(1200);
  expect(await exit).toBe(3);
});

test('closed pipes leave the exit code to the verdict', async () => {
  const child = start([], { cwd: changed().dir });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await exitOf(child)).toBe(3);
});

onLinux('a full disk is an error, not a verdict', async () => {
  const child = start(['--offline'], { cwd: changed().dir, stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] });
  expect(await Promise.all([exitOf(child), text(child.stderr)])).toEqual([2, expect.stringContaining('Cannot print')]);
});

test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s ends a review that waits for the model, with no report', async (signal, code) => {
  const model = await startModel(() => new Promise(() => {}));
  const child = start([], { cwd: changed().dir, env: cleanEnv(model) });
  await vi.waitUntil(() => model.requests.length, { timeout: 30_000 });
  child.kill(signal);
  expect(await Promise.all([exitOf(child), text(child.stdout), text(child.stderr)])).toEqual([
    code,
    '',
    expect.stringContaining('interrupted'),
  ]);
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux' && !spawnSync('script', ['--version']).error)(
  'colour on a terminal, unless NO_COLOR',
  () => {
    const onTerminal = (env) =>
      execFileSync('script', ['-qec', '"$NODE" "$CLI" --offline', '/dev/null'], {
        cwd: changed().dir,
        env: { ...cleanEnv(), NODE: process.execPath, CLI, TERM: 'xterm-256color', ...env },
        encoding: 'utf8',
      });
    expect(onTerminal({})).toContain('\x1b[1;33mincomplete');
    expect(onTerminal({ NO_COLOR: '1' })).toContain('\nincomplete');
  },
);
