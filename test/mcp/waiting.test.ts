import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { CURRENT_REVISION, httpServer, mcp } from '../support/mcp.ts';
import { FINDING, MENDED, flawedProject } from './kit.ts';

const args = { paths: ['average.js'], session_id: 'one' };
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });
const impatient = { held: true, settings: { COLDREAD_WAIT_SECONDS: '1' } };

/** Repeats a call for as long as it is pending, and gathers what was new. */
async function settle(report) {
  const findings = [];
  for (;;) {
    const result = await report('review', args);
    findings.push(...result.findings);
    if (!result.pending) return findings;
  }
}

test('answers in time, and the same call joins the work', async () => {
  const project = await flawedProject(impatient);
  const { report } = await mcp(project);
  expect(await report('review', args)).toMatchObject({
    pending: true,
    verdict: 'incomplete',
    metadata: { files: [{ path: 'average.js', status: 'unreviewed' }] },
  });
  expect((await report('review', args)).pending).toBe(true);
  project.release();
  expect(await settle(report)).toMatchObject([FINDING]);
  expect(project.finds()).toHaveLength(1);
});

test('changed content does not join the work on the old content', async () => {
  const project = await flawedProject(impatient);
  const { report } = await mcp(project);
  await report('review', args);
  await until(() => project.finds().length === 1);
  project.repo.write({ 'average.js': MENDED });
  project.release();
  expect(await settle(report)).toEqual([]);
  expect(project.finds()).toHaveLength(2);
});

test.each([
  ['stdio', mcp],
  ['HTTP from an old client', async (project) => (await httpServer(project)).connect()],
  ['HTTP', async (project) => (await httpServer(project)).connect({ revision: CURRENT_REVISION })],
])('cancelling over %s stops the model call, and reports nothing', async (_name, connect) => {
  const project = await flawedProject({ held: true });
  const { report } = await connect(project);
  const controller = new AbortController();
  report('review', args, { signal: controller.signal }).catch(() => {});
  await until(() => project.finds().length === 1);
  controller.abort();
  await once(project.finds()[0].response, 'close');
  project.release();
  expect((await report('review', args)).findings).toMatchObject([FINDING]);
});

/** Enough text for the review to move to a thread. */
async function largeProject(options) {
  const project = await flawedProject(options);
  project.repo.write({
    'notes.txt': Array.from({ length: 8000 }, (_, line) => `${'word '.repeat(11)}${line}\n`).join(''),
  });
  return { project, large: { ...args, paths: ['average.js', 'notes.txt'] } };
}

test('a large review reports progress, is joined, and shares its session with small ones', async () => {
  const { project, large } = await largeProject(impatient);
  const { report } = await mcp(project);
  const onprogress = vi.fn();
  expect((await report('review', large, { onprogress })).pending).toBe(true);
  project.release();
  expect(await settle((name) => report(name, large, { onprogress }))).toMatchObject([FINDING]);
  expect(onprogress).toHaveBeenCalled();
  expect(new Set(project.finds().map(({ user }) => user)).size).toBe(project.finds().length);
  expect(await settle(report)).toEqual([]);
});

test('cancelling a large review stops its model calls, and reports nothing', async () => {
  const { project, large } = await largeProject({ held: true });
  const { report } = await mcp(project);
  const controller = new AbortController();
  report('review', large, { signal: controller.signal }).catch(() => {});
  await until(() => project.finds().length > 0);
  controller.abort();
  await once(project.finds()[0].response, 'close');
  project.release();
  expect((await report('review', large)).findings).toMatchObject([FINDING]);
});
