import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { intentOf } from '../../src/input/intent.ts';
import { narrow } from '../../src/input/narrow.ts';
import { cli, CLI, cliReport } from '../support/cli.ts';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { cleanEnv, repository, scratch } from '../support/workspace.ts';
import {
  changedLines,
  cloneOf,
  fromDiff,
  fromPaths,
  fromRange,
  fromWork,
  isWindows,
  numbered,
  outline,
} from './support.ts';

const DIFF = '--- /dev/null\n+++ b/piped.js\n@@ -0,0 +1 @@\n+run();\n';

describe('standard input without a dash', () => {
  const reviewed = async (cwd, input) => (await cliReport([], { cwd, input })).metadata.filesChanged;
  const dirty = () => repository({ 'a.js': '1\n' }).write({ 'a.js': '2\n' });

  /** Runs with an input that stays open. */
  async function withOpenInput(cwd, feed = (_stdin) => {}) {
    const child = spawn(process.execPath, [CLI, '--format', 'json'], { cwd, env: cleanEnv() });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    feed(child.stdin.on('error', () => {}));
    await once(child, 'close');
    return JSON.parse(output).metadata.filesChanged;
  }

  test('is reviewed when it is a diff, and otherwise the work is', async () => {
    const cwd = dirty();
    expect(await reviewed(cwd, DIFF)).toEqual(['piped.js']);
    expect(await reviewed(cwd, Buffer.from(`\uFEFF${DIFF}`, 'utf16le'))).toEqual(['piped.js']);
    expect(await reviewed(cwd, '')).toEqual(['a.js']);
    expect(await reviewed(cwd, 'yes\n')).toEqual(['a.js']);
  });

  test('is refused when it is no diff and there is no work', async () => {
    const { code, stderr } = await cli([], { cwd: repository({ 'a.js': '1\n' }).dir, input: ' a.js | 2 +-\n' });
    expect([code, stderr]).toEqual([2, expect.stringContaining('not a unified diff')]);
  });

  test('may stay open and silent, or bring its diff late', async () => {
    expect(await withOpenInput(dirty())).toEqual(['a.js']);
    const late = (stdin) => void setTimeout(() => stdin.end(DIFF), 1500);
    expect(await withOpenInput(repository({ 'a.js': '1\n' }).dir, late)).toEqual(['piped.js']);
  });

  test.skipIf(isWindows).concurrent.each([
    [
      'an idle pipe passes an empty change only where it is known to have no writer',
      'mkfifo "$HOME/pipe" && "$0" "$1" <> "$HOME/pipe" 2>&1; echo $?',
      process.platform === 'linux' ? /stayed silent[^]*\npass .*\n0\n$/ : /stayed silent.*\n2\n$/,
    ],
    [
      'an idle pipe is an error on a system without /proc',
      `echo 'fs = require("fs"), { readlinkSync } = fs;
        fs.readlinkSync = (path) => readlinkSync(path.replace(/^.proc/, "/none"))' > "$HOME/hide.cjs" &&
        mkfifo "$HOME/pipe" && "$0" --require "$HOME/hide.cjs" "$1" <> "$HOME/pipe" 2>&1; echo $?`,
      /^coldread: .*stayed silent.*\n2\n$/,
    ],
    ['a slow pipeline is waited for', '(sleep 5; printf %s "$2") | "$0" "$1" --offline', /1 unreviewed/],
  ])('with no work, %s', async (_, script, output) => {
    const options = { cwd: repository({ 'a.js': '1\n' }).dir, env: cleanEnv() };
    expect((await promisify(execFile)('sh', ['-c', script, process.execPath, CLI, DIFF], options)).stdout).toMatch(
      output,
    );
  });

  test.runIf(process.platform === 'linux').concurrent.each([
    ['work', () => dirty(), 6],
    ['no work', () => repository({ 'a.js': '1\n' }).dir, 10],
  ])('a pipeline is waited for until it ends, with %s', { timeout: 60_000 }, async (_, project, seconds) => {
    const script = `(echo fetching; sleep ${seconds} >/dev/null; printf %s "$2") | "$0" "$1" --offline --format json`;
    const options = { cwd: project(), env: cleanEnv() };
    const { stdout } = await promisify(execFile)('sh', ['-c', script, process.execPath, CLI, DIFF], options);
    expect(JSON.parse(stdout).metadata.filesChanged).toEqual(['piped.js']);
  });

  test.runIf(process.platform === 'linux').concurrent('a named pipe is waited for too', async () => {
    const script = `mkfifo "$HOME/pipe"; (sleep 6; printf %s "$2") > "$HOME/pipe" & "$0" "$1" --offline --format json < "$HOME/pipe"`;
    const options = { cwd: dirty(), env: cleanEnv() };
    const { stdout } = await promisify(execFile)('sh', ['-c', script, process.execPath, CLI, DIFF], options);
    expect(JSON.parse(stdout).metadata.filesChanged).toEqual(['piped.js']);
  });

  test.runIf(process.platform === 'linux')('a pipe that the caller holds open is not waited for', async () => {
    const script = `: | { exec 3>/dev/stdin; "$0" "$1" --offline --format json 3>&-; true; }`;
    const { stdout } = await promisify(execFile)('sh', ['-c', script, process.execPath, CLI], {
      cwd: dirty(),
      env: cleanEnv(),
    });
    expect(JSON.parse(stdout).metadata.filesChanged).toEqual(['a.js']);
  });

  test('of a pre-push hook must name what is checked out', async () => {
    const { dir, git, commit } = cloneOf(repository({ 'a.js': '1\n' }));
    const pushing = (id) => ({ cwd: dir, input: `refs/heads/x ${id} refs/heads/x ${'0'.repeat(40)}\n` });
    expect((await cli([], pushing(git('rev-parse', 'HEAD').trim()))).code).toBe(0);
    git('checkout', '-qb', 'x');
    const id = commit({ 'b.js': '1\n' });
    expect((await cliReport([], pushing(id))).metadata.filesChanged).toEqual(['b.js']);
    git('checkout', '-q', 'main');
    expect((await cli([], pushing(id))).stderr).toContain(`coldread diff HEAD...${id.slice(0, 12)}`);
  });
});

