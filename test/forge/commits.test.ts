import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SOUND } from '../cli/project.ts';
import { repository } from '../support/workspace.ts';
import { FORGES, run, summaryOf } from './run.ts';
import { open } from './server.ts';

const KEY = ['sk', 'live', 'Zq81mXv7TkR2pLw9bNc4HyD6'].join('_');
const LEAK = `${SOUND}const key = '${KEY}';\n`;
const earlier = ({ subject }) => subject.files.map(({ path }) => path).filter((path) => path.startsWith('(earlier'));

describe.each(FORGES)('%s, without a full clone', (_name, start) => {
  async function takenBack(base = {}, leak = LEAK) {
    const forge = await start({ 'pay.js': SOUND, ...base }, { 'pay.js': leak });
    forge.repo.commit({ 'pay.js': SOUND, 'notes.txt': 'Tidied.\n' });
    return forge;
  }

  test('a secret that was taken back fails the review, and is posted masked', async () => {
    const forge = await takenBack();
    const { verdict, findings } = await run(forge.env());
    expect([verdict, findings.map(({ file }) => file)]).toEqual(['fail', ['(earlier version 1)/pay.js']]);
    expect(summaryOf(forge)).toContain('earlier version');
    expect(summaryOf(forge)).not.toContain(KEY);
  });

  test('it is found from a shallow clone', async () => {
    const forge = await takenBack();
    const { dir, git } = repository({ 'a.txt': 'a\n' });
    git('fetch', '--quiet', '--depth=1', `file://${forge.repo.dir}`, 'main', 'topic');
    expect(earlier(await open(forge.env(), { root: dir }))).toHaveLength(1);
  });

  test('a clone that lacks that version says so', async () => {
    const forge = await takenBack();
    const { dir, git } = repository({ 'a.txt': 'a\n' });
    git('fetch', '--quiet', `file://${forge.repo.dir}`, 'main', 'topic');
    const id = forge.repo.git('rev-parse', 'HEAD^:pay.js').trim();
    rmSync(join(dir, '.git/objects', id.slice(0, 2), id.slice(2)), { force: true });
    const { subject } = await open(forge.env(), { root: dir });
    expect(subject.files).toContainEqual(expect.objectContaining({ path: '(commits in between)' }));
  });

  test('it is found in a version that has no diff', async () => {
    const forge = await takenBack({}, Buffer.from(`\uFEFF${LEAK}`, 'utf16le'));
    expect(earlier(await open(forge.env()))).toHaveLength(1);
  });

  test('an excluded file stays unread', async () => {
    const forge = await takenBack({ '.coldread.json': '{"exclude":["pay.js"]}' });
    expect(earlier(await open(forge.env()))).toEqual([]);
  });

  test('a server that shows some commits and not others leaves the review incomplete', async () => {
    const forge = await takenBack();
    forge.repo.commit({ 'notes.txt': 'Tidied again.\n' });
    let asked = 0;
    forge.intercept = ({ route }, proceed) =>
      route.includes('commits/') && !asked++ ? { status: 404, data: { message: 'Not Found' } } : proceed();
    expect(earlier(await open(forge.env()))).toContain('(earlier commits)');
  });

  test('a server that lacks the commits is named, and one that fails ends the command', async () => {
    const forge = Object.assign(await takenBack(), { lacks: /commits\// });
    expect((await open(forge.env())).subject.notes).toContainEqual(expect.stringContaining('did not show each commit'));
    forge.refusal = 422;
    await expect(open(forge.env())).rejects.toThrow('Cannot read');
  });

  test('more commits than the forge lists leave the review incomplete', async () => {
    const forge = await takenBack();
    const merge = { id: 'a', sha: 'a', parent_ids: ['b', 'c'], parents: [{ sha: 'b' }, { sha: 'c' }] };
    const raw = JSON.stringify(Array(250).fill(merge));
    forge.intercept = ({ route }, proceed) => (route.endsWith('/commits') ? { raw } : proceed());
    expect(earlier(await open(forge.env()))).toEqual(['(earlier commits)']);
  });

  test('a server that does not tell the tip of the target still gives its newest exclusions', async () => {
    const forge = Object.assign(await takenBack(), { lacks: /branches\/|git\/ref/ });
    forge.repo.git('checkout', '--quiet', 'main');
    forge.repo.commit({ '.coldread.json': '{"exclude":["notes.txt"]}' });
    expect((await open(forge.env())).subject.config.exclude).toEqual(['notes.txt']);
  });
});
