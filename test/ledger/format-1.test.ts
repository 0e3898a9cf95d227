import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digest } from '../../src/core/digest.ts';
import { startGitHub } from '../forge/github-server.ts';
import { cliReport } from '../support/cli.ts';
import { mcp } from '../support/mcp.ts';
import { startModel } from '../support/model-server.ts';
import { judgeBugs, project } from '../support/reviewer.ts';
import { FILES, findings } from './format-1.ts';
import { silent } from './rounds.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/format-1/${name}.json`, import.meta.url), 'utf8');
const IDS = JSON.parse(fixture('ids'));
const BIDI = 'Invisible direction control reorders this line';
const idsOf = (listed) => Object.fromEntries(listed.map(({ title, id }) => [title, id]));
const only = (...titles) => Object.fromEntries(titles.map((title) => [title, IDS[title]]));

async function restored(script) {
  const reviews = await project({ ...FILES, '.coldread.json': fixture('project') }, script);
  for (const [folder, ...name] of [['sessions', 's'], ['findings'], ['dismissals']]) {
    mkdirSync(join(reviews.env.COLDREAD_HOME, folder), { recursive: true });
    writeFileSync(
      join(reviews.env.COLDREAD_HOME, folder, `${digest(reviews.dir, ...name).slice(0, 32)}.json`),
      fixture(folder),
    );
  }
  return reviews;
}

test('a new machine gives the same ids, and honours a shared dismissal', async () => {
  const { whole, write } = await project(FILES, { findings });
  expect(idsOf((await whole()).findings)).toEqual(IDS);
  write({ '.coldread.json': fixture('project') });
  expect(idsOf((await whole()).findings)).toEqual({ ...IDS, bugShared: undefined });
});

test.each([findings, silent])('a session, its known issues and local dismissals open whole', async (answer) => {
  const { whole, write } = await restored({ findings: answer });
  const report = await whole({ sessionId: 's' });
  expect([report.findings, report.fixed, report.metadata.notes]).toEqual([[], [], []]);
  expect(idsOf(report.stillOpen)).toEqual(only('bugOpen', 'bugKotlin', BIDI));
  write({ 'a.js': FILES['a.js'].replace('bugOpen', 'mended') });
  expect(idsOf((await whole({ sessionId: 's' })).fixed)).toEqual(only('bugOpen'));
});

test.each([findings, silent])('posted comments keep their findings open, dismissed and posted once', async (answer) => {
  const github = Object.assign(await startGitHub({ 'x.txt': 'x\n' }, FILES), JSON.parse(fixture('comments')));
  const model = await startModel((request) => (request.kind === 'verdicts' ? judgeBugs(request) : answer(request)));
  github.threads.find(({ body }) => body.includes('bugLocal')).resolvedBy = 'maintainer';
  const run = () => cliReport(['pr', 'acme/shop#7', '--post'], { env: github.env(model) });

  const report = await run();
  expect(idsOf([...report.findings, ...report.stillOpen])).toEqual({ ...IDS, bugLocal: undefined });
  const told = await (
    await mcp({ env: github.env(model) })
  ).report('analyze_pr_diff', { pr: 'https://github.com/acme/shop/pull/7' });
  expect(idsOf([...told.findings, ...told.stillOpen])).toEqual({ ...IDS, bugLocal: undefined });
  github.repo.commit({ 'a.js': FILES['a.js'].replace('bugOpen', 'mended') });
  expect(idsOf((await run()).fixed)).toEqual(only('bugOpen'));
  expect([github.threads.length, github.comments.length]).toEqual([7, 1]);
});
