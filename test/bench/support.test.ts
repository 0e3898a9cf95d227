import { expect, test } from 'vitest';
import { fixLoopsOf } from '../../bench/support/branches.ts';
import { changedLines, commitsOf, filesSent } from '../../bench/support/changes.ts';
import { fickleModel } from '../../bench/support/fickle-model.ts';
import { plainLoop } from '../../bench/support/loops.ts';
import { repository } from '../support/workspace.ts';

const source = (name, count) =>
  Array.from({ length: count }, (_, index) => `export const ${name}${index} = compute(${index}, 'input');\n`).join('');

function mergedBranch(linesInLastCommit) {
  const { dir, git, commit } = repository({ 'README.md': 'Hello\n' });
  git('switch', '--quiet', '--create', 'feature');
  const heads = [
    commit({ 'a.ts': source('a', 200), 'b.ts': source('b', 200) }),
    commit({ 'a.ts': source('a', 201) }),
    commit({ 'b.ts': source('b', 201) }),
    commit({ 'a.ts': source('a', 201 + linesInLastCommit) }),
  ];
  git('switch', '--quiet', 'main');
  git('merge', '--quiet', '--no-ff', '--message', 'merge', 'feature');
  return { dir, heads };
}

test('a file counts as read only when every changed line was sent', async () => {
  const { dir, commit } = repository({ 'a b.ts': 'old();\n', 'gone.ts': 'first();\nsecond();\n' });
  commit({ 'a b.ts': '  fresh();\n', 'gone.ts': null });
  const [change] = await commitsOf(dir, 'HEAD', 5);
  const calls = [{ messages: ['a b.ts\n-1 old();\n+1 fresh();', 'gone.ts\n-1 first();'], schema: '' }];
  expect([...filesSent(await changedLines(change), calls)]).toEqual(['a b.ts']);
});

test('a branch that ends in a large commit is no fix loop', async () => {
  expect(await fixLoopsOf(mergedBranch(100).dir, 1)).toEqual([]);
});

test('the scripted model makes a plain loop repeat itself and report late', async () => {
  const { dir, heads } = mergedBranch(1);
  const [changes] = await fixLoopsOf(dir, 1);
  expect(changes.map(({ head }) => head)).toEqual(heads);
  const [first, second] = await plainLoop(changes, fickleModel);
  expect(new Set(first.reported)).toEqual(new Set(['new']));
  expect(second.reported).toEqual(expect.arrayContaining(['repeated', 'late']));
});
