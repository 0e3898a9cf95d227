import { expect, test } from 'vitest';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { candidatesIn, filler, finding, flagBugs, js, project, verdicts } from '../support/reviewer.ts';

const saying = (...findings) => ({ findings: () => ({ findings }) });
const TWICE = js('a', 'use(input);', 'one();', 'two();', 'three();', 'use(input);');

test('a quote that occurs twice goes to the nearest line, and is printed from the file', async () => {
  const { whole } = await project({ 'a.js': TWICE }, saying(finding('./a.js', 5, '6 use( input )')));
  expect((await whole()).findings).toMatchObject([{ file: 'a.js', line: 6, quote: 'use(input);', source: 'model' }]);
});

test('a claim whose file and quote match nothing is dropped with its reason, and costs no challenge', async () => {
  const { whole, prompts } = await project({ 'a.js': TWICE }, saying(finding('b.js', 2, 'invented = 1;')));
  expect(await whole()).toMatchObject({ verdict: 'pass', metadata: { dropped: [{ file: 'b.js' }] } });
  expect(prompts('verdicts')).toEqual([]);
  expect((await whole()).metadata.dropped).toHaveLength(1);
});

test.each([
  ['a.js', 3, 'Line 3: charge(input.total, fee);'],
  ['a.js', 9, 'charge(input.sum, fee);'],
  ['a.js', 3, ''],
  ['a.js', 3, 'the call that charges'],
  ['b/a.js:3', 0, 'charge(input.total, fee)'],
  ['A.ts', 3, ''],
  ['billing.js', 70, 'charge(input.total, fee);'],
  ['other.js', 3, 'charge(input.total, fee);'],
])('a claim on %s:%i that quotes %j is placed, and judged against the real line', async (...claim) => {
  const files = {
    'a.js': js('a', 'one();', 'charge(input.total, fee);', 'two();'),
    'other.js': js('b', 'x();', 'y();'),
  };
  const { whole, prompts } = await project(files, saying(finding(...claim)));
  expect((await whole()).findings).toMatchObject([{ file: 'a.js', line: 3, quote: 'charge(input.total, fee);' }]);
  expect(candidatesIn(prompts('verdicts')[0])).toMatchObject([{ quote: 'charge(input.total, fee);' }]);
});

test('findings about removed code and about a deleted file survive', async () => {
  const { write, work } = await project(
    { 'a.js': js('a', 'start();', 'requireAdmin(input);', 'wipe();'), 'b.js': js('b', 'audit(input);') },
    saying(finding('a.js', 3, '-3   requireAdmin(input);'), finding('b.js', 1, 'audit(input)')),
  );
  write({ 'a.js': `\n${js('a', 'start();', 'wipe();')}`, 'b.js': null });
  expect((await work()).findings).toMatchObject([
    { file: 'a.js', line: 4, removedLine: 3, quote: 'requireAdmin(input);' },
    { file: 'b.js', line: 2, removedLine: 2, quote: 'audit(input);' },
  ]);
});

test('a claim on code that the change breaks stands until its cause or that code is edited', async () => {
  const user = `${js('show', ...filler(30), 'return registry.get(input).name;')}`;
  const claim = finding('b.js', 32, 'registry.get(input).name');
  const findings = ({ user }) => ({ findings: /^\+.*return null/m.test(user) ? [claim] : [] });
  const { write, work, prompts } = await project(
    { 'a.js': js('load', 'return {};'), 'b.js': user, 'c.js': '' },
    { findings },
  );
  write({ 'a.js': js('load', 'return null;'), 'c.js': js('c', 'one();') });
  expect((await work()).findings).toMatchObject([{ file: 'b.js', line: 32 }]);
  expect(prompts('verdicts')[0]).toContain('32   return registry.get');
  write({ 'c.js': js('c', 'two();') });
  expect((await work()).verdict).toBe('fail');
  write({ 'a.js': js('load', 'return [];') });
  expect((await work()).verdict).toBe('pass');
});

test('a refutation lapses with the code that it rests on', async () => {
  const judge = ({ user }) =>
    verdicts(user, () => (/^\d+ +rejectEmpty/m.test(user) ? { verdict: 'refuted', reason: 'gate rejects that.' } : {}));
  const { write, whole } = await project(
    { 'a.js': js('a', 'bug(input);'), 'b.js': js('gate', 'rejectEmpty(input);') },
    { verdicts: judge },
  );
  expect((await whole()).verdict).toBe('pass');
  write({ 'b.js': js('gate', 'pass(input);') });
  expect((await whole()).verdict).toBe('fail');
});

test('a look-up continues the conversation, and the challenge starts with the same text', async () => {
  const findings = (request) => ({ ...flagBugs(request), need: ['limits.yml'] });
  const { whole, model } = await project({ 'a.js': js('a', 'bug(input);'), 'limits.yml': 'most: 1\n' }, { findings });
  expect((await whole({}, ['a.js'])).findings).toHaveLength(1);
  const [first, second, challenge] = model.requests;
  expect(second.body.messages.slice(0, 2)).toEqual(first.body.messages);
  expect(second.body.messages.at(-1).content).toContain('most: 1');
  expect(challenge.system).toBe(first.system);
  expect(challenge.user.split('</file>')[0]).toBe(first.user.split('</file>')[0]);
});

