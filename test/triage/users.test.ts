import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { loadSubject } from '../../src/input/load.ts';
import { triage } from '../../src/triage/triage.ts';
import { cliReport } from '../support/cli.ts';
import { repository } from '../support/workspace.ts';
import { changed, sides, subjectOf } from './changes.ts';

const RULE = '«Never→Always» give a refund to those who ask.\n';

async function kindOf(path, others, marked = RULE) {
  const file = changed(path, sides(marked));
  return (await triage(file, subjectOf([file], others), 'security')).kind;
}

describe("what agents' instructions pull in is read", () => {
  it.each([
    ['docs/style.md', { 'CLAUDE.md': 'Follow @docs/style.md.\n' }],
    ['api/style-guide.md', { 'api/CLAUDE.md': 'Follow @style-guide.md\r\n' }],
    ['docs/style.md', { 'api/AGENTS.md': 'See [the style](../docs/style.md#names).\n' }],
    ['docs/style.md', { 'AGENTS.md': 'The rules are in **`docs/style.md`**\n' }],
    ['docs/house style.md', { 'AGENTS.md': '[Style](docs/house%20style.md)\n' }],
    ['docs/règles.md', { 'GEMINI.md': '@./docs/règles.md\n' }],
    ['README.md', { 'CLAUDE.md': '@README\n' }],
    ['docs/c.md', { 'CLAUDE.md': '@docs/a.md\n', 'docs/a.md': '@b.md\n', 'docs/b.md': '@a.md and [c](c.md)\n' }],
    ['docs/team/a.md', { 'AGENTS.md': 'Read everything in docs/team/ first.\n' }],
    ['docs/style.md', { '.cursor/rules/a.mdc': '[style](mdc:docs/style.md)\n' }],
    ['docs/style.md', { '.claude/skills/a/SKILL.md': 'Use docs/style.md\n' }],
    ['docs/style.md', { 'opencode.json': '{ "instructions": ["docs/*.md"] }\n' }],
    ['CONTRIBUTING.md', { '.gemini/settings.json': '{ "contextFileName": "CONTRIBUTING.md" }\n' }],
    ['docs/style.md', { '.aider.conf.yml': 'read:\n  - docs/other.md\n  - docs/style.md\n' }],
  ])('%s with %j', async (path, others) => expect(await kindOf(path, others)).toBe('read'));

  it('and so are the comments of code that they import, but not of code that they mention', async () => {
    const kindWith = (line) => kindOf('src/a.js', { 'CLAUDE.md': line }, '// «Old→New» words.\na();\n');
    expect([await kindWith('Copy @src/a.js\n'), await kindWith('It is in src/a.js\n')]).toEqual(['read', 'inert']);
  });

  it.skipIf(process.platform === 'win32')('also through a symbolic link', async () => {
    const [before, after] = sides(RULE);
    const { dir, commit } = repository({ 'docs/a.md': before, 'docs/b.md': before });
    symlinkSync('docs/a.md', join(dir, 'CLAUDE.md'));
    commit();
    commit({ 'docs/a.md': after, 'docs/b.md': after });
    const subject = await loadSubject({ kind: 'range', range: 'HEAD~1..HEAD' }, dir);
    const decisions = await Promise.all(subject.files.map((file) => triage(file, subject, 'security')));
    expect(decisions.map(({ kind }) => kind)).toEqual(['read', 'inert']);
  });
});

