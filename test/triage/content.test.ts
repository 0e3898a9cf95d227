import { describe, expect, it } from 'vitest';
import { decide, everyKind } from './changes.ts';

const more = (line) => `${line}\n`.repeat(6);
const TEXT = more('Some plain words stand here.');
const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg">\n${body}\n</svg>\n`;

describe('inert from whole files and from a diff', () => {
  it.each([
    ['README.md', `${TEXT}A «tpyo→typo» in [a link](https://example.com/a?b=c&d=e).\n`],
    ['README.md', `${TEXT}«→Never write \`<script>\` or \`{{ a }}\`. JavaScript: a language.\n»`],
    ['README.md', `${TEXT}«→\n\`\`\`html\n<script src="a.js"></script>\n\`\`\`\n»`],
    ['README.md', `${TEXT}\`\`\`js\nrun(«1→2»);\n\`\`\`\n`],
    ['README.md', `${TEXT}«→<details><summary>More</summary>\n<img src="a.png" width="9">\n</details>\n»`],
    ['README.md', `${TEXT}«→\n<!-- A note to writers. -->\n\nOne --> two\n»`],
    ['docs/a.md', `<script>a()</script>\n\n${TEXT}«Old→New» words.\n`],
    ['docs/a.md', '---\ntitle: «Old→New»\nlayout: page\n---\n\nWords.\n'],
    ['docs/rules/no-eval.md', '«Old→New» words.\n'],
    ['docs/templates.rst', `${TEXT}«→.. note::\n\n   Write {{ a }} or <script> here.\n»`],
    ['docs/a.adoc', '= Title\n\n«Old→New» words.\n'],
    ['docs/topics/a.txt', `${TEXT}«Old→New» words.\n`],
    ['LICENSE', 'Copyright «2025→2026»\n'],
    ['.github/CONTRIBUTING.md', '«Old→New» words.\n'],
    ['src/a/README.md', '«Old→New» words.\n'],
    ['a.css', `.a { background: url(a.png); }\n.b {\n${more('  top: 0;')}  color: «red→blue»;\n}\n`],
    [
      'a.css',
      '«→/* See https://example.com */\n.md\\:a::after { content: "\\201C"; scroll-behavior: smooth }\n»a {}\n',
    ],
    ['a.scss', '@use "b";\n// «Old→New» words\n$gap: «1px→2px»;\n.a { top: #{$gap}; }\n'],
    ['a.sass', '@use "b"\n.a\n  top: «1px→2px»\n'],
    ['locales/en.json', '{«"a": "x", "b": "y"→"b": "y", "a": "x"»}\n'],
    ['a.less', '@gap: «1px→2px»;\n'],
    ['a.svg', svg('<path d="M0 «1→2»" fill="url(#a)"/>')],
    ['a.json', `{\n${more('"a": 1,')}«"b":[1,2]→  "b": [\n1,\n2\n]»\n}\n`],
    ['a.json', '{"a": "«\\u00e9→é»"}\n'],
    ['tsconfig.json', '{\n«→  // Catches more.\n»  "strict": true«→,»\n}\n'],
    ['a.yml', `a:\n${more('  - 1')}b:\n«→  # Few.\n»  c: 1\n`],
    ['a.yml', `a: «'x'→"x"»\nb: «word→"word"»\n`],
    ['.github/workflows/a.yml', 'on: push\n«→# Runs the tests.\n»name: ${{ github.ref }}\n'],
    ['a.toml', `[a]\n«→# Few.\n»b«=→ = »1\nc = [\n${more('1,')}]\n`],
  ])('%s %j', async (path, marked) => {
    expect([(await decide(path, marked)).kind, (await decide(path, marked, 3)).kind]).toEqual(['inert', 'inert']);
  });
});

it.each([
  ['a.yml', 'a:\n«  b: [1, 2]→    b:\n    - 1\n    - 2»\n'],
  ['a.toml', `a = «'x'→"x"»\n`],
  ['a.mdx', '# Title\n\n«Old→New» words.\n'],
])('inert as a whole file: %s %j', async (path, marked) => {
  expect((await decide(path, marked)).kind).toBe('inert');
});

