import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Annotation, StateGraph } from '@langchain/langgraph';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { loadSettings } from '../../src/config/settings.ts';
import { flushTraces, traced } from '../../src/model/tracing.ts';
import { cliReport } from '../support/cli.ts';
import { listen } from '../support/loopback.ts';
import { startModel } from '../support/model-server.ts';
import { cleanEnv, scratch, writeFiles } from '../support/workspace.ts';
import { code, connect } from './support.ts';

const mask = (words) => words.replaceAll('hunter2', '***');

afterEach(() => void vi.unstubAllEnvs());

async function startLangSmith(status = 202) {
  const uploads = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      uploads.push({ url: request.url, headers: request.headers, body });
      response.writeHead(status).end('{}');
    });
  });
  const env = { LANGSMITH_ENDPOINT: await listen(server), LANGSMITH_API_KEY: 'ls' };
  return { env, uploads, runs: () => uploads.flatMap(({ body }) => JSON.parse(body).post) };
}

/** Runs a graph of two stages, with LangSmith's variables in the real environment, where LangChain sees them too. */
async function trace(env, { status = 202, crash = false } = {}) {
  const { uploads, runs, env: account } = await startLangSmith(status);
  for (const [name, value] of Object.entries({ ...account, ...env })) vi.stubEnv(name, value);

  const answer = { findings: [{ line: 1, title: 'private answer hunter2' }] };
  const { ask } = await connect(() => answer, { mask, env: { COLDREAD_MODEL: 'gpt-5.4-mini' } });
  const graph = new StateGraph(Annotation.Root({ held: Annotation() }))
    .addNode('find', async () => ({ held: [await ask('private code hunter2'), 'in state'] }))
    .addNode('reconcile', () => (crash ? Promise.reject(new Error('private error hunter2')) : {}))
    .addEdge('__start__', 'find')
    .addConditionalEdges('find', () => 'reconcile')
    .compile();
  const settings = loadSettings();
  const result = await traced(settings, mask, (config) => graph.invoke({ held: 'in state' }, config)).catch(String);
  await flushTraces();
  expect(loadSettings()).toEqual(settings);
  return { result, uploads, runs: runs(), sent: JSON.stringify(uploads) };
}

test.each([{}, { LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'true' }])('is off with %o', async (env) => {
  expect((await trace(env)).uploads).toEqual([]);
});

test('shows stages and calls with latency, tokens and cost, and no content', async () => {
  const { uploads, runs, sent } = await trace({ LANGSMITH_TRACING: 'true', LANGSMITH_PROJECT: 'p' }, { crash: true });
  expect(uploads).toMatchObject([{ url: '/runs/batch', headers: { 'x-api-key': 'ls' } }]);
  const [root, stage, call] = runs;
  expect(runs).toMatchObject([
    { name: 'review', run_type: 'chain', session_name: 'p', error: expect.any(String) },
    { name: 'find', run_type: 'chain', parent_run_id: root.id },
    { name: 'find', run_type: 'llm', parent_run_id: stage.id, trace_id: root.id },
    { name: 'reconcile', parent_run_id: root.id, error: expect.any(String) },
  ]);
  expect(call.dotted_order).toMatch(new RegExp(`^${stage.dotted_order}\\.\\d{8}T\\d{12}Z${call.id}$`));
  expect(Date.parse(call.end_time)).toBeGreaterThan(Date.parse(call.start_time));
  expect(call.outputs.usage_metadata.total_tokens).toBeGreaterThan(0);
  expect(call.outputs.usage_metadata.total_cost).toBeGreaterThan(0);
  expect(sent).not.toMatch(/private|in state|You review/);
});

test('content is uploaded on request, masked, and the state never', async () => {
  const { sent } = await trace({ LANGCHAIN_TRACING_V2: 'true', COLDREAD_TRACE_CONTENT: 'true' }, { crash: true });
  for (const kind of ['code', 'answer', 'error']) expect(sent).toContain(`private ${kind} ***`);
  expect(sent).not.toMatch(/hunter2|in state/);
});

test("LangSmith's own switches still hide content", async () => {
  const hidden = { LANGSMITH_HIDE_INPUTS: 'true', LANGSMITH_HIDE_OUTPUTS: 'true' };
  const { sent, runs } = await trace({ LANGSMITH_TRACING: 'true', COLDREAD_TRACE_CONTENT: 'true', ...hidden });
  expect(runs).toHaveLength(4);
  expect(sent).not.toContain('private');
});

test('a failed upload is a warning, and LangChain prints nothing', async () => {
  const [warn, log] = ['error', 'log'].map((method) => vi.spyOn(console, method).mockImplementation(() => {}));
  onTestFinished(() => void vi.restoreAllMocks());
  const { result } = await trace({ LANGSMITH_TRACING: 'true', LANGCHAIN_VERBOSE: 'true' }, { status: 403 });
  expect(result).toHaveProperty('held');
  expect(warn.mock.calls).toEqual([[expect.stringContaining('HTTP 403')]]);
  expect(log).not.toHaveBeenCalled();
});

test('the command line uploads before it exits, with each call under its stage', async () => {
  const { env, uploads, runs } = await startLangSmith();
  const files = ['a', 'b', 'c'].map((name) => [`private-${name}.txt`, `${name}\n${code(1000)}`]);
  const { metadata } = await cliReport(['review', '.'], {
    cwd: writeFiles(scratch(), Object.fromEntries(files)),
    env: { ...cleanEnv(await startModel()), ...env, LANGSMITH_TRACING: 'true', COLDREAD_CONCURRENCY: '2' },
  });
  const calls = runs().filter((run) => run.run_type === 'llm');
  const stages = runs().filter((run) => run.name === 'ai_analyze');
  expect(calls.length).toBeGreaterThan(2);
  expect(calls).toHaveLength(metadata.usage.calls);
  expect(new Set(calls.map((call) => call.parent_run_id))).toEqual(new Set(stages.map((stage) => stage.id)));
  expect(JSON.stringify(uploads)).not.toMatch(/private|compute/);
});
