import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { fakePassword } from '../support/fake-secrets.ts';
import { expect, test } from 'vitest';
import { filler, finding, flagBugs, js, project } from '../support/reviewer.ts';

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

test('clean code that is read again for a change elsewhere is asked only about that, and other code in full', async () => {
  const using = (name, ...rest) => js(name, 'rate(input);', ...rest);
  const source = (...rest) =>
    `import { rate } from './rate.js';\n${using('clean')}${using('faulty', 'bug();')}${using('edited', ...rest)}`;
  const { write, whole, prompts } = await project({ 'a.js': source(), 'rate.js': js('rate', 'return 1;') });
  const noteAfter = async (files, options = {}) => {
    write(files);
    const [asked, { findings }] = [prompts().length, await whole(options, ['a.js'])];
    expect(findings).toHaveLength(1);
    return /^! lines (.*) passed an earlier review/m.exec(prompts()[asked])?.[1];
  };
  expect(await noteAfter({})).toBeUndefined();
  expect(await noteAfter({ 'rate.js': js('rate', 'return 2;'), 'a.js': source('more();') })).toBe('2-4');
  expect(await noteAfter({ 'rate.js': js('rate', 'return 3;') })).toBe('2-4, 9-12');
  // One look does not stand for two.
  expect(await noteAfter({ 'rate.js': js('rate', 'return 4;') }, { thorough: true })).toBeUndefined();
  expect(await noteAfter({ 'rate.js': js('rate', 'return 5;') }, { fresh: true })).toBeUndefined();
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

const GUARD = 'app.use(login);\n';
const ROUTES = js('list', 'show();') + js('wipe', 'drop();');

test.each([
  [
    'a statement between definitions',
    { 'a.js': `${GUARD}app.use(cors);\n${ROUTES}` },
    { 'a.js': `app.use(cors);\n${ROUTES}` },
  ],
  ['a line of a function', { 'a.js': js('f', GUARD.trim(), 'go();') + ROUTES }, { 'a.js': js('f', 'go();') + ROUTES }],
  [
    'a function that another replaces',
    { 'a.js': js('f', GUARD.trim()) + ROUTES },
    { 'a.js': js('g', 'go();') + ROUTES },
  ],
  ['all of a file', { 'guard.js': GUARD, 'a.js': ROUTES }, { 'guard.js': '' }],
  ['a file', { 'guard.js': GUARD, 'a.js': ROUTES }, { 'guard.js': null }],
  ['the only edit of a file', { 'old.js': `${GUARD}start();\n`, 'a.js': ROUTES }, { 'old.js': 'start();\n' }],
])('the loss of %s is shown, and a claim on it stays', async (_, first, second) => {
  const findings = ({ user }) => ({
    findings: /^-\d+ +app.use\(login/m.test(user) ? [finding('a.js', 1, 'drop();')] : [],
  });
  for (const mode of ['work', 'whole']) {
    const reviews = await project({ 'old.js': 'start();\n' }, { findings });
    const after = async (files) => (reviews.write(files), (await reviews[mode]()).verdict);
    expect([await after(first), await after(second), await after({})]).toEqual(['pass', 'fail', 'fail']);
    expect(await after({ 'other.js': 'more();\n' })).toBe('fail');
    expect(await after(first)).toBe('pass');
  }
});

test('a difference whose call failed is still due', async () => {
  const { write, whole, script, prompts } = await project({ 'a.js': GUARD + ROUTES });
  await whole();
  script.findings = () => 'No.';
  write({ 'a.js': ROUTES });
  expect((await whole()).verdict).toBe('incomplete');
  script.findings = flagBugs;
  write({ 'a.js': ROUTES + js('more', 'go();') });
  expect((await whole()).verdict).toBe('pass');
  expect(prompts().at(-1)).toContain('-1 app.use(login)');
});

test('going back to a version that was reviewed costs nothing', async () => {
  const { write, whole } = await project({ 'a.js': GUARD + ROUTES });
  await whole();
  write({ 'a.js': js('other', 'go();') });
  await whole();
  write({ 'a.js': GUARD + ROUTES });
  expect(calls(await whole())).toBe(0);
});

test('a file that has been excluded since is not sent as a deleted one', async () => {
  const { write, whole, prompts } = await project({ 'private/notes.js': 'heron();\n', 'a.js': ROUTES });
  await whole();
  write({ '.coldread.json': '{"exclude": ["private/"]}' });
  await whole();
  expect(prompts().slice(1).join()).not.toContain('heron');
});

test('a model that repeats its claim on the line that a fix removes is not believed', async () => {
  const findings = ({ user }) => ({ findings: user.includes('bug(') ? [finding('a.js', 2, 'bug(input);')] : [] });
  const { write, whole } = await project({ 'a.js': js('a', 'bug(input);') + ROUTES }, { findings });
  expect((await whole()).verdict).toBe('fail');
  write({ 'a.js': js('a', 'mended(input);') + ROUTES });
  expect([(await whole()).verdict, (await whole()).verdict]).toEqual(['pass', 'pass']);
});

test('a review in several batches finds all, repeats for free, and masks a secret that only its last file names', async () => {
  const password = fakePassword('batches');
  const bulk = (file) => Array.from({ length: 4000 }, (_, index) => js(`f${file}x${index}`, 'go();')).join('');
  const { write, whole, prompts } = await project({
    'a.js': js('a', `bug("${password}");`) + bulk(0),
    ...Object.fromEntries([1, 2, 3].map((file) => [`m${file}.js`, bulk(file)])),
    'z.js': `const dbPassword = "${password}";\n${js('z', 'bug(input);')}`,
  });
  const models = ({ findings }) => findings.flatMap(({ source, file }) => (source === 'model' ? file : []));
  const first = await whole();
  expect([models(first), first.metadata.files.map(({ status }) => status)]).toEqual([
    ['a.js', 'z.js'],
    Array(5).fill('reviewed'),
  ]);
  expect(await whole()).toMatchObject({ findings: first.findings, metadata: { tokenCostSaved: true } });
  write({ 'm2.js': bulk(2).replace('go();', 'bug();') });
  expect(models(await whole())).toEqual(['a.js', 'm2.js', 'z.js']);
  expect(prompts().join()).not.toContain(password);
});

test.each(['marmalade' + 77, 'hazel' + 'nutty'])(
  'the password %s, which a later file names, is neither sent nor stored where an earlier one uses it',
  async (password) => {
    const { whole, prompts, env } = await project({
      'a.js': js('a', `bug("${password}");`),
      'z.js': `const password = "${password}";\n`,
    });
    const report = await whole();
    expect(report.findings).toHaveLength(1);
    expect(JSON.stringify([report, prompts(), prompts('verdicts')])).not.toContain(password);
    const stored = readdirSync(env.COLDREAD_HOME, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
      .join('\n')
      .replace(/ z(H4sI\S+)/g, (_, packed) => gunzipSync(Buffer.from(packed, 'base64')).toString());
    expect(stored).toContain('bug(');
    expect(stored).not.toContain(password);
  },
);

test('a secret that an unchanged file names is masked in an edited one', async () => {
  const password = 'marmalade' + 77;
  const { write, whole, prompts } = await project({ 'test/z.js': `const dbPassword = "${password}";\n` });
  await whole();
  write({ 'a.js': js('a', `use("${password}");`) });
  await whole();
  expect(prompts()).toEqual([expect.not.stringContaining(password), expect.not.stringContaining(password)]);
});

test.each([
  ['run.php', '<?php run();\n\0'],
  ['run.sh', 'run now\n# \0\n'],
  ['run', '\nrun now\n'],
  ['bare', '\nreboot\n#\0\n'],
  ['run.zsh', '\nrun\tnow\n#\0\n'],
  ['sourced.conf', '\nrun now\n# \0\n'],
])('%s, in single bytes behind the mark of UTF-16, does not count as read', async (path, code) => {
  const { write, work } = await project({ 'a.js': 'start();\n' });
  write({ [path]: Buffer.from(`\xff\xfe${code}`, 'latin1') });
  expect((await work()).verdict).toBe('incomplete');
});

test.each(['run', 'run.zsh'])('nor does %s in a folder', async (path) => {
  const { whole } = await project({ 'a.js': 'start();\n', [path]: Buffer.from('\xff\xfe\nreboot\n#\0\n', 'latin1') });
  expect((await whole()).verdict).toBe('incomplete');
});

test('a comment that was inert is read once another file loads its text', async () => {
  const text = (comment, call) => `// ${comment}\n${js('gap', ...filler(30))}${js('a', call)}`;
  const { write, work, prompts } = await project({ 'a.js': text('One remark.', 'one();') });
  write({ 'a.js': text('Another remark.', 'two();') });
  await work();
  expect(prompts().join()).not.toMatch(/^\+1 /m);
  write({ 'b.js': "send(readFileSync('a.js', 'utf8'));\n" });
  await work();
  expect(prompts().join()).toMatch(/^\+1 \/\/ Another remark/m);
});

test('a removed line that is added elsewhere is still shown as gone from its place', async () => {
  const routes = filler(60, 'route').join('\n');
  const guard = js('guard', 'check(input);');
  const { write, whole, prompts, script } = await project({ 'a.js': `${guard}${routes}\n` });
  await whole();
  script.findings = () => 'no answer';
  write({ 'a.js': `${routes}\n` });
  expect((await whole()).verdict).toBe('incomplete');
  script.findings = () => ({ findings: [] });
  write({ 'a.js': `${routes}\n${guard}` });
  await whole();
  expect(prompts().at(-1)).toMatch(/^-\d+ +check\(input\)/m);
});

test("a rule's stored result ends when the file that calls it changes", async () => {
  const route = (value) => `import { runReport } from './run.js';\napp.get('/', (req) => runReport(${value}));\n`;
  const { write, whole } = await project({
    'run.js':
      "import { exec } from 'child_process';\nexport function runReport(name) {\n  exec('report ' + name);\n}\n",
    'route.js': route("'daily'"),
  });
  const rulesAfter = async (files) => (
    write(files),
    (await whole({ offline: true }, ['run.js'])).findings.map(({ rule }) => rule)
  );
  expect([await rulesAfter({}), await rulesAfter({})]).toEqual([[], []]);
  expect(await rulesAfter({ 'route.js': route('req.query.name') })).toEqual(['flow/command']);
  expect(await rulesAfter({})).toEqual(['flow/command']);
  expect(await rulesAfter({ 'route.js': route("'daily'") })).toEqual([]);
  expect(await rulesAfter({ 'other.ts': route('req.query.name') })).toEqual(['flow/command']);
});

test('a finding stays open when its file turns binary', async () => {
  const { write, work } = await project({ 'a.js': js('a', 'go();') });
  write({ 'a.js': js('a', 'bug();') });
  await work({ sessionId: 's' });
  write({ 'a.js': js('a', 'bug();') + '\0'.repeat(100) });
  const { stillOpen, fixed } = await work({ sessionId: 's' });
  expect([stillOpen.length, fixed]).toEqual([1, []]);
});