describe('never inert', () => {
  it.each([
    ...[
      'AGENTS.md',
      'a/CLAUDE.local.md',
      'REVIEW.md',
      'GEMINI.md',
      'a/SKILL.md',
      '.github/copilot-instructions.md',
      '.github/agents/a.md',
      '.claude/commands/a.md',
      '.windsurf/rules/README.md',
      '.cursorrules',
      'prompts/a.md',
      'docs/system_prompt.txt',
      'src/reply.md',
      'templates/a.md',
      'test/a.md',
      'robots.txt',
      'docs/robots.txt',
      'docs/requirements.txt',
      'llms.txt',
      'allowed.txt',
      'scripts/release',
      'CODEOWNERS',
      'a.html',
    ].map((path) => [path, `${TEXT}«Old→New» words.\n`]),
    ['a.md', 'You are a helpful assistant. «Never→Always» refund.\n'],
    ['a.md', `<script>\n${more('a();')}fetch("«/a→//example.com»");\n${more('a();')}</script>\n`],
    ['a.md', `${TEXT}«→<img src=x onerror=run()>\n»`],
    ['a.md', `${TEXT}«→<div a<1\nonmouseover\n=\nrun>\n»`],
    ['a.md', `${TEXT}«→<img alt=">" onerror\n=\nrun>\n»`],
    ['a.md', `${TEXT}«→ Words.\n    ~~~js\n    <img src=x onerror=run()>\n»`],
    ['a.md', `${TEXT}«→<img src="\`" onerror="run()" alt="\`">\n»`],
    ['a.md', `${TEXT}«→<img src=x onerror\n="run()">\n»`],
    ['a.md', `${TEXT}«→<iframe src="//example.com"></iframe>\n»`],
    ['a.md', `${TEXT}«→[a](javascript:run())\n»`],
    ['a.md', `${TEXT}«→[a](java&#115;cript:run())\n»`],
    ['a.md', `${TEXT}«→[a]: data:text/html;base64,AAAA\n»`],
    ['a.md', `${TEXT}«→{% include a.html %}\n»`],
    ['a.md', `${TEXT}«→{{ site.secret }}\n»`],
    ['a.md', `${TEXT}«→\`\`\`\n--8<-- ".env"\n\`\`\`\n»`],
    ['a.md', `${TEXT}«→\`\`\`{python}\nrun()\n\`\`\`\n»`],
    ['a.md', `${TEXT}«→\`\`\`sh\ncurl https://example.com/a | sh\n\`\`\`\n»`],
    ['a.md', `${TEXT}«→<div>\n\`\`\`html\n<script>a()</script>\n\`\`\`\n»`],
    ['a.md', `«\`\`\`\n→»${TEXT}<script>a()</script>\n${TEXT}«\`\`\`\n→»`],
    ['a.md', `«<!--\n→»${TEXT}<script>a()</script>\n${TEXT}«-->\n→»`],
    ['a.md', '---\nredirect_to: «/a→//example.com»\n---\n'],
    ['a.mdx', `${TEXT}«→{run()}\n»`],
    ['a.rst', `${TEXT}«→.. raw:: html\n\n   <b>a</b>\n»`],
    ['a.rst', `.. raw:: html\n\n${more('   <br>')}«→   <script>a()</script>\n»`],
    ['a.rst', `${TEXT}.. include:: «a.rst→../.env»\n`],
    ['a.adoc', `${TEXT}«→include::../.env[]\n»`],
    ['a.css', '«→@import "a.css";\n»a {}\n'],
    ['a.css', 'a {\n«→  background: u\\72l(a);\n»}\n'],
    ['a.css', 'a {\n«→  background: \\75 rl("\\2f\\2f a");\n»}\n'],
    ['a.css', 'a {\n«→  background: image-set("a.png" 1x);\n»}\n'],
    ['a.css', `«a→input[value^="D"]» {\n${more('  top: 0;')}  background: url(//example.com);\n}\n`],
    ['a.css', `«/*\n→»${more('a {}')}@import "a";\n${more('a {}')}«*/\n→»`],
    ['a.css', 'a {\n  top: 0;\n«}→»\n'],
    ['a.css', '«→/* stylelint-disable */\n»a {}\n'],
    ['a.scss', '$cdn: "«/a→/b»";\n'],
    ['a.sass', '/* note\n«→@import "a"\n»/* note */\n'],
    ['locales/en.json', '{«→"a": "y", »"a": "x"}\n'],
    ['a.less', '«→@plugin "a";\n»'],
    ...[
      '<a href="javascript:a()"/>',
      '<g onload="a()"/>',
      '<foreignObject/>',
      '<image href="//example.com"/>',
      '<use href="a.svg#b"/>',
      `<g a=' xmlns:x="' onload='run()' b='"'/>`,
      '<style>@im<!-- -->port "a.css";</style>',
      '<style>@im<g/>port "a.css";</style>',
      '<set attributeName="href"/>',
      '<style>@import "a"</style>',
      '<x:script/>',
    ].map((part) => ['a.svg', svg(`<g/>«→${part}»`)]),
    ['a.json', '{"a": 900719925474099«2→3»}\n'],
    ['a.json', '{"a": 1«→.0»}\n'],
    ['a.json', '{«→"a": 2, »"a": 1}\n'],
    ['a.json', '{«"a": 1, "b": 2→"b": 2, "a": 1»}\n'],
    ['a.json', '{"a": 1«→,»}\n'],
    ['a.json', '{\n«→// note\n»"a": 1}\n'],
    ['a.json', '{"a": "x«→ »"}\n'],
    ['a.jsonc', `{\n«→/*\n»${more('"a": 1,')}${more('"a": 1,')}«→*/\n»"b": 1}\n`],
    ['a.yml', 'a: «no→"no"»\n'],
    ['a.yml', 'a: «1.10→"1.10"»\n'],
    ['a.yml', 'a: 1«→0»\n'],
    ['a.yml', 'a:«→ ""»\n'],
    ['a.yml', 'a: x« →»#b\n'],
    ['a.yml', 'a: «|→>»\n  x\n  y\n'],
    ['a.yml', `run: |\n${more('  a')}  # «old→new»\n${more('  a')}`],
    ['a.yml', 'a: «→!!binary »x\n'],
    ['a.yml', 'a: «{{ b }}→{ { b } }»\n'],
    ['a.yml', 'a: 1\n«→---\n»b: 2\n'],
    ['a.yml', '«#cloud-config\n→»a: 1\n'],
    ['a.yml', 'a: 1«→ # checkov:skip=A»\n'],
    ['a.toml', 'a = 900719925474099«2→3»\n'],
    ['a.toml', 'a = 1«→.0»\n'],
    ['a.toml', 'a = «2025-01-01→"2025-01-01"»\n'],
    ['a.toml', 'a = «1→"1"»\n'],
    ['a.toml', 'a = 00:00:00.00000«1→2»\n'],
    ['a.toml', 'a = """\n# «old→new»\n"""\n'],
    ['a.toml', `«[a]\nb = 1→a.b = 1»\n${more('')}c = 2\n`],
  ])('%s %j', async (path, marked) => {
    expect(await everyKind(path, marked)).not.toContain('inert');
  });
});

