import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findEdits } from '../../src/core/edits.ts';
import { UserError } from '../../src/core/errors.ts';
import { rawLines } from '../../src/input/text.ts';
import { repository, scratch } from '../support/workspace.ts';
import { applyEdits, fromDiff, fromRange, numbered } from './support.ts';

const AWKWARD = [
  '',
  ' ',
  '}',
  '-- ',
  '-- a/x',
  '++ b/x',
  '@@ -1 +1 @@',
  'diff --git a/x b/x',
  '\\ x',
  '```',
  'crlf\r',
  'é日本',
  '- item',
];
const line = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.nat(50).map((n) => `line ${n}`),
);
const splice = fc.tuple(fc.nat(40), fc.nat(3), fc.array(line, { maxLength: 3 }));
/** Four versions of a file, each an edit of the one before. */
const versions = fc
  .tuple(
    fc.array(line, { maxLength: 40, size: 'max' }),
    fc.array(fc.tuple(fc.array(splice, { maxLength: 3 }), fc.nat(5)), { minLength: 4, maxLength: 4 }),
  )
  .map(([start, steps]) => {
    const lines = [...start];
    return steps.map(([splices, ending]) => {
      for (const [at, count, added] of splices) lines.splice(at, count, ...added);
      return lines.join('\n') + (ending && lines.length ? '\n' : '');
    });
  });

const samples = fc.sample(versions, { seed: 7, numRuns: 200 });
const nameOf = (index) => `${['a', 'b', 'with space', 'é'][index % 4]}/f${index}.txt`;
const stage = (step) => Object.fromEntries(samples.map((texts, index) => [nameOf(index), texts[step]]));
const repo = repository(stage(0));
for (const step of [1, 2, 3]) repo.commit(stage(step));

/** What is known is true, and the edits turn the real old file into the real new one. */
function expectTrue({ files }) {
  const [first, last] = [stage(0), stage(3)];
  const listed = new Set(files.map(({ path }) => path));
  expect(Object.keys(first).filter((path) => first[path] !== last[path] && !listed.has(path))).toEqual([]);
  for (const { path, before, after, edits } of files) {
    for (const [content, truth] of [
      [before, first[path]],
      [after, last[path]],
    ]) {
      const shown = (text) => content.known?.map(({ start, end }) => rawLines(text).slice(start - 1, end)) ?? text;
      expect(shown(content.text), path).toEqual(shown(truth));
    }
    expect(applyEdits(rawLines(first[path]), rawLines(after.text), edits).join(''), path).toBe(last[path]);
  }
}

test.each([
  ['diff', 'HEAD~3'],
  ['diff', '-U0', 'HEAD~3'],
  ['diff', '-U1', '--no-prefix', 'HEAD~3'],
  ['diff', '--color=always', 'HEAD~3'],
  ['format-patch', '--stdout', '-3'],
  ['format-patch', '--stdout', '-U0', '-3'],
  ['log', '-p', '-3'],
])('reads git %s %s %s truly, with and without the project', async (...args) => {
  const text = repo.git(...args);
  expectTrue(await fromDiff(text));
  expectTrue(await fromDiff(text.replaceAll('\n', '\r\n')));
  const completed = await fromDiff(text, repo.dir);
  expectTrue(completed);
  expect(completed.files.filter(({ after }) => after.known).map(({ path }) => path)).toEqual([]);
});

test('reads a range truly', async () => {
  expectTrue(await fromRange(repo.dir, 'HEAD~3..HEAD'));
});

test('a damaged diff gives a result or a message, never a crash', async () => {
  const lines = repo.git('format-patch', '--stdout', '-3', '--', nameOf(1), nameOf(2)).split('\n');
  const root = scratch();
  const damage = fc.array(fc.tuple(fc.nat(lines.length), fc.nat(3), fc.constantFrom(...lines)), { maxLength: 6 });
  const property = fc.asyncProperty(damage, async (changes) => {
    const text = changes.reduce((kept, change) => kept.toSpliced(...change), lines).join('\n');
    await fromDiff(text, root).catch((error) => expect(error).toBeInstanceOf(UserError));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test('edits stay right and small when there are very many', () => {
  const before = rawLines(numbered(6000));
  const swapped = before.map((_, at) => before[at % 10 < 2 ? at ^ 1 : at]);
  const repetitive = before.map((_, at) => `${(at * at) % 7}\n`);
  for (const [a, b] of [
    [before, swapped],
    [before, before.toReversed()],
    [repetitive, repetitive.toSorted()],
  ]) {
    expect(applyEdits(a, b, findEdits(a, b))).toEqual(b);
  }
  expect(findEdits(before, swapped).reduce((sum, edit) => sum + edit.afterCount, 0)).toBe(600);
});