test('a second look is told what was found, runs once, and its findings stay', async () => {
  const late = finding('a.js', 3, 'subtle();', { title: 'A race', description: 'Two callers collide.' });
  const findings = (request) => (request.user.includes('Wrong total') ? { findings: [late] } : flagBugs(request));
  const { whole } = await project({ 'a.js': js('a', 'bug(input);', 'subtle();') }, { findings });
  const summary = ({ findings, metadata }) => [findings.length, metadata.usage.calls];
  expect(summary(await whole())).toEqual([1, 2]);
  expect(summary(await whole({ thorough: true }))).toEqual([2, 2]);
  expect(summary(await whole({ thorough: true }))).toEqual([2, 0]);
  expect(summary(await whole())).toEqual([2, 0]);
});

test('one cause that two calls find is one finding, until the first is gone', async () => {
  const link = ({ user }) => verdicts(user, (_, index) => ({ sameAs: index || null }));
  const files = Object.fromEntries(
    ['a', 'b'].map((name) => [`${name}.js`, js(name, 'bug(input);', ...filler(140, name))]),
  );
  const { whole, prompts } = await project(files, { verdicts: link });
  await whole({}, ['a.js']);
  expect((await whole()).findings).toMatchObject([{ file: 'a.js' }]);
  expect(prompts('verdicts')).toHaveLength(3);
  expect(await whole({}, ['b.js'])).toMatchObject({ findings: [{ file: 'b.js' }], metadata: { tokenCostSaved: true } });
});

test("a rule's judgement is challenged once, and a vendor's token never", async () => {
  const files = {
    'a.js': `import { exec } from 'node:child_process';\napp.get('/', (req) => exec('ls ' + req.query.d));\n`,
    'b.js': `login("${fakeGithubToken('sure')}");\n`,
  };
  const refuting = ({ user }) => verdicts(user, () => ({ verdict: 'refuted', reason: 'A proxy strips it.' }));
  const { whole } = await project(files, { verdicts: refuting });
  expect((await whole({ offline: true })).findings).toHaveLength(2);
  const expected = { findings: [{ file: 'b.js' }], metadata: { dropped: [{ file: 'a.js' }] } };
  expect(await whole()).toMatchObject(expected);
  expect(await whole()).toMatchObject({ ...expected, metadata: { tokenCostSaved: true } });
});

test('the challenge confirms, lowers, removes and merges, and cannot add', async () => {
  const claims = ['critical', 'critical', 'high', 'critical', 'critical'].map((severity, index) =>
    finding('a.js', index + 2, `step${index}(input)`, { severity, suggestion: 'A private thought.' }),
  );
  const rulings = [{}, { verdict: 'overstated' }, { verdict: 'overstated' }, { verdict: 'refuted' }, { sameAs: 1 }];
  const { whole, prompts } = await project(
    { 'a.js': js('a', ...filler(6)) },
    {
      ...saying(...claims),
      verdicts: ({ user }) => ({
        ...verdicts(user, (_, index) => rulings[index]),
        findings: [finding('a.js', 7, 'step5')],
      }),
    },
  );
  const report = await whole();
  expect(report.findings).toMatchObject([
    { line: 2, severity: 'critical' },
    { line: 3, severity: 'high' },
  ]);
  expect(report.minor).toMatchObject([{ line: 4 }]);
  expect(report.metadata.dropped.map(({ line }) => line)).toEqual([5, 6]);
  expect(prompts('verdicts')).toEqual([expect.not.stringContaining('private thought')]);
});

test('when the challenge fails the candidates stay, and the next review makes that call alone', async () => {
  const { whole, script, prompts } = await project(
    { 'a.js': js('a', 'bug(input);') },
    { verdicts: () => 'I would rather not.' },
  );
  expect((await whole()).findings).toMatchObject([{ unchallenged: true }]);
  const finds = prompts().length;
  script.verdicts = ({ user }) => verdicts(user);
  const { findings, metadata } = await whole();
  expect(findings.map(({ unchallenged }) => unchallenged)).toEqual([undefined]);
  expect([metadata.usage.calls, prompts().length]).toEqual([1, finds]);
});

test('one cause is one finding, across packs and between a rule and the model', async () => {
  const token = fakeGithubToken('merge');
  const { whole, prompts } = await project(
    { 'a.js': js('a', 'bug(input);', `login("${token}");`), 'long.js': js('long', ...filler(6000)) },
    saying(
      finding('a.js', 2, 'bug(input);'),
      finding('a.js', 2, 'bug(input)', { title: 'The total is wrong' }),
      finding('a.js', 3, `login("${token}")`, { category: 'secret_leak', title: `Leaks ${token}` }),
    ),
  );
  const report = await whole();
  expect(prompts().length).toBeGreaterThan(2);
  expect(report.findings.map(({ line, source }) => `${line} ${source}`).sort()).toEqual(['2 model', '3 rule']);
  expect(JSON.stringify([report, prompts(), prompts('verdicts')])).not.toContain(token);
});