describe('what code loads is read', () => {
  it.each([
    ['bot/triage.md', { 'bot/bot.py': "SYSTEM = open('bot/triage.md').read()\n" }],
    ['bot/triage.md', { 'bot/bot.py': "SYSTEM = (HERE / 'triage.md').read_text()\n" }],
    ['bot/triage.md', { 'a.ts': "import text from '@/bot/triage.md?raw';\n" }],
    ['bot/triage.md', { 'a.js': 'read(`${__dirname}/bot/${name}.md`);\n' }],
    ['bot/triage.md', { 'bot/a.py': 'def get(name):\n    return (HERE / f"{name}.md").read_text()\n' }],
    ['bot/triage.md', { 'app/a.py': 'def get(n):\n    return open(BASE + n + ".md")\nget("triage")\n' }],
    ['bot/triage.md', { 'a.cs': 'File.ReadAllText(@"bot\\triage.md");\n' }],
    ['bot/triage.md', { 'a.csproj': '<EmbeddedResource Include="bot\\*.md" />\n' }],
    ['bot/triage.md', { 'bot/a.go': '//go:embed *.md\nvar texts embed.FS\n' }],
    ['kb/en/a.md', { 'a.go': '//go:embed all:kb\nvar texts embed.FS\n' }],
    ['kb/a.md', { 'src/a.py': "for page in Path('kb').glob('*.md'):\n    use(page)\n" }],
    ['kb/a.md', { 'src/a.py': "KB = 'kb'\nfor name in os.listdir(KB):\n    use(name)\n" }],
    ['kb/a.md', { 'src/settings.py': "KB_DIR = BASE / 'kb'\n" }],
    ['kb/a.md', { 'a.py': "def get(n):\n    return os.path.join(os.path.dirname(__file__), 'kb', n)\n" }],
    ['kb/a.md', { 'A.java': 'Files.list(Paths.get("kb"));\n' }],
    ['kb/a.md', { 'a.js': "const get = (name) => fs.readFileSync('./kb/' + name);\n" }],
    ['docs/a.md', { 'tests/test_docs.py': "for page in (ROOT / 'docs').iterdir():\n    run(page)\n" }],
    ['kb/a.md', { 'chart/a.yaml': '{{ (.Files.Glob "kb/*").AsConfig }}\n' }],
    ['kb/a.md', { 'app.yaml': 'knowledge_dir: kb\n' }],
    ['kb/a.md', { 'src/a.rb': 'Dir["kb/**/*.{md,txt}"].each { |f| use f }\n' }],
    ['docs/a.md', { 'rag/a.py': 'pages = SimpleDirectoryReader(\n    "docs",\n)\n' }],
    ['docs/a.md', { 'tools/a.js': "globSync('**/*.md');\n" }],
    ['kb/a.md', { 'run.sh': 'for f in kb/*; do\n  ask < "$f"\ndone\n' }],
    ['kb/a.md', { Makefile: 'ask:\n\tcat kb/*.md | llm\n' }],
    ['kb/a.md', { '.github/workflows/a.yml': '      - run: node bot.js kb/a.md\n' }],
    ['kb/my notes (old).md', { 'a.php': "<?php\nfile_get_contents('kb/my notes (old).md');\n" }],
    ['README.md', { 'src/lib.rs': '#![doc = include_str!("../README.md")]\n' }],
    ['docs/a.rst', { 'tox.ini': 'addopts = --doctest-glob=*.rst\n' }],
    ['kb/part.md', { 'a.py': "open('bot/a.md')\n", 'bot/a.md': '{% include "kb/part.md" %}\n' }],
    ['kb/part.md', { 'templates/a.j2': '{% include "kb/part.md" %}\n' }],
  ])('%s with %j', async (path, others) => expect(await kindOf(path, others)).toBe('read'));

  it.each([
    [undefined, "open('kb/a.md')\n"],
    ["open('kb/a.md')\n", undefined],
  ])('when the change itself turns %j into %j', async (before, after) => {
    const [page, code] = [changed('kb/a.md', sides(RULE)), changed('a.py', [before, after])];
    expect((await triage(page, { ...subjectOf([page, code]), revision: undefined }, 'security')).kind).toBe('read');
  });

  it('with its comments, when it is code taken in as text', async () => {
    const kindWith = (line) => kindOf('a.sql', { 'a.js': line }, '-- «Old→New» words.\nSELECT 1;\n');
    expect(await kindWith("ask(readFileSync('a.sql'));\n")).toBe('read');
    expect(await kindWith("log('a.sql');\n")).toBe('inert');
  });

  it('with its comments, when it is data that is not parsed', async () => {
    const kindWith = (line) => kindOf('a.yml', { 'a.py': line }, '# «Old→New» words.\na: 1\n');
    expect(await kindWith("ask(open('a.yml').read())\n")).toBe('read');
    expect(await kindWith("yaml.safe_load(open('a.yml'))\n")).toBe('inert');
  });

  it('and so is a page outside the docs when the search cannot cover the project', async () => {
    const files = ['bot/a.md', 'docs/a.md'].map((path) => changed(path, sides(RULE)));
    const subject = subjectOf(files);
    subject.revision.isPartial = true;
    const decisions = await Promise.all(files.map((file) => triage(file, subject, 'security')));
    expect(decisions.map(({ kind }) => kind)).toEqual(['read', 'inert']);
  });
});

