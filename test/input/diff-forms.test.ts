import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { readDiffText } from '../../src/input/read-diff.ts';
import { repository, scratch } from '../support/workspace.ts';
import { changedLines, fromDiff, isWindows, numbered, outline, PNG } from './support.ts';

const repo = repository({ 'src/app.js': numbered(30), 'old.txt': 'gone\n', 'z.txt': numbered(9) });
repo.commit({
  'src/app.js': numbered(30).replace('line 3\n', 'three\n\n').replace('line 20\n', 'line 20\nmore\n'),
  'new.txt': 'hello\n',
  'old.txt': null,
  'z.txt': numbered(9).replace('line 5', 'five'),
});
const diffWith = (...flags) => repo.git('diff', ...flags, 'HEAD~1', 'HEAD');
const clean = diffWith();
const expected = {
  'new.txt': ['+1 hello'],
  'old.txt': ['-1 gone'],
  'src/app.js': ['-3 line 3', '+3 three', '+4 ', '+22 more'],
  'z.txt': ['-5 line 5', '+5 five'],
};
const plain = clean.replace(/^(diff|index|new file|deleted file) .*\n/gm, '');
const recount = (text, change) =>
  text.replace(
    /^@@ -(\d+),([1-9]\d*) \+(\d+),([1-9]\d*)/gm,
    (_, a, b, c, d) => `@@ -${a},${+b + change[0]} +${c},${+d + change[1]}`,
  );
const header = '--- a/a.js\n+++ b/a.js\n';

describe('gives the result of the clean diff', () => {
  test.each(
    Object.entries({
      clean,
      plain,
      'no prefix': diffWith('--no-prefix'),
      'other prefixes': diffWith('--src-prefix=i/', '--dst-prefix=w/'),
      'no context': diffWith('-U0'),
      colour: diffWith('--color=always'),
      statistics: diffWith('--stat', '--summary', '-p'),
      mail: repo.git('format-patch', '--stdout', '-1'),
      'mail with trimmed lines': repo.git('format-patch', '--stdout', '-1').replace(/ +$/gm, ''),
      show: repo.git('show'),
      CRLF: clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      BOM: `\uFEFF${clean}`,
      'no last newline': clean.trimEnd(),
      fence: `Changes:\n\n- one\n+ two\n\n\`\`\`diff\n${clean}\`\`\`\n\nNotes:\n- first\n- second\n`,
      'a fence for each file': clean.replace(/^diff --git/gm, '```\nNext:\n```diff\n$&').slice(4) + '```',
      'a list right after it': `${clean}\n- first\n- second\n\n---\nThanks`,
      indented: `1. Apply:\n\n${clean.replace(/^(?=.)/gm, '    ')}\n2. Done`,
      quoted: clean.replace(/^(?=.)/gm, '> '),
      'empty lines between files': clean.replace(/^diff --git/gm, '\n\n$&'),
      'low counts': recount(clean, [-3, -4]),
      'high counts': recount(clean, [2, 3]),
      'counts high by one, with plain headers': recount(plain, [1, 1]),
      'mixed counts': recount(clean, [2, -1]),
    }),
  )('%s', async (_name, text) => {
    const subject = await fromDiff(text);
    expect(changedLines(subject)).toEqual(expected);
    expect(outline(subject)).toMatchObject({ 'new.txt': 'added', 'old.txt': 'deleted' });
  });

  test('saved as UTF-16', async () => {
    const text = await readDiffText(Readable.from([Buffer.from(`\uFEFF${clean}`, 'utf16le')]));
    expect(changedLines(await fromDiff(text))).toEqual(expected);
  });

  test.each([
    [
      'diff -ru',
      'diff -ru old/d/a b.js new/d/a b.js\n--- old/d/a b.js\t2024-01-01 10:00:00 +0000\n+++ new/d/a b.js\t2024-01-02 10:00:00 +0000\n',
    ],
    ['diff -u', '--- d/a b.js.orig  2024-01-01 10:00:00\n+++ d/a b.js  2024-01-02 10:00:00\n'],
    ['svn', 'Index: d/a b.js\n==========\n--- d/a b.js\t(revision 4)\n+++ d/a b.js\t(working copy)\n'],
    [
      'hg',
      'diff -r 1a2b3c d/a b.js\n--- a/d/a b.js\tSun Oct 13 20:51:07 2013 -0300\n+++ b/d/a b.js\tSun Oct 13 20:51:40 2013 -0300\n',
    ],
    ['a path that climbs', '--- a/docs/../d/a b.js\n+++ b/docs/../d/a b.js\n'],
  ])('%s', async (_name, start) => {
    expect(changedLines(await fromDiff(`${start}@@ -1 +1 @@\n-x\n+y\n`))).toEqual({ 'd/a b.js': ['-1 x', '+1 y'] });
  });
});