test('an exact fix becomes a replacement for the whole line', async () => {
  const { whole } = await project(
    { 'a.js': js('a', 'return sum / count; // mean') },
    saying(finding('a.js', 2, 'sum / count', { fix: 'count ? sum / count : 0' })),
  );
  expect((await whole()).findings[0].replacement).toBe('  return count ? sum / count : 0; // mean');
});

test('a pack that does not fit is split', async () => {
  const tooLong = ({ response }) =>
    void response
      .writeHead(400, { 'content-type': 'application/json' })
      .end('{"error":{"type":"exceed_context_size_error","message":"the request exceeds the available context size"}}');
  const { whole } = await project(
    { 'a.js': js('a', 'bug(input);'), 'b.js': js('b', 'fine();') },
    { findings: (request) => (request.user.match(/<file /g).length > 1 ? tooLong(request) : flagBugs(request)) },
  );
  const report = await whole();
  expect(report.findings).toHaveLength(1);
  expect(report.metadata.files.map(({ status }) => status)).toEqual(['reviewed', 'reviewed']);
});

test('a spent budget names what went unread, and the next run goes on from there', async () => {
  const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.js`, js(name, ...filler(900, name))]));
  const { whole } = await project(files);
  const first = await whole({ maxTokens: 18_000 });
  const count = ({ metadata }, wanted) => metadata.files.filter(({ status }) => status === wanted).length;
  expect(first.verdict).toBe('incomplete');
  expect(first.reason).toContain('budget');
  expect(count(first, 'reviewed')).toBeGreaterThan(0);
  const second = await whole();
  expect([second.verdict, count(second, 'cached')]).toEqual(['pass', count(first, 'reviewed')]);
});

test('packs that are never prepared, because the budget is spent, name it too', async () => {
  const files = Array.from({ length: 40 }, (_, index) => [`${index}.txt`, `${index} word, word.\n`.repeat(700)]);
  const { whole } = await project(Object.fromEntries(files));
  const { metadata } = await whole({ maxTokens: 100 });
  expect(metadata.files).toHaveLength(40);
  for (const file of metadata.files)
    expect(file).toMatchObject({ status: 'unreviewed', why: expect.stringContaining('budget') });
});

test('a dry run shows the very request, and sends nothing', async () => {
  const { whole, model } = await project({ 'a.js': js('a', 'fine();') });
  const { verdict, metadata } = await whole({ dryRun: true, perspectives: ['No globals'], context: 'A shop' });
  expect([verdict, model.requests.length]).toEqual(['incomplete', 0]);
  await whole({ perspectives: ['No globals'], context: 'A shop' });
  expect(model.requests).toMatchObject(metadata.dryRun.requests.map(({ system, user }) => ({ system, user })));
  expect(model.requests[0].user).toMatch(/No globals[^]*A shop/);
});

test.each([
  ['both looks', false, 2],
  ['only the second look, once the first is stored', true, 1],
])('a thorough dry run shows %s', async (_, isStored, count) => {
  const { whole, model } = await project({ 'a.js': js('a', 'fine();') });
  if (isStored) await whole();
  const { requests, inputTokens } = (await whole({ dryRun: true, thorough: true })).metadata.dryRun;
  expect(requests).toHaveLength(count);
  expect(inputTokens).toBe(requests.reduce((sum, { tokens }) => sum + tokens, 0));
  await whole({ thorough: true });
  expect(model.requests.slice(-count)).toMatchObject(requests.map(({ system, user }) => ({ system, user })));
});

test('two windows into one function show its signature once', async () => {
  const source = (value) => js('long', ...filler(80), `a(${value});`, ...filler(80, 'later'), `b(${value});`);
  const { write, work, prompts } = await project({ 'a.js': source(1) });
  write({ 'a.js': source(2) });
  await work();
  expect(prompts()[0].match(/function long/g)).toHaveLength(1);
});

test('of two claims with one cause, the graver is reported', async () => {
  const claims = [
    finding('a.js', 2, 'step0'),
    finding('a.js', 6, 'step4', { severity: 'critical', title: 'Lost data' }),
  ];
  const link = ({ user }) => verdicts(user, (_, index) => ({ sameAs: index || null }));
  const { whole } = await project({ 'a.js': js('a', ...filler(6)) }, { ...saying(...claims), verdicts: link });
  expect((await whole()).findings).toMatchObject([{ line: 6, severity: 'critical' }]);
});

test("a rule's claims on two copies of a line keep a ruling each", async () => {
  const call = "    exec('ls ' + req.query.d);\n";
  const text = `import { exec } from 'node:child_process';\napp.get('/', (req) => {\n  if (a) {\n${call}  } else {\n${call}  }\n});\n`;
  const lastIsSafe = ({ user }) => verdicts(user, ({ line }) => (line === 6 ? { verdict: 'refuted' } : {}));
  const { whole } = await project({ 'a.js': text }, { verdicts: lastIsSafe });
  expect((await whole()).findings).toMatchObject([{ line: 4 }]);
  expect((await whole()).findings).toMatchObject([{ line: 4 }]);
});