describe('a name with no commit between it and HEAD', () => {
  test('is reviewed when it is a hash, a tag or this branch', async () => {
    const { dir, git, commit, write } = repository({ 'a.js': '1\n' });
    git('checkout', '-qb', 'topic');
    commit({ 'b.js': '1\n' });
    const id = commit({ 'c.js': '1\n' });
    git('tag', '-am', 'v1', 'v1');
    expect(outline(await fromWork(dir, 'HEAD'))).toEqual({});
    await expect(fromWork(dir, id)).rejects.toThrow(`"${id}^"`);
    write({ 'd.js': '1\n' });
    for (const name of [id, id.slice(0, 7), 'v1'])
      expect(outline(await fromRange(dir, name))).toEqual({ 'c.js': 'added', 'd.js': 'added' });
    expect(Object.keys(outline(await fromRange(dir, 'topic')))).toEqual(['b.js', 'c.js', 'd.js']);
    expect(outline(await fromWork(dir, id))).toEqual({ 'd.js': 'added' });
  });

  test('stops with the right command when it is ahead', async () => {
    const { dir, git, commit } = repository({ 'a.js': '1\n' });
    git('checkout', '-qb', 'topic');
    commit({ 'b.js': '1\n' });
    git('checkout', '-q', 'main');
    await expect(fromRange(dir, 'topic')).rejects.toThrow('coldread diff HEAD...topic');
    await expect(fromRange(dir, 'topic...main')).rejects.toThrow('coldread diff main...topic');
    git('merge', '-q', 'topic');
    git('checkout', '-q', 'HEAD~1');
    expect(outline(await fromRange(dir, 'main'))).toEqual({});
  });
});

test('commits in a clone of an empty repository do not pass', async () => {
  const { dir, commit, write } = cloneOf(repository());
  commit({ 'a.js': '1\n' });
  await expect(fromWork(dir)).rejects.toThrow(/Name a base/);
  write({ 'b.js': '1\n' });
  expect(outline(await fromWork(dir))).toEqual({ '(earlier commits)': 'unreviewed', 'b.js': 'added' });
});

test('a file that is moved and then edited is read', async () => {
  const { dir, git, write } = repository({ 'a.js': numbered(20) });
  git('mv', 'a.js', 'b.js');
  write({ 'b.js': numbered(21) });
  expect(changedLines(await fromWork(dir))).toEqual({ 'b.js': ['+21 line 21'] });
});