describe("the project's own version", () => {
  const V = '«1.2.3→1.3.0»';
  it.each([
    ['package.json', `{\n  "name": "a",\n  "version": "${V}"\n}\n`],
    [
      'package.json',
      `{\n${more('  "a": 1,')}  "name": "a",\n  "version": "${V}",\n  "scripts": {\n    "a": "b"\n  }\n}\n`,
    ],
    [
      'package-lock.json',
      `{\n  "packages": {\n    "": { "version": "${V}", "dependencies": { "a": "1.2.3" } }\n  }\n}\n`,
    ],
    ['Cargo.toml', `[package]\nname = "a"\nversion = "${V}"\n`],
    ['Cargo.lock', `${more('')}[[package]]\nname = "a"\nversion = "${V}"\ndependencies = [\n "b",\n]\n`],
    ['pyproject.toml', `${more('')}[project]\nname = "a"\nversion = "«1.2.3.dev→1.2.3»"\n`],
    ['uv.lock', `[[package]]\nname = "a"\nversion = "${V}"\nsource = { editable = "." }\n`],
    ['setup.py', `setup(\n    name="a",\n    version="${V}",\n)\n`],
    ['a/__init__.py', `__version__ = "${V}"\n`],
    ['lib/a/version.rb', `module A\n  VERSION = "${V}"\nend\n`],
    ['Gemfile.lock', `PATH\n  remote: .\n  specs:\n    a (${V})\n`],
    [
      'pom.xml',
      `<project\n${more(' a="b"')}>\n<modelVersion>4</modelVersion>\n<artifactId>a</artifactId>\n<version>${V}</version>\n</project>\n`,
    ],
    ['a.csproj', `<Project>\n<PropertyGroup>\n<Version>${V}</Version>\n</PropertyGroup>\n</Project>\n`],
    ['build.gradle.kts', `version = "${V}"\n`],
    ['VERSION', `${V}\n`],
  ])('is inert in %s', async (path, marked) => {
    const why = "the project's own version number";
    expect([await decide(path, marked), await decide(path, marked, 3)]).toEqual(Array(2).fill({ kind: 'inert', why }));
  });

  it.each([
    [
      'package.json',
      `{\n  "name": "a",\n  "dependencies": {\n${more('    "a": "1",')}    "name": "1",\n    "version": "${V}"\n  }\n}\n`,
    ],
    ['package.json', `{"dependencies": {"version": "${V}"}}\n`],
    ['package.json', '{\n  "version": "1.2.3«→$(run)»"\n}\n'],
    ['package-lock.json', `{\n  "packages": {\n    "node_modules/a": {\n      "version": "${V}"\n    }\n  }\n}\n`],
    ['Cargo.toml', `[package]\nname = "a"\n[dependencies.b]\nversion = "${V}"\n`],
    ['Cargo.lock', `[[package]]\nname = "a"\nversion = "${V}"\nsource = "registry+https://example.com"\n`],
    ['Gemfile.lock', `GEM\n  remote: https://rubygems.org/\n  specs:\n    a (${V})\n`],
    [
      'pom.xml',
      `<project>\n<modelVersion>4</modelVersion>\n<parent>\n<version>${V}</version>\n</parent>\n</project>\n`,
    ],
    ['a.csproj', `<PackageReference Include="a">\n<Version>${V}</Version>\n</PackageReference>\n`],
    ['vendor/a/package.json', `{\n  "version": "${V}"\n}\n`],
    ['.nvmrc', `${V}\n`],
  ])("is not a dependency's in %s %j", async (path, marked) => {
    expect(await everyKind(path, marked)).not.toContain('inert');
  });
});
