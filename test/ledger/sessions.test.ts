import { expect, test } from 'vitest';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { finding, flagBugs, js, project, verdicts } from '../support/reviewer.ts';

const SESSION = { sessionId: 's' };
const BUGGY = js('total', 'start();', "return bug(input, 'all');");
const silent = () => ({ findings: [] });
const refuting =
  (reason) =>
  ({ user }) =>
    verdicts(user, () => ({ verdict: 'refuted', reason }));
const shape = ({ verdict, findings, stillOpen, fixed }) =>
  `${verdict} new:${findings.length} open:${stillOpen.length} fixed:${fixed.length}`;

test('an id survives rewording, inserted lines, reformatting and renames, on any machine', async () => {
  const idOf = async (files, rest) => {
    const findings = (request) => ({ findings: flagBugs(request).findings.map((found) => ({ ...found, ...rest })) });
    return (await (await project(files, { findings })).whole()).findings.map(({ id }) => id);
  };
  const ids = await idOf({ 'a.js': BUGGY });
  const rewrapped =
    'export function total(input) {\n\tmore()\n\treturn bug(\n\t\tinput, // all of it\n\t\t"all",\n\t)\n}\n';
  expect(ids).toHaveLength(1);
  expect(await idOf({ 'lib/b.js': `\n\n${rewrapped}` }, { title: 'Other words', category: 'crash' })).toEqual(ids);
});

test('two bugs on one line stay two, and keep their ids', async () => {
  const both = [
    finding('a.js', 3, 'bug(input', { category: 'crash', title: 'Null input throws', description: 'A null crashes.' }),
    finding('a.js', 3, 'bug(input', {
      category: 'data_loss',
      title: 'Everything is wiped',
      description: 'All rows go.',
    }),
  ];
  const { whole } = await project({ 'a.js': BUGGY }, { findings: () => ({ findings: both.reverse() }) });
  const byTitle = async () =>
    Object.fromEntries((await whole({ fresh: true })).findings.map(({ title, id }) => [title, id]));
  const first = await byTitle();
  expect(new Set(Object.values(first)).size).toBe(2);
  expect(await byTitle()).toEqual(first);
});

test.each(['whole', 'work'])(
  '%s: a finding is new, then open, then fixed, and new again if it returns',
  async (mode) => {
    const reviews = await project({ 'a.js': js('total', 'start();', 'return 0;') });
    const after = async (text) => (reviews.write({ 'a.js': text }), shape(await reviews[mode](SESSION)));
    expect(await after(BUGGY)).toBe('fail new:1 open:0 fixed:0');
    expect(await after(BUGGY)).toBe('fail new:0 open:1 fixed:0');
    expect(await after(js('total', 'start();', 'return sum(input);'))).toBe('pass new:0 open:0 fixed:1');
    expect(await after(js('total', 'start();', 'return sum(input);'))).toBe('pass new:0 open:0 fixed:0');
    expect(await after(BUGGY)).toBe('fail new:1 open:0 fixed:0');
    expect(await after(js('total', 'start();', 'return 0;'))).toBe('pass new:0 open:0 fixed:1');
  },
);

test("neither a model's silence nor its failure fixes anything", async () => {
  const { write, whole, script } = await project({ 'a.js': BUGGY });
  await whole(SESSION);
  script.findings = silent;
  write({ 'a.js': BUGGY.replace('start();', 'begin();\n  more();') });
  expect((await whole(SESSION)).stillOpen).toMatchObject([{ line: 4 }]);
  expect(await whole(SESSION)).toMatchObject({ verdict: 'fail', metadata: { tokenCostSaved: true } });
  script.findings = () => 'No.';
  write({ 'a.js': js('total', 'return other();') });
  expect(shape(await whole(SESSION))).toBe('fail new:0 open:1 fixed:0');
});

test('an edit that leaves the problem is neither a fix nor news', async () => {
  const { write, whole } = await project({ 'a.js': BUGGY });
  await whole(SESSION);
  write({ 'a.js': BUGGY.replace("'all'", "'all', true") });
  expect(shape(await whole(SESSION))).toBe('fail new:0 open:1 fixed:0');
});

test('a finding follows its file through a rename, even when the model is silent', async () => {
  const { write, whole, script } = await project({ 'a.js': BUGGY });
  await whole(SESSION);
  script.findings = silent;
  write({ 'a.js': null, 'b.js': BUGGY.replace('start', 'begin') });
  expect(await whole(SESSION)).toMatchObject({ stillOpen: [{ file: 'b.js' }], fixed: [], findings: [] });
});

