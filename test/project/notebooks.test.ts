import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { cliReport } from '../support/cli.ts';
import { fakeGithubToken } from '../support/fake-secrets.ts';
import { project } from '../support/reviewer.ts';

const plot = (seed) => `iVBORw0KGgo${createHash('sha512').update(seed).digest('base64url').repeat(500)}`;
const cell = (source, seed = 'a', type = 'code') => ({
  cell_type: type,
  execution_count: seed.length,
  metadata: {},
  outputs: [
    { output_type: 'display_data', data: { 'image/png': plot(seed) } },
    { output_type: 'stream', text: Array.from(seed, (letter) => `PRINTED ${letter}\n`) },
  ],
  source: source.split(/(?<=\n)/),
});

describe.each([
  ['indented', 1],
  ['on one line', 0],
])('a notebook saved %s', (_, indent) => {
  const notebook = (...cells) => JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, indent);

  test('shows its changed cell as source, and a finding points at the line in the file', async () => {
    const { write, work, prompts } = await project({
      'a.ipynb': notebook(cell('untouched()'), cell('load()\nload()')),
    });
    const text = notebook(cell('untouched()', 'bb'), cell('load()\nload()\nbug("net")', 'ccc'));
    write({ 'a.ipynb': text });
    const { findings } = await work();
    expect(prompts()[0]).toMatch(/^\d+ load\(\)\n\d+ load\(\)\n\+\d+ bug\("net"\)$/m);
    expect([...prompts(), ...prompts('verdicts')].join()).not.toMatch(/iVBOR|PRINTED|execution_count/);
    expect(findings).toHaveLength(1);
    expect(text.split('\n')[findings[0].line - 1]).toContain('bug(');
    expect(findings[0].quote).toContain('bug(');
  });

  test("a cell's password is masked in findings, and in other files", async () => {
    const { whole, prompts } = await project({
      'a.ipynb': notebook(cell('password = "thunderbolt"\nbug(password)\nsecret = "marmalade77"')),
      'b.js': 'greet("marmalade77");\n',
    });
    const report = await whole();
    expect(report.findings).toHaveLength(1);
    expect(JSON.stringify([report, prompts(), prompts('verdicts')])).not.toMatch(/thunderbolt|marmalade77/);
  });

  test('costs no call when only its outputs change', async () => {
    const { write, work, prompts } = await project({ 'a.ipynb': notebook(cell('draw()')) });
    write({ 'a.ipynb': notebook(cell('draw()', 'bb')) });
    expect(await work()).toMatchObject({ verdict: 'pass', metadata: { files: [{ status: 'inert' }] } });
    expect(prompts()).toEqual([]);
  });

  test.each([
    ['a lost line break comments out a call', [{ ...cell(''), source: ['# check', 'guard()'] }]],
    ['a comment poses as the heading of a cell', [cell('# check\nguard()\n# %% [markdown]\nwipe()')]],
  ])('is read when %s', async (_, cells) => {
    const rest = cell('wipe()', 'a', 'markdown');
    const { write, work, prompts } = await project({ 'a.ipynb': notebook(cell('# check\nguard()'), rest) });
    write({ 'a.ipynb': notebook(...cells, ...(cells[0].source.length > 2 ? [] : [rest])) });
    await work();
    expect(prompts()[0]).toMatch(/^\+\d+ +# (checkguard|%% \[markdown)/m);
  });

  test('shows a heading that is split over two strings as the comment that it is', async () => {
    const { whole, prompts } = await project({
      'a.ipynb': notebook({ ...cell(''), source: ['# %', '% [markdown]\n', 'wipe()'] }),
    });
    await whole();
    expect(prompts()[0]).toMatch(/^\d+  # %% \[markdown/m);
  });

  test('quotes no output where the file escapes the source in its own way', async () => {
    const text = notebook(cell('bug("é")', 'ccc')).replace('é', '\\u00e9');
    const { whole, prompts } = await project({ 'a.ipynb': text });
    const [{ quote }] = (await whole()).findings;
    expect(quote).toContain('bug(');
    expect(quote + prompts('verdicts').join()).not.toMatch(/iVBOR|PRINTED/);
  });

  test('does not pass when only its JSON breaks', async () => {
    const { write, work } = await project({ 'a.ipynb': notebook(cell('draw()')) });
    write({ 'a.ipynb': `${notebook(cell('draw()'))},` });
    expect((await work()).verdict).toBe('incomplete');
  });

  test('costs no call when it is run again, but does when it loses a cell', async () => {
    const { write, whole, prompts } = await project({ 'a.ipynb': notebook(cell('guard()'), cell('draw()')) });
    await whole();
    write({ 'a.ipynb': notebook(cell('guard()', 'bb'), cell('draw()', 'cccc')) });
    await whole();
    expect(prompts()).toHaveLength(1);
    write({ 'a.ipynb': notebook(cell('draw()', 'dd')) });
    await whole();
    expect(prompts()[1]).toMatch(/^-\d+ guard\(\)$/m);
    expect(prompts().join()).not.toMatch(/iVBOR|PRINTED/);
  });

  test('shows text that becomes code, and a secret that changes, masked', async () => {
    const [old, token] = [fakeGithubToken('old'), fakeGithubToken('new')];
    const { write, work, prompts } = await project({
      'a.ipynb': notebook(cell('wipe()', 'a', 'markdown'), cell(`login("${old}")`)),
    });
    write({ 'a.ipynb': notebook(cell('wipe()'), cell(`login("${token}")`)) });
    await work();
    expect(prompts()[0]).toMatch(/^\+\d+ # %% \[code\]$[^]*wipe\(\)[^]*^\+\d+ login/m);
    expect(prompts()[0]).not.toMatch(new RegExp(`${old}|${token}`));
  });
});

test.each(['diff text', 'broken JSON'])('a notebook known as %s shows its source, and no output', async (kind) => {
  const notebook = (...cells) => JSON.stringify({ cells }, null, 1);
  const { write, git, run, work, prompts } = await project({ 'a.ipynb': notebook(cell('draw("gross")')) });
  write({ 'a.ipynb': notebook(cell('draw("net")', 'b')) + (kind === 'broken JSON' ? '\n>>>>>>> theirs\n' : '') });
  const text = git('diff');
  if (kind === 'diff text') {
    git('rm', '--quiet', '--force', 'a.ipynb');
    await run({ kind: 'diff', text: `${text.replace(/^index .*\n/m, '').replaceAll('a.ipynb', 'b.ipynb')}\n` });
  } else await work();
  expect(prompts()[0]).toMatch(/^\+\d+ draw\("net"\)$/m);
  expect(prompts()[0]).not.toMatch(/iVBOR|PRINTED/);
});

describe.each([1, 2, 4, '\t'])('the diff of a notebook indented by %j, without its project', (indent) => {
  const lines = (word, changed = -1) =>
    Array.from({ length: 20 }, (_, at) => `${word}(${at === changed ? 'new' : at})\n`);
  const notebook = (source, text, data = {}) => {
    const outputs = [
      { name: 'stdout', output_type: 'stream', text },
      { data: { 'application/json': data, 'text/plain': text }, output_type: 'execute_result' },
    ];
    return `${JSON.stringify({ cells: [{ cell_type: 'code', outputs, source }], nbformat: 4 }, null, indent)}\n`;
  };
  const start = notebook(lines('step'), lines('PATIENT'));
  async function reviewOf(text, context = 3) {
    const { write, git, env, model, prompts } = await project({ 'a.ipynb': start });
    write({ 'a.ipynb': text });
    const { verdict, metadata } = await cliReport(['-'], { env, input: git('diff', `-U${context}`) });
    expect(JSON.stringify(model.requests)).not.toContain('PATIENT');
    return { verdict, ...metadata.files[0], sent: prompts().join() };
  }

  test('shows the source, and holds back what may be output without passing it', async () => {
    expect(await reviewOf(notebook(lines('step', 10), lines('PATIENT')))).toMatchObject({
      verdict: 'pass',
      sent: expect.stringContaining('step(new)'),
    });
    expect(await reviewOf(notebook(lines('step', 10), lines('PATIENT', 10)))).toMatchObject({
      verdict: 'incomplete',
      why: expect.stringContaining('source or outputs'),
      sent: expect.stringContaining('step(new)'),
    });
  });

  test('costs no call where the hunks show that only outputs change', async () => {
    expect(await reviewOf(notebook(lines('step'), lines('PATIENT', 1)))).toMatchObject({ status: 'inert', sent: '' });
  });

  if (indent !== 1) return;

  test('does not send an output that has the keys of a cell', async () => {
    const text = notebook(lines('step', 0), lines('PATIENT'), { input: 'PATIENT', source: ['PATIENT'] });
    expect((await reviewOf(text)).sent).toContain('step(new)');
  });

  test.each([
    ['is indented like an output', 3, start.replace('"step(10)', '  "wipe()\\n",\n    "step(10)')],
    ['ends a cell early', 0, start.replace('"step(10)\\n",', '"step(10)\\n",\n    ""], "notes": [')],
  ])('does not pass source that %s', async (_, context, text) => {
    expect((await reviewOf(text, context)).verdict).toBe('incomplete');
  });

  test('shows a line that moves from one hunk to another', async () => {
    const [first, moved, ...rest] = lines('step');
    const text = notebook([first, ...rest.toSpliced(15, 0, moved)], lines('PATIENT'));
    expect((await reviewOf(text, 0)).sent).toMatch(/^\+\d+ step\(1\)$/m);
  });
});
