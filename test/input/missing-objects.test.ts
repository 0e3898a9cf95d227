import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliReport } from '../support/cli.ts';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { js, project } from '../support/reviewer.ts';
import { cloneOf } from './support.ts';

const FILES = { 'lib/deep/a.js': js('a', 'one();'), 'lib/b.js': js('b', 'one();'), 'src/c.js': js('c', 'one();') };
const EDIT = { 'src/c.js': js('c', 'two();') };

async function damaged(files = {}) {
  const repo = await project({ ...FILES, ...files });
  const lose = (...names) => {
    for (const id of names.map((name) => repo.git('rev-parse', name).trim()))
      rmSync(join(repo.dir, '.git/objects', id.slice(0, 2), id.slice(2)), { force: true });
  };
  async function review(args, options = {}) {
    const report = await cliReport(args, { cwd: repo.dir, env: repo.env, ...options });
    return { ...report, files: Object.fromEntries(report.metadata.files.map(({ path, status }) => [path, status])) };
  }
  return { ...repo, lose, review };
}

test('an unchanged folder that is missing is told, and may load any page', async () => {
  const { commit, lose, review } = await damaged({ 'docs/guide.md': 'One word.\n' });
  commit({ ...EDIT, 'docs/guide.md': 'Another word.\n' });
  lose('HEAD:lib/deep');
  const { code, files, metadata } = await review(['HEAD^!', '--focus', 'security']);
  expect({ code, files }).toEqual({ code: 0, files: { 'docs/guide.md': 'reviewed', 'src/c.js': 'reviewed' } });
  expect(metadata.notes.join()).toContain('lacks the content of some unchanged files');
});

test.each([
  ['the base', ['HEAD^!'], ['HEAD^:lib/deep']],
  ['the last commit', ['HEAD^!'], ['HEAD:lib/deep']],
  ['the base of work in progress', ['--base', 'HEAD^'], ['HEAD^:lib/deep']],
])('a changed folder that is missing from %s marks its files, and the rest is reviewed', async (_, args, lost) => {
  const { commit, lose, review } = await damaged();
  commit({ ...EDIT, 'lib/deep/a.js': js('a', 'two();'), 'lib/b.js': null, 'new.js': js('d', 'one();') });
  lose(...lost);
  expect(await review(args)).toMatchObject({
    code: 3,
    files: {
      'lib/deep/': 'unreviewed',
      'lib/deep/a.js': 'unreviewed',
      'lib/b.js': 'reviewed',
      'new.js': 'reviewed',
      'src/c.js': 'reviewed',
    },
  });
});

test.each([[[]], [['--staged']]])('uncommitted work in a missing folder does not pass: %j', async (args) => {
  const { write, git, lose, review } = await damaged({ 'same.js': js('same', 'one();') });
  write({ ...EDIT, 'lib/b.js': null });
  git('add', '--all');
  lose('HEAD:lib');
  const { code, files } = await review(args);
  expect({ code, ...files }).toMatchObject({ code: 3, 'lib/': 'unreviewed', 'src/c.js': 'reviewed' });
  expect(Object.keys(files)).not.toContain('same.js');
});

test('narrowing to a file in a folder that both sides lack does not pass', async () => {
  const { commit, lose, review } = await damaged();
  commit({ 'lib/b.js': js('b', 'two();') });
  lose('HEAD:lib', 'HEAD^:lib');
  expect((await review(['HEAD^!', '--only', 'lib/b.js'])).files['lib/']).toBe('unreviewed');
});

test('diff text does not pass without the guidelines that a missing folder may hold', async () => {
  const { write, git, lose, review } = await damaged();
  write({ ...EDIT, 'lib/b.js': js('b', 'two();') });
  const [inside, outside] = [git('diff', 'lib'), git('diff', 'src')];
  lose('HEAD:lib');
  expect((await review(['-'], { input: outside })).code).toBe(0);
  expect((await review(['-'], { input: inside })).files['(missing guidelines)']).toBe('unreviewed');
});

test('a commit in between that cannot be listed is named, and the others are searched', async () => {
  const { commit, lose, review } = await damaged();
  commit({ 'src/c.js': js('c', `login('${fakeGithubToken()}');`) });
  commit({ 'lib/b.js': js('b', 'two();') });
  commit({ ...EDIT, 'lib/b.js': js('b', 'three();') });
  lose('HEAD^:lib');
  const { files, findings } = await review(['HEAD~3..HEAD']);
  expect(files).toMatchObject({ '(commits in between)': 'unreviewed', 'lib/b.js': 'reviewed' });
  expect(findings).toMatchObject([{ file: '(earlier version 1)/src/c.js' }]);
});

test('a version in between that is missing does not pass', async () => {
  const { commit, lose, review } = await damaged();
  commit({ 'src/c.js': js('c', 'other();') });
  commit(EDIT);
  lose('HEAD^:src/c.js');
  expect((await review(['HEAD~2..HEAD'])).files['(commits in between)']).toBe('unreviewed');
});

test.each(['lib', 'lib/b.js'])('a finding is not fixed because %s goes missing', async (path) => {
  const { commit, write, lose, review } = await damaged();
  const flawed = { 'lib/b.js': js('b', 'bug();') };
  commit(flawed);
  expect((await review(['HEAD^!', '--session', 's'])).findings).toHaveLength(1);
  commit(EDIT);
  write(flawed);
  lose(`HEAD:${path}`);
  expect((await review(['HEAD^!', '--session', 's'])).fixed).toEqual([]);
});

test('a treeless clone that has fetched both ends of a range reviews it', async () => {
  const origin = await damaged();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.commit({ 'src/c.js': js('c', 'other();') });
  origin.commit(EDIT);
  const { dir, git } = cloneOf(origin, '--filter=tree:0');
  git('diff', 'HEAD~2..HEAD');
  const { files } = await origin.review(['HEAD~2..HEAD'], { cwd: dir });
  expect(files).toEqual({ '(commits in between)': 'unreviewed', 'src/c.js': 'reviewed' });
  git('log', '-p', 'HEAD~2..HEAD');
  expect((await origin.review(['HEAD~2..HEAD'], { cwd: dir })).code).toBe(0);
});

test("without the base's top folder its exclusions are unknown, so nothing is sent", async () => {
  const { dir, env, model, commit, lose } = await damaged();
  commit(EDIT);
  lose('HEAD^^{tree}');
  expect(await cli(['HEAD^!'], { cwd: dir, env })).toMatchObject({ code: 2, stderr: expect.stringContaining('fsck') });
  expect(model.requests).toEqual([]);
});
