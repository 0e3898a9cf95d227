import { chmodSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Shelf } from '../../src/core/shelf.ts';
import { loadSubject } from '../../src/input/load.ts';
import { MentionTable } from '../../src/project/mentions.ts';
import { cliReport } from '../support/cli.ts';
import { fakeChars, fakeGithubToken } from '../support/fake-secrets.ts';
import { cleanEnv, repository, scratch, writeFiles } from '../support/workspace.ts';

test('a tree that is larger than the heap is read to its last line, and leaves no file behind', async () => {
  // One wide character makes each text take two bytes for every character.
  const text = `→\n${'plain words on a line of their own\n'.repeat(25_000)}`;
  const [cwd, temporary] = [scratch(), scratch()];
  writeFiles(cwd, Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`a${index}.txt`, text])));
  writeFiles(cwd, { 'z.txt': `${text}${fakeGithubToken()}\n` });
  const env = { ...cleanEnv(), NODE_OPTIONS: '--max-old-space-size=120', TMPDIR: temporary, TEMP: temporary };
  const { findings } = await cliReport(['review', '.', '--offline'], { cwd, env });
  expect(findings).toMatchObject([{ file: 'z.txt', line: 25_002 }]);
  expect(readdirSync(temporary)).toEqual([]);
}, 120_000);

test.each([
  ['can be written', scratch],
  ['does not exist', () => join(scratch(), 'absent')],
])('shelved values come back exactly, where the temporary folder %s', (_, folder) => {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, folder());
  const values = ['', 'caf\u00e9\r\n', 'half a character: \ud83d', '\uFEFF\0', { outline: [{ name: 'a' }] }];
  const shelf = new Shelf();
  const readers = values.map((value) => shelf.put(value));
  vi.unstubAllEnvs();
  expect(readers.map((read) => read())).toEqual(values);
});

test('a table of many names gives the files of each, in order', () => {
  const table = new MentionTable();
  const files = Array.from({ length: 300 }, (_, index) => index + 1);
  // A file mentions the numbers that divide its own, and defines its own.
  const divisorsOf = (file) => files.filter((number) => file % number === 0);
  for (const file of files) table.add(`${file}.js`, new Map(divisorsOf(file).map((n) => [`n${n}`, n === file])));
  for (const number of files) {
    const users = files.filter((file) => file % number === 0).map((file) => `${file}.js`);
    expect(table.get(`n${number}`)).toEqual({ users, definers: [`${number}.js`] });
  }
  expect(table.get('n0')).toEqual({ users: [], definers: [] });
});

test('copies of one file count towards the limit, although git stores them once', async () => {
  const { dir, git } = repository({ 'a.txt': 'a\n' });
  writeFiles(dir, { 'b.txt': 'plain words\n'.repeat(900_000) });
  const id = git('hash-object', '-w', 'b.txt').trim();
  for (let copy = 0; copy < 20; copy++) git('update-index', '--add', '--cacheinfo', `100644,${id},b${copy}.txt`);
  await expect(loadSubject({ kind: 'staged' }, dir)).rejects.toThrow('more than 200 MB');
});

test('a damaged blob marks its file, and the others are read', async () => {
  const { dir, git, commit } = repository({ 'a.js': 'a();\n' });
  commit({ 'a.js': 'b();\n', 'cut.js': `// ${fakeChars(0, 5000)}\n`, 'z.js': 'z();\n' });
  const id = git('rev-parse', 'HEAD:cut.js').trim();
  const object = join(dir, '.git/objects', id.slice(0, 2), id.slice(2));
  chmodSync(object, 0o644);
  truncateSync(object, 200);
  const { files } = await loadSubject({ kind: 'range', range: 'HEAD^!' }, dir);
  expect(files.map(({ after, unread }) => after?.text ?? unread?.status)).toEqual(['b();\n', 'unreviewed', 'z();\n']);
});

test('among many files with new comments, the one whose text is loaded is not inert', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `part-${index}.js`);
  const filled = (text) => Object.fromEntries(names.map((name) => [name, text]));
  const { dir } = repository({ ...filled('go();\n'), 'main.js': "show(readFileSync('part-77.js'));\n" });
  writeFiles(dir, filled('go();\n// A remark.\n'));
  const { metadata } = await cliReport(['--offline'], { cwd: dir });
  expect(metadata.files.filter(({ status }) => status !== 'inert')).toMatchObject([{ path: 'part-77.js' }]);
});
