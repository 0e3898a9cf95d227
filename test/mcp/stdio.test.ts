import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { SERVER, cli } from '../support/cli.ts';
import { flawedProject } from './kit.ts';

const line = (id, method, params) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const hello = (protocolVersion) =>
  line(1, 'initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } });
const messages = (stdout) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((message) => JSON.parse(message));

test.each(['2024-11-05', '2025-06-18'])(
  'answers a client of %s through a pipe, past a broken line',
  async (revision) => {
    const { code, stdout } = await cli(['mcp'], { input: `${hello(revision)}not JSON\r\n\n${line(2, 'tools/list')}` });
    expect(code).toBe(0);
    expect(messages(stdout)).toMatchObject([
      { result: { protocolVersion: revision } },
      { id: 2, result: { tools: [{}, {}] } },
    ]);
  },
);

test('exits when stdin closes in the middle of a review, with only protocol on stdout', async () => {
  const { cwd, env, finds } = await flawedProject({ held: true, settings: { OPENAI_LOG: 'debug' } });
  const child = spawn(process.execPath, [SERVER], { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const stdout = text(child.stdout);
  child.stdin.write(hello('2025-06-18') + line(2, 'tools/call', { name: 'review', arguments: { paths: ['.'] } }));
  await vi.waitUntil(() => finds().length === 1, { timeout: 30_000 });
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(messages(await stdout).map(({ id }) => id)).toEqual([1]);
});
