import { expect, test } from 'vitest';
import { filler, flagBugs, js, project } from '../support/reviewer.ts';

const calls = ({ metadata }) => metadata.usage.calls;

test('the same review again makes no call, unless it is fresh or asks something else', async () => {
  const { whole } = await project({ 'a.js': js('a', 'bug(input);') });
  const first = await whole();
  const second = await whole({ knownIssues: [{ id: 'other' }] });
  expect(second).toMatchObject({
    findings: first.findings,
    path: 'ai',
    metadata: { tokenCostSaved: true, files: [{ status: 'cached' }] },
  });
  for (const options of [{ fresh: true }, { focus: 'security' }, { perspectives: ['x'] }, { context: 'x' }]) {
    expect(calls(await whole(options))).toBe(2);
  }
});

test('a one-line edit in a 20-file project costs under a tenth of the first review', async () => {
  const source = (file, last = 'done();') =>
    ['a', 'b', 'c', 'd', 'e'].map((name) => js(name + file, ...filler(12), name === 'b' ? last : 'end();')).join('\n');
  const { write, whole } = await project(
    Object.fromEntries(Array.from({ length: 20 }, (_, file) => [`f${file}.js`, source(file)])),
  );
  const first = await whole();
  write({ 'f7.js': source(7, 'finished();') });
  const second = await whole();
  expect(calls(second)).toBe(1);
  expect(second.metadata.usage.inputTokens).toBeLessThan(first.metadata.usage.inputTokens / 10);
});

test('an answer expires with a definition or a look-up that it relied on, and not with a neighbour', async () => {
  const { write, whole, script } = await project({
    'a.js': `import { rate } from './rate.js';\n${js('price', 'return rate(input);')}`,
    'rate.js': js('rate', 'return 1;') + js('unrelated', 'return 1;'),
    'limits.yml': 'most: 1\n',
  });
  script.findings = () => ({ findings: [], need: ['limits.yml'] });
  const callsAfter = async (files) => (write(files), calls(await whole({}, ['a.js'])));
  await callsAfter({});
  expect(await callsAfter({ 'rate.js': `\n\n${js('rate', 'return 1;')}${js('unrelated', 'return 2;')}` })).toBe(0);
  expect(await callsAfter({ 'rate.js': js('rate', 'return 2;') })).toBeGreaterThan(0);
  expect(await callsAfter({ 'limits.yml': 'most: 2\n' })).toBeGreaterThan(0);
  expect(await callsAfter({})).toBe(0);
});

test('the same new text from different old text is a different change', async () => {
  const { write, commit, work } = await project({ 'a.js': js('a', 'log();', 'run();') });
  write({ 'a.js': js('a', 'run();') });
  await work();
  commit({ 'a.js': js('a', 'requireAdmin();', 'run();') });
  write({ 'a.js': js('a', 'run();') });
  expect(calls(await work())).toBe(1);
});

test('middleware that moves past a route is read again', async () => {
  const [guard, route] = ['app.use(login);\n', "app.get('/a', () => {\n  show();\n});\n"];
  const { write, whole } = await project({ 'a.js': guard + route });
  await whole();
  write({ 'a.js': route + guard });
  expect(calls(await whole())).toBe(1);
});

test('files with the same text keep their own answers', async () => {
  const findings = (request) => ({ findings: flagBugs(request).findings.filter(({ file }) => file === 'a.js') });
  const { whole } = await project({ 'a.js': js('a', 'bug(input);'), 'b.js': js('a', 'bug(input);') }, { findings });
  const first = await whole();
  expect(await whole()).toMatchObject({ findings: first.findings, metadata: { tokenCostSaved: true } });
});

test("an edit to one of two files with the same text does not give the other its twin's answer", async () => {
  const findings = (request) => ({ findings: flagBugs(request).findings.filter(({ file }) => file === 'b.js') });
  const { write, whole } = await project(
    { 'a.js': js('a', 'bug(input);'), 'b.js': js('a', 'bug(input);') },
    { findings },
  );
  await whole();
  write({ 'a.js': js('a', 'other(input);') });
  expect((await whole()).findings).toMatchObject([{ file: 'b.js' }]);
});

test('a failed answer is never stored', async () => {
  const { whole, script } = await project({ 'a.js': js('a', 'bug(input);') }, { findings: () => 'Looks good to me!' });
  expect((await whole()).verdict).toBe('incomplete');
  script.findings = flagBugs;
  expect((await whole()).verdict).toBe('fail');
});
