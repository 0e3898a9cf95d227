import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { intentOf } from '../../src/input/intent.ts';
import { secretRule } from '../../src/rules/secret-rule.ts';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { js, project } from '../support/reviewer.ts';
import { repository, scratch, writeFiles } from '../support/workspace.ts';
import { fromDiff, fromRange, fromWork, isWindows, outline } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

describe('history outside the project', () => {
  const other = repository({ 'private.js': 'x\n' });
  const [store, head] = [join(other.dir, '.git'), other.git('rev-parse', 'HEAD')];
  const borrower = (files) => repository().write({ '.git/refs/heads/main': head, ...files });
  const alternates = () => borrower({ '.git/objects/info/alternates': `${store}/objects\n` });
  const isRefused = (root) => expect(fromRange(root, 'HEAD^!')).rejects.toThrow(/history from outside the project/);

  test('is not read through a .git file or a commondir file', async () => {
    await fromRange(other.dir, 'HEAD^!');
    const pointer = writeFiles(scratch(), { '.git': `gitdir: ${store}\n` });
    await isRefused(pointer);
    await expect(fromDiff('--- a/private.js\n+++ b/private.js\n@@ -1 +1 @@\n-x\n+y\n', pointer)).rejects.toThrow(
      /outside/,
    );
    await isRefused(borrower({ '.git/commondir': store }));
  });

  test('is read in a shared clone, which names the commits itself', async () => {
    expect(outline(await fromRange(alternates(), 'HEAD^!'))).toEqual({ 'private.js': 'added' });
  });

  test.skipIf(isWindows)('is not read through a link', async () => {
    const root = borrower({});
    rmSync(join(root, '.git/objects'), { recursive: true });
    symlinkSync(join(store, 'objects'), join(root, '.git/objects'));
    await isRefused(root);
  });

  test.skipIf(isWindows).each(['refs', 'refs/heads/main', 'ORIG_HEAD', 'hooks'])(
    'is not read through alternates and a link at %s',
    async (name) => {
      const root = alternates();
      rmSync(join(root, '.git', name), { recursive: true, force: true });
      symlinkSync(join(store, name), join(root, '.git', name));
      await isRefused(root);
    },
  );

  test.skipIf(isWindows)('is read in a shared clone with a linked hook', async () => {
    const root = writeFiles(alternates(), { '.git/hooks/run.sh': '' });
    symlinkSync('run.sh', join(root, '.git/hooks/pre-commit'));
    expect(outline(await fromRange(root, 'HEAD^!'))).toEqual({ 'private.js': 'added' });
  });

  test.skipIf(isWindows)('is read with a linked folder of hooks, unless a link in that leads out', async () => {
    const root = writeFiles(alternates(), { 'githooks/pre-commit': '' });
    rmSync(join(root, '.git/hooks'), { recursive: true, force: true });
    symlinkSync('../githooks', join(root, '.git/hooks'));
    expect(outline(await fromRange(root, 'HEAD^!'))).toEqual({ 'private.js': 'added' });
    const lending = writeFiles(alternates(), { 'githooks/pre-commit': '' });
    symlinkSync('../githooks', join(lending, '.git/shared'));
    symlinkSync(join(store, 'HEAD'), join(lending, 'githooks/head'));
    await isRefused(lending);
  });

  test("is read once the user's own git config allows it", async () => {
    const root = writeFiles(scratch(), { '.git': `gitdir: ${store}\n` });
    other.git('-C', root, 'config', 'safe.directory', '*');
    await isRefused(root);
    const config = join(scratch(), 'config');
    other.git('config', '--file', config, 'safe.directory', root);
    vi.stubEnv('GIT_CONFIG_GLOBAL', config).stubEnv('HOME', scratch());
    other.git('config', '--file', join(process.env.HOME, '.gitconfig'), 'include.path', config);
    expect(outline(await fromRange(root, 'HEAD^!'))).toEqual({ 'private.js': 'added' });
  });

  test("is a submodule's own", async () => {
    const { dir, git } = repository({ 'a.js': 'x\n' });
    git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', other.dir, 'sub');
    expect(outline(await fromRange(join(dir, 'sub'), 'HEAD^!'))).toEqual({ 'private.js': 'added' });
  });
});

describe('on the default branch', () => {
  test('with no upstream, says that commits were not reviewed', async () => {
    const subject = await fromWork(repository({ 'a.js': 'x\n' }).dir);
    expect(subject.notes).toEqual([expect.stringMatching(/Only uncommitted work.*HEAD~1/)]);
  });

  test('reviews what is not pushed, whatever the remote is called', async () => {
    const { dir, git, commit } = repository({ 'a.js': 'x\n' });
    git('remote', 'add', 'forge', scratch());
    git('update-ref', 'refs/remotes/forge/main', 'HEAD');
    git('branch', '--quiet', '--set-upstream-to=forge/main');
    commit({ 'b.js': 'y\n' });
    expect(outline(await fromWork(dir))).toEqual({ 'b.js': 'added' });
  });
});

describe('a secret in a series', () => {
  const token = fakeGithubToken();
  async function secretsOf(...versions) {
    const { git, commit } = repository({ 'a.js': 'one\n' });
    for (const version of versions) commit({ 'a.js': `one\n${version}\n` });
    const { files } = await fromDiff(git('format-patch', '--stdout', `-${versions.length}`));
    const found = await Promise.all(
      files.map(async (file) => (await secretRule(file)).findings.map(({ line }) => `${file.path}:${line}`)),
    );
    return found.flat();
  }

  test('is reported though a later commit removes it', async () => {
    expect(await secretsOf(`a('${token}')`, `b('${token}')`, 'b(env)')).toEqual(['(earlier version 1)/a.js:2']);
  });

  test('is reported once when it stays', async () => {
    expect(await secretsOf(`a('${token}')`, `b('${token}')`)).toEqual(['a.js:2']);
  });
});

test.each([
  ['lib/caller.js', 'pass', /lacks the content of some unchanged files/],
  ['REVIEW.md', 'incomplete', /lacks the base's version/],
])('a missing object for %s is told, and the verdict is %s', async (path, verdict, words) => {
  const caller = `import { pay } from '../a.js';\npay(1);\n`;
  const { dir, git, commit, run } = await project({
    'REVIEW.md': 'Mind the cents.\n',
    'lib/caller.js': caller,
    'a.js': js('pay', 'one();'),
  });
  commit({ 'a.js': js('pay', 'two();') });
  const id = git('rev-parse', `HEAD:${path}`).trim();
  rmSync(join(dir, '.git/objects', id.slice(0, 2), id.slice(2)), { force: true });
  const report = await run({ kind: 'range', range: 'HEAD^!' });
  expect(report.verdict).toBe(verdict);
  expect(JSON.stringify(report.metadata)).toMatch(words);
});

test('long messages in a language without spaces are cut, not dropped', () => {
  expect(intentOf(Array.from({ length: 20 }, () => '返金の上限を確認する。'.repeat(30)))).toMatch(/^返金の上限/);
});

test("the default branch's newer exclusions are not ignored when their object is missing", async () => {
  const { dir, git, commit } = repository({ 'a.js': '1\n' });
  git('branch', 'topic');
  commit({ '.coldread.json': '{"exclude": ["a.js"]}\n' });
  const id = git('rev-parse', 'HEAD:.coldread.json').trim();
  git('checkout', '-q', 'topic');
  commit({ 'a.js': '2\n' });
  rmSync(join(dir, '.git/objects', id.slice(0, 2), id.slice(2)), { force: true });
  await expect(fromWork(dir)).rejects.toThrow('missing from this clone');
});
