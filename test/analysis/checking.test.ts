import { expect, test } from 'vitest';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { filler, finding, flagBugs, js, project, verdicts } from '../support/reviewer.ts';

const saying = (...findings) => ({ findings: () => ({ findings }) });
const TWICE = js('a', 'use(input);', 'one();', 'two();', 'three();', 'use(input);');

test('a quote that occurs twice goes to the nearest line, and is printed from the file', async () => {
  const { whole } = await project({ 'a.js': TWICE }, saying(finding('./a.js', 5, '6 use( input )')));
  expect((await whole()).findings).toMatchObject([{ file: 'a.js', line: 6, quote: 'use(input);', source: 'model' }]);
});

test('invented quotes and files are dropped with their reasons, and cost no challenge', async () => {
  const { whole, prompts } = await project(
    { 'a.js': TWICE },
    saying(finding('a.js', 2, 'invented();'), finding('b.js', 2, 'one();')),
  );
  const report = await whole();
  expect(report.verdict).toBe('pass');
  expect(report.metadata.dropped.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('quote'),
    expect.stringContaining('file'),
  ]);
  expect(prompts('verdicts')).toEqual([]);
  expect((await whole()).metadata.dropped).toHaveLength(2);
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

test('a finding may point at a caller that the change breaks, and at no other untouched code', async () => {
  const user = `import { load } from './a.js';\n${js('show', 'unrelated();', 'return load(input).name;')}`;
  const { write, work } = await project(
    { 'a.js': js('load', 'return {};'), 'b.js': user },
    saying(finding('b.js', 4, 'load(input).name'), finding('b.js', 3, 'unrelated();')),
  );
  write({ 'a.js': js('load', 'return null;') });
  const report = await work();
  expect(report.findings).toMatchObject([{ file: 'b.js', line: 4 }]);
  expect(report.metadata.dropped).toMatchObject([{ line: 3 }]);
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
  expect(report.metadata.dropped.map(({ line }) => line)).toEqual([4, 5, 6]);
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
    { 'a.js': js('a', 'bug(input);', `login("${token}");`), 'long.js': js('long', ...filler(3000)) },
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

test('two windows into one function show its signature once', async () => {
  const source = (value) => js('long', ...filler(40), `a(${value});`, ...filler(40, 'later'), `b(${value});`);
  const { write, work, prompts } = await project({ 'a.js': source(1) });
  write({ 'a.js': source(2) });
  await work();
  expect(prompts()[0].match(/function long/g)).toHaveLength(1);
});
