import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { repository, scratch } from '../support/workspace.ts';

const HARMLESS = 'export const twice = (n) => n * 2;\n';
const FLAWED = 'const admin = false; /* \u202e } \u2066 */ grant(admin);\n';
const HOOK = '.git/hooks/pre-commit';

/** Commits through the hook. Gives "committed", or what stopped it. */
function commit(repo, files = {}, ...args) {
  repo.write(files);
  if (args.length === 0) repo.git('add', '--all');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const command = [...identity, 'commit', '--allow-empty', '--message', 'change', ...args];
  const { status, stderr } = spawnSync('git', command, { cwd: repo.dir, encoding: 'utf8' });
  return status === 0 ? 'committed' : stderr.includes('commit stopped') ? 'finding' : 'earlier hook';
}

const init = (cwd) => cli(['init', 'git-hook'], { cwd });

test('stops a commit with a finding, and no other, when there is no model', async () => {
  const repo = repository();
  expect((await init(repo.dir)).code).toBe(0);
  expect((await init(repo.dir)).stdout).toContain('already');
  expect(commit(repo, { 'a.js': HARMLESS })).toBe('committed');
  for (const args of [['--all'], ['a.js'], []]) expect(commit(repo, { 'a.js': FLAWED }, ...args)).toBe('finding');
});

test.each([
  ['a shell script', '#!/bin/sh -e\ntouch ran\nexec test ! -e veto\n'],
  [
    'another program',
    "#!/usr/bin/env node\nconst fs = require('fs');\nfs.writeFileSync('ran', '');\nprocess.exit(+fs.existsSync('veto'));\n",
  ],
])('keeps a hook that is %s', async (_name, script) => {
  const repo = repository();
  repo.write({ [HOOK]: script });
  chmodSync(join(repo.dir, HOOK), 0o755);
  await init(repo.dir);
  expect(commit(repo, { 'a.js': HARMLESS })).toBe('committed');
  expect(existsSync(join(repo.dir, 'ran'))).toBe(true);
  expect(commit(repo, { veto: '' })).toBe('earlier hook');
  expect(commit(repo, { veto: null, 'a.js': FLAWED })).toBe('finding');
});

test.each([
  '#!/usr/bin/env ruby\nrun(File.basename($0))\n',
  '#!/usr/bin/env python3\nrun(Path(sys.argv[0]).name)\n',
  '\x7fELF\0\0\0\0',
])('does not move a hook that may go by its own name: %j', async (script) => {
  const repo = repository();
  repo.write({ [HOOK]: script });
  expect((await init(repo.dir)).stderr).toContain('may go by its own name');
  expect(readFileSync(join(repo.dir, HOOK), 'utf8')).toBe(script);
});

test('leaves the target of a linked hook alone', async () => {
  const repo = repository({ 'check.sh': '#!/bin/sh\ntouch ran\n' });
  chmodSync(join(repo.dir, 'check.sh'), 0o755);
  repo.write({ '.git/hooks/other': '' });
  symlinkSync('../../check.sh', join(repo.dir, HOOK));
  await init(repo.dir);
  commit(repo);
  expect(readFileSync(join(repo.dir, 'check.sh'), 'utf8')).toBe('#!/bin/sh\ntouch ran\n');
  expect(existsSync(join(repo.dir, 'ran'))).toBe(true);
});

test('follows core.hooksPath and linked worktrees, but not out of the repository', async () => {
  const repo = repository({ 'a.js': HARMLESS });
  const [worktree, shared] = [join(scratch(), 'tree'), scratch()];
  repo.git('worktree', 'add', '--quiet', worktree);
  await init(worktree);
  expect(existsSync(join(repo.dir, HOOK))).toBe(true);
  repo.git('config', 'core.hooksPath', 'hooks');
  await init(repo.dir);
  expect(readdirSync(join(repo.dir, 'hooks'))).toEqual(['pre-commit']);
  repo.git('config', 'core.hooksPath', shared);
  expect(await init(repo.dir)).toMatchObject({ code: 2, stderr: expect.stringContaining('outside') });
  expect(readdirSync(shared)).toEqual([]);
});

test('needs a repository', async () => {
  expect(await init(scratch())).toMatchObject({ code: 2, stderr: expect.stringContaining('git repository') });
});
