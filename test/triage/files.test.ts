import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadSubject } from '../../src/input/load.ts';
import { imageOrFontOf } from '../../src/triage/images.ts';
import { triage } from '../../src/triage/triage.ts';
import { repository, scratch } from '../support/workspace.ts';
import { bytes, changed, decide, SUBJECT } from './changes.ts';
import { cliReport } from '../support/cli.ts';
import { project } from '../support/reviewer.ts';

const size = (value, order = 'BE') => {
  const buffer = Buffer.alloc(4);
  buffer[`writeUInt32${order}`](value);
  return buffer;
};
const zeros = (count) => Buffer.alloc(count);
const chunk = (type, data) => bytes(size(data.length), type, data, zeros(4));
const png = (data = 'a') =>
  bytes('\x89PNG\r\n\x1a\n', chunk('IHDR', zeros(13)), chunk('IDAT', data), chunk('IEND', ''));
const PROGRAM = bytes('\x7fELF\x02\x01\x01', zeros(100));
const PAGE = 'Some words.\n'.repeat(5);

async function decisions(input, dir) {
  const subject = await loadSubject(input, dir);
  return Object.fromEntries(
    await Promise.all(subject.files.map(async (file) => [file.path, await triage(file, subject, 'security')])),
  );
}

/** The kinds of decision by path, from the repository and from the diff's text alone. */
async function kindsAfter(before, after, prepare = (_dir) => {}) {
  const { dir, git, commit } = repository(before);
  prepare(dir);
  commit(after);
  const inputs = [
    [{ kind: 'range', range: 'HEAD~1..HEAD' }, dir],
    [{ kind: 'diff', text: git('diff', 'HEAD~1') }, scratch()],
  ];
  const [whole, text] = await Promise.all(inputs.map(([input, root]) => decisions(input, root)));
  return Object.fromEntries(Object.keys(whole).map((path) => [path, `${whole[path].kind} ${text[path].kind}`]));
}

it('lets prose come, go and move, but not code, and nothing across kinds', async () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => `${name}();\n`.repeat(5));
  const before = {
    'old.md': PAGE,
    'gone.md': 'Gone.\n',
    'a.md': a,
    'b.js': b,
    'c.md': c,
    'CLAUDE.md': d,
    'gone.js': '// Note.\n',
  };
  const after = {
    'docs/new.md': PAGE,
    'a.js': a,
    'lib/b.js': b,
    'AGENTS.md': c,
    'd.md': d,
    'added.md': '# New\n',
    'pkg/__init__.py': '',
  };
  expect(
    await kindsAfter(before, { ...Object.fromEntries(Object.keys(before).map((path) => [path, null])), ...after }),
  ).toEqual({
    'docs/new.md': 'inert inert',
    'gone.md': 'inert inert',
    'added.md': 'inert inert',
    'a.js': 'read read',
    'lib/b.js': 'read read',
    'AGENTS.md': 'read read',
    'd.md': 'read read',
    'gone.js': 'read read',
    'pkg/__init__.py': 'read read',
  });
});

it('reads a page with code that moves', async () => {
  const page = 'import A from "./a.js";\n';
  expect(await kindsAfter({ 'a.mdx': page }, { 'a.mdx': null, 'docs/a.mdx': page })).toEqual({
    'docs/a.mdx': 'read read',
  });
});

it.skipIf(process.platform === 'win32')('reads links and changes of mode', async () => {
  const kinds = await kindsAfter({ 'a.md': PAGE }, {}, (dir) => {
    chmodSync(join(dir, 'a.md'), 0o755);
    symlinkSync('../.env', join(dir, 'link.md'));
  });
  expect(kinds).toEqual({ 'a.md': 'read read', 'link.md': 'read read' });
});

it('reads a new byte order mark, and text that did not decode', async () => {
  const before = { 'a.php': '<?php\nrun();\n', 'b.js': bytes('// \xe9\n'), 'c.md': bytes('\xe9\n') };
  const after = { 'a.php': '\uFEFF<?php\nrun();\n', 'b.js': bytes('// \xe8\n'), 'c.md': bytes('\xe8\n') };
  expect(new Set(Object.values(await kindsAfter(before, after)))).toEqual(new Set(['read read']));
});

it('passes real images, unless code names one that is gone', async () => {
  const before = {
    'a.png': png(),
    'used.png': png('u'),
    'unused.png': png('v'),
    'old.css': 'a {}\n',
    'a.js': 'load("used.png", "old.css");\n',
  };
  const after = {
    'a.png': png('b'),
    'used.png': null,
    'unused.png': null,
    'old.css': null,
    'fake.png': PROGRAM,
    tool: bytes(PROGRAM, 'a'),
  };
  expect(await kindsAfter(before, after)).toEqual({
    'a.png': 'inert unreadable',
    'unused.png': 'inert unreadable',
    'used.png': 'read unreadable',
    'old.css': 'read read',
    'fake.png': 'unreadable unreadable',
    tool: 'unreadable unreadable',
  });
});