describe('content', () => {
  test('keeps real CRLF and escape codes, also in a diff saved with CRLF', async () => {
    const text = `${header}@@ -1 +1 @@\n-x\n+\x1b[31my\r\n`;
    for (const form of [text, text.replaceAll('\n', '\r\n')]) {
      expect(changedLines(await fromDiff(form))).toEqual({ 'a.js': ['-1 x', '+1 \x1b[31my\r'] });
    }
  });

  test('lines that look like headers stay lines', async () => {
    const text = `diff --git a/a.js b/a.js\n${header}@@ -1 +1 @@\n--- a/README.md\n+++ b/README.md\n@@ -9,0 +10 @@\n+run()\n`;
    expect(changedLines(await fromDiff(text))).toEqual({
      'a.js': ['-1 -- a/README.md', '+1 ++ b/README.md', '+10 run()'],
    });
  });

  test('added lines past the counts are kept, also after an empty line', async () => {
    const subject = await fromDiff(`${header}@@ -1 +1,2 @@\n x\n+y\n\n+run()\n`);
    expect(changedLines(subject)).toEqual({ 'a.js': ['+2 y', '+4 run()'] });
  });

  test('a header that calls a file deleted hides no added line', async () => {
    const subject = await fromDiff('--- a/a.js\n+++ /dev/null\n@@ -1 +1 @@\n-x\n+run()\n');
    expect(changedLines(subject)).toEqual({ 'a.js': ['-1 x', '+1 run()'] });
  });

  test('a side is whole only when the diff proves it', async () => {
    const known = async (hunk) => (await fromDiff(header + hunk)).files[0].after.known;
    expect(await known('@@ -1 +1 @@\n-x\n+y\n')).toEqual([{ start: 1, end: 1 }]);
    expect(await known('@@ -1 +1 @@\n-x\n+y\n\\ No newline at end of file\n')).toBeUndefined();
    expect(await known('@@ -4 +4 @@\n-x\n+y\n\\ No newline at end of file\n')).toEqual([{ start: 4, end: 4 }]);
  });

  test.skipIf(isWindows)('renames, copies, modes, binaries and quoted names', async () => {
    const odd = 'é "q"\t[1] (2).js';
    const { git, commit } = repository({ 'a b.js': numbered(9), 'source.js': numbered(9, 'row'), 'run.sh': 'x\n' });
    commit({ 'a b.js': null, [odd]: numbered(9), 'copy.js': numbered(9, 'row'), 'logo.png': PNG, empty: '' });
    git('update-index', '--chmod=+x', 'run.sh');
    const { files } = await fromDiff(git('diff', '--cached', '--binary', '--find-copies-harder', 'HEAD~1'));
    expect(files).toMatchObject([
      { path: 'copy.js', change: 'copied', oldPath: 'source.js' },
      { path: 'empty', change: 'added', after: { text: '' } },
      { path: 'logo.png', kind: 'binary', afterBytes: PNG },
      { path: 'run.sh', beforeMode: '100644', afterMode: '100755' },
      { path: odd, change: 'renamed', oldPath: 'a b.js' },
    ]);
    expect(files.filter((file) => file.unread)).toEqual([]);
  });

  test('text in a binary patch is read as text', async () => {
    const { git, commit } = repository({ '.gitattributes': '*.js -diff\n', 'a.js': 'x\n' });
    commit({ 'a.js': 'run()\n' });
    expect(changedLines(await fromDiff(git('diff', '--binary', 'HEAD~1')))).toEqual({ 'a.js': ['-1 x', '+1 run()'] });
  });
});