test('a guard added above the quote fixes it, once a challenge says so', async () => {
  const { write, whole, script } = await project({ 'a.js': BUGGY });
  await whole(SESSION);
  Object.assign(script, { findings: silent, verdicts: refuting('It is guarded now.') });
  expect(shape(await whole({ ...SESSION, fresh: true }))).toBe('fail new:0 open:1 fixed:0');
  write({ 'a.js': BUGGY.replace('start();', 'if (!input) return 0;') });
  expect(shape(await whole(SESSION))).toBe('pass new:0 open:0 fixed:1');
});

test('a fix in another file counts when the challenge points at it, and lapses when it is undone', async () => {
  const { write, whole, script } = await project({
    'a.js': BUGGY,
    'gate.js': js('gate', 'pass();'),
    'c.js': js('c', 'one();'),
  });
  await whole(SESSION);
  script.verdicts = refuting('On reflection it is fine.');
  write({ 'c.js': js('c', 'two();') });
  expect(shape(await whole(SESSION))).toBe('fail new:0 open:1 fixed:0');

  script.verdicts = refuting('gate.js now rejects an empty cart.');
  write({ 'gate.js': js('gate', 'rejectEmpty(input);') });
  expect(shape(await whole(SESSION))).toBe('pass new:0 open:0 fixed:1');
  expect(await whole(SESSION)).toMatchObject({ verdict: 'pass', fixed: [], metadata: { tokenCostSaved: true } });

  script.verdicts = ({ user }) => verdicts(user);
  write({ 'gate.js': js('gate', 'pass();') });
  expect(shape(await whole(SESSION))).toBe('fail new:1 open:0 fixed:0');
});

test('a removed check is fixed by putting it back', async () => {
  const findings = () => ({ findings: [finding('a.js', 2, 'check(input);')] });
  const { write, work, script } = await project({ 'a.js': js('a', 'check(input);', 'run(1);') }, { findings });
  write({ 'a.js': js('a', 'run(2);') });
  await work(SESSION);
  script.findings = silent;
  write({ 'a.js': js('a', 'run(3);') });
  expect(shape(await work(SESSION))).toBe('fail new:0 open:1 fixed:0');
  write({ 'a.js': js('a', 'check(input);', 'run(3);') });
  expect(shape(await work(SESSION))).toBe('pass new:0 open:0 fixed:1');
});

test("a rule's finding stays open when it is committed, and is fixed when it is removed", async () => {
  const leak = `export const token = "${fakeGithubToken('session')}";\n`;
  const { write, commit, work } = await project({ 'a.js': '' });
  write({ 'a.js': leak });
  expect(shape(await work(SESSION))).toBe('fail new:1 open:0 fixed:0');
  commit();
  write({ 'a.js': `${leak}run();\n` });
  expect(shape(await work(SESSION))).toBe('fail new:0 open:1 fixed:0');
  write({ 'a.js': 'run();\n' });
  expect(shape(await work(SESSION))).toBe('pass new:0 open:0 fixed:1');
});

test('findings outside the review stay open without failing it, and sessions are separate', async () => {
  const { whole } = await project({ 'a.js': BUGGY, 'b.js': js('b', 'fine();') });
  await whole(SESSION);
  expect(await whole(SESSION, ['b.js'])).toMatchObject({
    verdict: 'pass',
    stillOpen: [],
    openElsewhere: [{ file: 'a.js' }],
  });
  expect(shape(await whole(SESSION))).toBe('fail new:0 open:1 fixed:0');
  expect(shape(await whole({ sessionId: 'other' }))).toBe('fail new:1 open:0 fixed:0');
});

test('known issues match by id, text and meaning, and last for the session', async () => {
  const { whole, script, prompts } = await project({ 'a.js': BUGGY });
  const [{ id }] = (await whole()).findings;
  const knowing = (issue, rest?) => whole({ knownIssues: [issue], ...rest });
  expect(await knowing({ id })).toMatchObject({ verdict: 'pass', findings: [], metadata: { dismissed: 1 } });
  expect((await knowing({ file: './a.js', description_fragment: 'EMPTY  cart' })).verdict).toBe('pass');
  expect((await knowing({ file: 'b.js', description_fragment: 'empty cart' })).verdict).toBe('fail');
  expect((await knowing({ file: 'a.js', description_fragment: '' })).verdict).toBe('fail');
  expect(prompts('matches')).toEqual([]);

  script.matches = () => ({ matches: [{ finding: 1, known: 1 }] });
  expect((await knowing({ file: 'a.js', description_fragment: 'カートが空だと合計を誤る' }, SESSION)).verdict).toBe(
    'pass',
  );
  expect(await whole(SESSION)).toMatchObject({ verdict: 'pass', metadata: { tokenCostSaved: true } });
  expect((await whole()).verdict).toBe('fail');
});