it('proves nothing about whole files', async () => {
  const { dir } = repository({ 'a.md': PAGE, 'a.css': 'a {}\n', 'go.sum': 'example.com/a v1.0.0 h1:a=\n' });
  expect(await decisions({ kind: 'paths', paths: ['.'] }, dir)).toMatchObject({
    'a.md': { kind: 'read', edits: [{ afterCount: 5 }] },
    'a.css': { kind: 'read' },
    'go.sum': { kind: 'summary', summary: 'New packages: example.com/a v1.0.0' },
  });
});

describe('images and fonts', () => {
  it.each([
    ['a.png', png(), 'image'],
    ['a.jpg', bytes('\xff\xd8\xff\xe0', zeros(20), '\xff\xd9'), 'image'],
    ['a.gif', bytes('GIF89a', zeros(20), ';'), 'image'],
    ['a.webp', bytes('RIFF', size(28, 'LE'), 'WEBPVP8 ', zeros(20)), 'image'],
    ['a.avif', bytes(size(24), 'ftypavif', zeros(12)), 'image'],
    ['a.bmp', bytes('BM', size(26, 'LE'), zeros(20)), 'image'],
    ['a.ico', bytes('\0\0\x01\0\x01\0', zeros(8), size(4, 'LE'), size(22, 'LE'), zeros(4)), 'image'],
    ['a.woff2', bytes('wOF2', zeros(4), size(32), zeros(20)), 'font'],
    ['a.ttf', bytes('\0\x01\0\0\0\x01', zeros(6), 'head', zeros(4), size(28), size(4), zeros(4)), 'font'],
  ])('%s is known by its bytes and its name, with nothing appended', (path, content, kind) => {
    expect(imageOrFontOf(path, content)).toBe(kind);
    expect(imageOrFontOf(path, bytes(content, PROGRAM))).toBeUndefined();
    expect(imageOrFontOf('a.php', content)).toBeUndefined();
  });

  it('carry no program inside', () => expect(imageOrFontOf('a.png', png('<?php run();'))).toBeUndefined());
});

describe('long lines', () => {
  const MINIFIED = `${'var a=f(b);'.repeat(200)}\n`;

  it('leave minified code unread, and say how to exclude it', async () => {
    expect(await decide('a.js', `«→${MINIFIED}»`)).toEqual({
      kind: 'unreadable',
      why: expect.stringContaining('"exclude" in .coldread.json'),
    });
    expect((await triage(changed('a.js', [MINIFIED, undefined]), SUBJECT, 'security')).kind).toBe('summary');
  });

  it.each([
    ['a.js', `const a = "${'a=b; '.repeat(900)}";\n`, 'read'],
    ['a.py', `A = [${'1, '.repeat(900)}]\n`, 'read'],
    ['a.json', `[${'{"a":1},'.repeat(900)}1]\n`, 'read'],
    ['a.md', `${'Words (and more); '.repeat(900)}\n`, 'inert'],
  ])('are ordinary in %s', async (path, text, kind) => {
    expect((await triage(changed(path, [undefined, text]), SUBJECT, 'security')).kind).toBe(kind);
  });
});

it('reads a file that says it is generated', async () => {
  const marked = '«→// Code generated by a tool. DO NOT EDIT.\n»package a\n\nvar allowed = «false→true»\n';
  expect((await decide('a.pb.go', marked)).edits).toHaveLength(2);
});

it('a snapshot is read in full, however large', async () => {
  const rows = Array.from({ length: 3000 }, (_, row) => `<p>row ${row}</p>\n`).join('');
  const file = changed('__snapshots__/a.snap', [undefined, `exports[\`page 1\`] = \`\n${rows}\`;\n`]);
  expect(await triage(file, SUBJECT, 'security')).toEqual({ kind: 'read', edits: file.edits });
});

it.each(['<?pHp run();', '<?=system("x")?>', '<Script>run()'])('a picture that carries %s is not inert', (code) => {
  const gif = (inside) => Buffer.from(`GIF89a${'\0'.repeat(12)}${inside}\0;`, 'latin1');
  expect([imageOrFontOf('a.gif', gif('')), imageOrFontOf('a.gif', gif(code))]).toEqual(['image', undefined]);
});

it('says that a model read the summary of a lockfile only when one did', async () => {
  const lock = (packages) => JSON.stringify({ lockfileVersion: 3, packages }, null, 2);
  const { dir, env, write } = await project({ 'package-lock.json': lock({}) });
  write({ 'package-lock.json': lock({ 'node_modules/ms': { version: '2.1.3' } }) });
  const whyOf = async (...flags) => (await cliReport(flags, { cwd: dir, env })).metadata.files[0].why;
  expect(await whyOf('--offline')).toBe('offline, so only the rules read it');
  expect(await whyOf('--dry-run')).toBe('a dry run sends nothing');
  expect(await whyOf()).toContain('the model read a summary');
});