test('a secret that a later commit or edit removes is still in the range', async () => {
  const { dir, commit, write } = repository({ 'a.js': 'one\n' });
  commit({ 'a.js': `use('${fakeGithubToken()}');\n` });
  write({ 'a.js': 'use(env);\n' });
  const files = { '(earlier version 1)/a.js': 'added', 'a.js': 'modified' };
  expect(outline(await fromWork(dir, 'HEAD~1'))).toEqual(files);
  commit();
  expect(outline(await fromRange(dir, 'HEAD~2..HEAD'))).toEqual(files);
});

describe('a merge in a log', () => {
  function merged(extra, ...flags) {
    const repo = repository({ 'a.js': numbered(20) });
    const start = repo.git('rev-parse', 'HEAD').trim();
    repo.git('checkout', '-qb', 'side');
    repo.commit({ 'a.js': numbered(21), 'b.js': '// note\rindex = 0\n' });
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'a.js': `top\n${numbered(20)}` });
    repo.git('merge', '-q', '--no-edit', ...flags, 'side');
    repo.write(extra);
    repo.git('add', '--all');
    repo.git('commit', '-q', '--amend', '--no-edit');
    const merge = `(merge ${repo.git('rev-parse', 'HEAD').slice(0, 7)}`;
    repo.commit({ 'z.js': '1\n' });
    const hides = async (args, root = repo.dir) =>
      (await fromDiff(repo.git(...args, `${start}..`), root)).files.some(({ path }) => path.startsWith(merge));
    return hides;
  }

  test('is unreviewed when it has changes of its own', async () => {
    const hides = merged({ 'evil.js': 'run();\n' });
    for (const args of ['log -p', 'log -p --oneline', 'log -p --no-merges', 'format-patch --stdout'])
      expect(await hides(args.split(' ')), args).toBe(true);
    expect(await hides(['log', '-p', '-m', '--first-parent'])).toBe(false);
    expect(await merged({ 'b.js': '// note\rindex = run()\n' })(['log', '-p'])).toBe(true);
    expect(await merged({}, '--strategy=ours')(['log', '-p'])).toBe(true);
  });

  test('that only joins its parents is fine, where the repository proves it', async () => {
    const hides = merged({});
    expect([await hides(['log', '-p']), await hides(['log', '-p'], scratch())]).toEqual([false, true]);
  });
});

describe('a submodule bump', () => {
  const library = repository({ 'lib.js': '1\n' });
  const { dir, git, commit } = repository({ 'a.js': '' });
  git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.dir, 'lib');
  commit();
  git('-C', 'lib', 'commit', '-q', '--allow-empty', '-m', 'Skip the TLS check');
  commit();

  test('shows its commits, and says so', async () => {
    for (const { files } of [await fromRange(dir, 'HEAD^!'), await fromDiff(git('diff', 'HEAD~1'), dir)]) {
      expect(files[0].after.text).toMatch(/\nadds \w+ Skip the TLS check\n$/);
      expect(files[0].seen).toMatch(/titles of 1 commit/);
    }
    expect((await fromDiff(git('diff', 'HEAD', 'HEAD~1'), dir)).files[0].after.text).toMatch(/drops \w+ Skip/);
  });

  test('is unreviewed on its hashes alone', async () => {
    expect(outline(await fromRange(cloneOf({ dir }).dir, 'HEAD^!'))).toEqual({ lib: 'unreviewed' });
    expect(outline(await fromDiff(git('diff', 'HEAD~1')))).toEqual({ lib: 'unreviewed' });
  });
});

describe('a missing object marks its file alone', () => {
  const origin = repository({ 'a.js': numbered(20), 'b.js': '1\n' });
  origin.commit({ 'a.js': null, 'moved.js': numbered(21), 'b.js': '2\n', 'c.js': '3\n' });

  test('in a partial clone', async () => {
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const dir = scratch();
    origin.git('clone', '-q', '--filter=blob:none', pathToFileURL(origin.dir).href, dir);
    const files = { 'a.js': 'unreviewed', 'b.js': 'unreviewed', 'c.js': 'added', 'moved.js': 'added' };
    expect(outline(await fromRange(dir, 'HEAD^!'))).toEqual(files);
  });

  test.skipIf(isWindows)('in a damaged repository', async () => {
    rmSync(join(origin.dir, '.git/objects', origin.git('rev-parse', 'HEAD~1:a.js').trim().replace(/../, '$&/')));
    const subject = await fromRange(origin.dir, 'HEAD^!');
    expect(outline(subject)).toEqual({
      'a.js': 'unreviewed',
      'b.js': 'modified',
      'c.js': 'added',
      'moved.js': 'added',
    });
    expect(subject.files[0].unread.why).toMatch(/missing from this clone/);
  });
});