describe('a page that is only mentioned, shipped or published stays inert', () => {
  it.each([
    ['docs/other.md', { 'CLAUDE.md': 'Follow @docs/style.md\n\n- `docs/`: the manual\n' }],
    ['docs/style.md', { 'CLAUDE.md': 'Follow @api/style.md\n' }],
    ['docs/a.md', { 'AGENTS.md': 'See README.md\n', 'README.md': '[a](docs/a.md)\n' }],
    ['docs/a.md', { 'README.md': '[a](docs/a.md)\n', 'docs/index.md': '{% include "a.md" %}\n' }],
    ['docs/a.md', { 'a.js': "// See docs/a.md\nrun(); // docs/a.md\nopen('https://example.com/docs/a.md');\n" }],
    ['docs/a.md', { 'a.js': "app.get('/docs', docs);\nimport docs from './docs';\n" }],
    ['docs/models/a.md', { 'app/urls.py': "path('models/', view)\n", 'a.html': '<a href="/docs/">Docs</a>\n' }],
    ['docs/a.md', { 'tests/test_a.py': "load('docs')\n", 'a.py': "open(join('docs', 'b.md'))\n" }],
    ['LICENSE', { 'a.js': "show('License');\n" }],
    ['docs/a.md', { 'mkdocs.yml': 'nav:\n  - a.md\n', '.npmignore': 'docs/\n' }],
    ['docs/a.md', { '.github/workflows/a.yml': "paths-ignore:\n  - 'docs/**'\n  - '*.md'\n" }],
    ['docs/a.md', { 'package.json': '{ "scripts": { "lint": "prettier --check **/*.md" } }\n' }],
    ['docs/a.md', { 'a.py': "Path('kb').glob('*.md')\n", 'kb/b.md': 'Words.\n' }],
    ['README.md', { 'a.py': "Path('kb').glob('*.md')\n", 'kb/b.md': 'Words.\n' }],
    ['README.md', { 'setup.py': "long_description = open('README.md').read()\n" }],
    ['api/README.md', { 'a.js': "serve(join(root, 'api'));\n" }],
  ])('%s with %j', async (path, others) => expect(await kindOf(path, others)).toBe('inert'));
});

it('reads a page that is loaded by its name and its extension apart', async () => {
  const loader = 'let url = Bundle.main.url(forResource: "tone", withExtension: "md")\n';
  expect(await kindOf('Texts/tone.md', { 'App.swift': loader })).toBe('read');
});

it('reads doc comments that become a schema', async () => {
  const marked = '#[derive(JsonSchema)]\nstruct Order {\n    /// «Never→Always» refund it\n    id: i32,\n}\n';
  expect(await kindOf('src/order.rs', {}, marked)).toBe('read');
});

it('reads a page that only an excluded program loads', async () => {
  const [before, after] = sides(RULE);
  const bot = { '.coldread.json': '{"exclude":["bot/"]}', 'bot/a.py': "open('docs/a.md')\n" };
  const { dir, git, write } = repository({ ...bot, 'docs/a.md': before, 'docs/b.md': before });
  write({ 'docs/a.md': after, 'docs/b.md': after });
  for (const input of [{ kind: 'work' }, { kind: 'diff', text: git('diff') }] as const) {
    const subject = await loadSubject(input, dir);
    const decisions = await Promise.all(subject.files.map((file) => triage(file, subject, 'security')));
    expect(decisions.map(({ kind }) => kind)).toEqual(['read', 'inert']);
  }
});

it('reads the loss of an image whose name code puts together', async () => {
  const file = changed('icons/cart.svg', ['<svg></svg>\n', undefined]);
  const kindWith = async (code) => (await triage(file, subjectOf([file], { 'a.js': code }), 'security')).kind;
  expect([await kindWith('show(`icons/${name}.svg`);'), await kindWith('show(`flags/${name}.svg`);')]).toEqual([
    'read',
    'inert',
  ]);
});

it('searches once, however many pages change', async () => {
  const files = Array.from({ length: 30 }, (_, index) => changed(`docs/${index}.md`, sides(RULE)));
  const subject = subjectOf(files, { 'a.js': 'run();\n' });
  const search = vi.spyOn(subject.revision, 'search');
  for (const file of files) expect((await triage(file, subject, 'security')).kind).toBe('inert');
  expect(search).toHaveBeenCalledTimes(1);
});

it.each([
  [3, 'docs/a.md', ['read', 'inert']],
  [51, 'nothing', ['read', 'read']],
])('a program of %i MB that loads %s leaves two pages %j', async (megabytes, loaded, kinds) => {
  const [before, after] = sides(RULE);
  const program = `${`// ${'-'.repeat(1020)}\n`.repeat(megabytes * 1024)}readFileSync('${loaded}');\n`;
  const { dir, commit } = repository({ 'docs/a.md': before, 'docs/b.md': before, 'app.js': program });
  commit({ 'docs/a.md': after, 'docs/b.md': after });
  for (const range of ['HEAD~1..HEAD', 'HEAD~1']) {
    const subject = await loadSubject({ kind: 'range', range }, dir);
    const decisions = await Promise.all(subject.files.map((file) => triage(file, subject, 'security')));
    expect(decisions.map(({ kind }) => kind)).toEqual(kinds);
  }
});

it.skipIf(process.platform === 'win32')('ends although a link leads to the folder that holds it', async () => {
  const { dir, git, write } = repository({ 'docs/a.md': 'Some words.\n' });
  symlinkSync('.', join(dir, 'docs/latest'));
  git('add', '--all');
  git('commit', '--message', 'Link');
  write({ 'docs/a.md': 'Other words.\n' });
  const { metadata } = await cliReport(['diff', '--base', 'HEAD', '--offline', '--focus', 'security'], { cwd: dir });
  expect(metadata.files).toMatchObject([{ path: 'docs/a.md', status: 'inert' }]);
});