describe('never passes over a fault', () => {
  test.each([
    ['const x = 1;\n', /not a unified diff/],
    [JSON.stringify(clean), /line breaks/],
    ['@@ -1 +1 @@\n-x\n+y\n', /no "---"/],
    [`${header}@@ ... @@\n-x\n+y\n`, /without line numbers/],
    [`${header}@@ -99999999999 +99999999999 @@\n-x\n+y\n`, /limit/],
    [`${header}@@ -4000000 +4000000 @@\n-x\n+y\n`.repeat(50), /limit/],
    [`${header}@@ -1,2 +1,3 @@\n+y\nlost its space\n+run()\n x\n`, /Line 6 .* outside any hunk/],
    [`${clean}diff --cc a.js\n${header}@@@ -1 -1 +1 @@@\n++y\n`, /combined diff/],
    [`Content-Transfer-Encoding: quoted-printable\n\n${clean}`, /encoded/],
    [diffWith('--word-diff'), /word diff/],
    ['diff --git a/a.png b/a.png\nGIT binary patch\nliteral 95\nzcmeAS@N?(o\n', /cut short/],
  ])('error %#', async (text, message) => {
    await expect(fromDiff(text)).rejects.toThrow(message);
  });

  test('a diff cut inside a header or a hunk', async () => {
    const text = diffWith('--diff-filter=M');
    const lines = text.split('\n').slice(0, -1);
    for (let count = 1; count < lines.length; count++) {
      if (/^(diff|@@)/.test(lines[count]) && lines[count - 1].startsWith(' ')) continue;
      const result = await fromDiff(lines.slice(0, count).join('\n')).then(
        ({ files }) => files.find((file) => file.unread)?.unread.why,
        String,
      );
      expect(result, `after ${count} lines`).toMatch(/cut short/);
    }
  });

  test.each([
    [`${clean}[output truncated]\n`, '(rest of the diff)'],
    [`${clean}Only in new: run.sh\n`, 'new/run.sh'],
    [`${clean}Submodule lib 1234567..89abcde:\n  > change\n`, 'lib'],
  ])('names what the text leaves out: %#', async (text, path) => {
    expect(changedLines(await fromDiff(text))).toEqual({ ...expected, [path]: 'unreviewed' });
  });

  test('an empty diff has no files', async () => {
    expect((await fromDiff(' \n')).files).toEqual([]);
  });

  test.each([
    ['*** Begin Patch\n*** Update File: a.js\n@@\n-a\n+b\n*** End Patch\n', /apply_patch/],
    ['| --- a/a.js\n| +++ b/a.js\n| @@ -1 +1 @@\n| -a\n| +b\n', /something in front/],
    ['change.patch', /file name/],
  ])('a near miss, by its cause: %j', async (text, cause) => {
    await expect(fromDiff(text)).rejects.toThrow(cause);
  });

  test('input that is too large, missing or a folder', async () => {
    const endless = new Readable({ read: () => endless.push(Buffer.alloc(1 << 24)) });
    await expect(readDiffText(endless)).rejects.toThrow(/larger than 64 MB/);
    await expect(readDiffText(`${scratch()}/none.diff`)).rejects.toThrow(/no such file/);
    await expect(readDiffText(scratch())).rejects.toThrow(/is a folder/);
  });
});

describe('several commits', () => {
  const { git, commit } = repository({ 'a.js': numbered(30) });
  const second = numbered(30).replace('line 20\n', 'line 20\nkept\ndropped\n');
  commit({ 'a.js': second, 'scratch.js': 'x\n' });
  commit({ 'a.js': null, 'b.js': second });
  commit({ 'b.js': `top\n${second.replace('dropped\n', '')}`, 'scratch.js': null });

  test.each([
    ['mails', git('format-patch', '--stdout', '-3')],
    ['a log', git('log', '-p', '-3')],
    ['a reversed log', git('log', '-p', '-3', '--reverse')],
    ['a log without headers', git('log', '-p', '-3', '--format=')],
    ['a short log', git('log', '-p', '-3', '--oneline')],
  ])('%s give their net change', async (_name, text) => {
    const subject = await fromDiff(text);
    expect(changedLines(subject)).toEqual({ 'b.js': ['+1 top', '+22 kept'] });
    expect(subject.files[0]).toMatchObject({ change: 'renamed', oldPath: 'a.js' });
  });

  test('a mail that stops before its patch is an error', async () => {
    const text = git('format-patch', '--stdout', '-3');
    await expect(fromDiff(text.slice(0, text.lastIndexOf('diff --git a/b.js')))).rejects.toThrow(/cut short/);
  });

  test('a file that is renamed and then deleted is missing from its first path', async () => {
    const text =
      'diff --git a/a.js b/b.md\nrename from a.js\nrename to b.md\n--- a/b.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n';
    expect(changedLines(await fromDiff(text.replace('--- ', 'diff --git a/b.md b/b.md\n--- ')))).toEqual({
      'a.js': ['-1 x'],
    });
  });

  test('patches that disagree lose no line', async () => {
    const subject = await fromDiff(`${header}@@ -1 +1 @@\n-x\n+one\n${header}@@ -1 +1 @@\n-x\n+two\n`);
    expect(changedLines(subject)['a.js']).toEqual(['-1 x', '+1 one', '-2 x', '+2 two']);
    expect(subject.notes[0]).toMatch(/do not follow/);
  });
});