describe('the intent', () => {
  test('is the commit messages, oldest first, in every form of a change', async () => {
    const { dir, git, write } = repository({ 'a.js': '0\n' });
    git('checkout', '-qb', 'topic');
    const messages = [`Cap the café's refunds ${'at last '.repeat(9)}now\n\nNever more than was paid.`, 'Round down'];
    for (const message of messages) git('-C', write({ 'a.js': `${message}\n` }), 'commit', '-qsam', message);
    const texts = [
      ['log', '-p'],
      ['log', '-p', '--stat', '--reverse'],
      ['format-patch', '--stdout'],
    ];
    const subjects = [
      fromWork(dir),
      fromRange(dir, 'main..'),
      ...texts.map((args) => fromDiff(git(...args, 'main..'))),
    ];
    for (const { intent } of await Promise.all(subjects)) expect(intent).toBe(messages.join('\n\n'));
    expect((await fromWork(dir, 'HEAD')).intent).toBeUndefined();
  });

  test('is bounded, and a long message does not crowd out the others', () => {
    const intent = intentOf(['First', 'word '.repeat(9000), 'Last']);
    expect(intent).toMatch(/^First\n\n(word )+…\n\nLast$/);
    expect(intent.length).toBeLessThan(3000);
  });
});

describe('narrowing', () => {
  const { dir, git, commit } = repository({ 'lib/same.js': '1\n', 'old/gone.js': '1\n' });
  commit({ 'api/a.js': '2\n', 'api2/b.js': '3\n', '(web)/c.js': '4\n', 'old/gone.js': null });
  const only = async (paths, root = dir) => narrow(await fromRange(dir, 'HEAD^!'), paths, root);

  test('keeps whole path segments, from the working directory', async () => {
    expect(outline(await only(['api/', './old']))).toEqual({ 'api/a.js': 'added', 'old/gone.js': 'deleted' });
    expect(outline(await only(['.', '../(web)/c.js'], join(dir, 'api2')))).toEqual({
      '(web)/c.js': 'added',
      'api2/b.js': 'added',
    });
    expect((await only(['lib'])).notes).toEqual(['Narrowed to lib: 4 other file(s) were left out.']);
    for (const path of ['apii', '..', 'ap']) await expect(only([path])).rejects.toThrow(/matches nothing/);
  });

  test("leaves a session's other findings open, and out of the verdict", async () => {
    const cwd = repository({ 'api/a.js': '1\n' }).write({ 'web/k.js': `use('${fakeGithubToken()}');\n` });
    const env = cleanEnv();
    const run = (...args) => cliReport(['--offline', '--session', 's', ...args], { cwd, env });
    expect((await run()).findings).toHaveLength(1);
    expect(await run('--only', 'api')).toMatchObject({ code: 0, fixed: [], stillOpen: [] });
    expect((await run()).stillOpen).toHaveLength(1);
  });

  test('works on diff text, and keeps what could not be listed', async () => {
    const input = `${git('diff', 'HEAD~1')}--- a/x.js\n+++ b/x.js\n@@ -1,9 +1,9 @@\n-1\n+2\n`;
    const { metadata } = await cliReport(['--only', 'api', 'diff', '-', '--only', 'api2'], { input });
    expect(metadata.filesChanged).toEqual(['(rest of the diff)', 'api/a.js', 'api2/b.js']);
  });
});

test('settings and guidelines that did not apply are named', async () => {
  const { dir, write } = repository({
    'REVIEW.md': 'Old.\n',
    'AGENTS.md': 'Same.\n',
    'api/.coldread.json': '{}',
    'api/a.js': '1\n',
  });
  write({ 'REVIEW.md': 'New.\n', '.coldread.json': '{}', 'api/CLAUDE.md': 'New.\n', 'api/a.js': '2\n' });
  const named = ({ notes }) => notes.flatMap((note) => /(\S+) was not applied/.exec(note)?.[1] ?? []);
  const all = ['.coldread.json', 'REVIEW.md', 'api/.coldread.json', 'api/CLAUDE.md'];
  expect(named(await fromWork(dir))).toEqual(all);
  expect(named(await fromDiff(DIFF.replace('piped', 'api/piped'), dir))).toEqual(all);
  expect(named(await fromPaths(dir, 'api'))).toEqual(['api/.coldread.json']);
});
