import fc from 'fast-check';
import { createPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../src/input/compare.ts';
import { loadSubject } from '../../src/input/load.ts';
import { flowRule } from '../../src/rules/flow/flow-rule.ts';
import { scratch } from '../support/workspace.ts';
import { run } from './support.ts';

/** "+|" starts a line that the change adds, and "-|" one that it removes. */
const side = (marked, dropped) =>
  marked
    .split('\n')
    .filter((line) => !line.startsWith(dropped))
    .map((line) => `${line.replace(/^[-+]\|/, '')}\n`)
    .join('');

const quoted = ({ findings }, marked) => findings.map(({ line }) => side(marked, '-|').split('\n')[line - 1].trim());

async function reported(marked, path = 'a.js') {
  const [before, after] = ['+|', '-|'].map((dropped) => Buffer.from(side(marked, dropped)));
  return quoted(await flowRule(await compareVersions({ path, change: 'modified' }, { before, after })), marked);
}

async function reportedFromHunks(marked, path) {
  const text = createPatch(path, side(marked, '+|'), side(marked, '-|'), '', '', { context: 3 });
  const [file] = (await loadSubject({ kind: 'diff', text }, scratch())).files;
  expect(file.after.known).toBeDefined();
  const result = await flowRule(file);
  expect(result.note).toBeUndefined();
  return quoted(result, marked);
}

describe('a change', () => {
  test('that removes a guard creates a flow', async () => {
    const change = `function a(req) {\n-|  if (!DIRS.has(req.query.d)) return;\n  exec('ls ' + req.query.d);\n}`;
    expect(await reported(change)).toEqual(["exec('ls ' + req.query.d);"]);
  });

  test('that gives an old sink a source creates a flow', async () => {
    const change = `function a(req) {\n-|  const d = 'x';\n+|  const d = req.query.d;\n  exec('ls ' + d);\n}`;
    expect(await reported(change)).toEqual(["exec('ls ' + d);"]);
  });

  test('is blamed at its new call when the sink is in an untouched function', async () => {
    const old = `function list(d) {\n  exec('ls ' + d);\n}\nfunction a(req) {\n  list(req.query.d);\n}\n`;
    expect(await reported(`${old}+|function b(req) {\n+|  list(req.body.d);\n+|}`)).toEqual(['list(req.body.d);']);
  });

  test('that copies an old flow reports the copy alone', async () => {
    const change = `function a(req) {\n+|  exec('du ' + req.query.d);\n  exec('ls ' + req.query.d);\n}`;
    expect(await reported(change)).toEqual(["exec('du ' + req.query.d);"]);
  });

  test('that fixes one flow and adds another reports the new one', async () => {
    const change = `function a(req) {\n-|  exec('ls ' + req.query.d);\n}\nfunction b(req) {\n+|  exec('du ' + req.query.d);\n}`;
    expect(await reported(change)).toEqual(["exec('du ' + req.query.d);"]);
  });

  const old = `-|function a(req) { const d = req.query.d; exec('ls ' + d); }\n`;
  test.each([
    ['reformats', `+|function a(req) {\n+|  const d = req.query.d;\n+|  exec(\n+|    "ls " + d,\n+|  );\n+|}`],
    ['renames a variable in', '+|function a(req) { const { d: folder } = req.query; execSync(`ls ${folder}`); }'],
    ['moves and renames', `const x = 1;\n+|function b(req) { const d = req.query.d; exec('ls ' + d); }`],
    ['extracts', `+|const ls = (f) => exec('ls ' + f);\n+|function a(req) { ls(req.query.d); }`],
  ])('that %s an old flow reports nothing', async (_, added) => {
    expect(await reported(old + added)).toEqual([]);
  });
});

describe('hunks without their file', () => {
  const unseen = '// unseen\n'.repeat(9);
  test.each([
    [
      'a.ts',
      'class A {\nasync a(req) {',
      "if (x) {\nb();\n}\n+|exec('ls ' + req.query.d);\nlist.forEach((item) => {\nif (y) {\nc({",
      '});}});}}',
    ],
    [
      'a.go',
      'package a\nfunc a(r *http.Request) {\nif x {',
      'b()\n}\nd := r.FormValue("d")\n+|os.Open(d)\nif y {\nc()\nd()',
      '}\n}',
    ],
    [
      'A.java',
      'class A {',
      'void b() {}\nvoid a() {\nString d = request.getParameter("d");\n+|Runtime.getRuntime().exec(d);\ntry {\nb();\nc();',
      '} finally {} } }',
    ],
    ['a.php', '<?php\nfunction a() {', "b();\nc();\n$d = $_GET['d'];\n+|system($d);\nif ($x) {\nb();\nc();", '} }'],
    [
      'a.py',
      'def a():\n  if x:',
      '    b()\n  else:\n    d = request.args["d"]\n+|    os.system(d)\n  try:\n    b()\n    c()',
      '  finally: pass',
    ],
    [
      'long.py',
      'def a():\n  b(1,\n    2,\n    3,',
      '    4)\n  c()\n  d = request.args["d"]\n+|  os.system(f"""\n+|  ls {d}\n+|  """)\n  c()\n  c()\n  c()',
      '  c()',
    ],
    ['a.rb', 'class A\ndef b', 'end\ndef a\nd = params[:d]\n+|system("ls #{d}")\nif x\nb\nc', 'end\nend\nend'],
    [
      'A.cs',
      'class A { void B() {',
      'B();\n}\nvoid C(string d) {\n+|File.Delete(Request.Query["d"]);\nif (x) {\nB();\nB();',
      '} } }',
    ],
  ])('still show a flow in %s', async (path, head, hunk, tail) => {
    const gap = /py|rb/.test(path) ? unseen.replaceAll('//', '#') : unseen;
    expect(await reportedFromHunks(`${head}\n${gap}${hunk}\n${gap}${tail}`, path)).toEqual([
      /\+\|\s*(.*)/.exec(hunk)[1],
    ]);
  });
});

describe('a finding', () => {
  const text = `function list(d) {\n  exec('ls ' + d);\n}\napp.get('/', (req) => {\n  const { d } = req.query;\n  list(d);\n});\n`;

  test('has its weakness, its trace and a fix', async () => {
    const { findings } = await run('a.js', text);
    expect(findings).toMatchObject([{ line: 2, cwe: 'CWE-78', severity: 'critical', category: 'injection' }]);
    expect(findings[0].trace.map(({ line }) => line)).toEqual([5, 6, 2]);
    expect(findings[0].description).toContain('`req.query.d` is request data');
    expect(findings[0].suggestion).toContain('execFile');
  });

  test('keeps its line after CRLF endings and wide characters', async () => {
    const { findings } = await run('a.js', `// 日本語 😀😀\n${text}`.replaceAll('\n', '\r\n'));
    expect(findings).toMatchObject([{ line: 3 }]);
  });

  test.each(['rates_min.js', 'a.min.js', 'ab_test.js', 'snapshots/a.js', 'scripts/a.js', 'docs/a.js'])(
    'is made in %s, whose name proves nothing',
    async (path) => expect((await run(path, text)).findings).toHaveLength(1),
  );

  test.each([
    ['test/a.js', text, 'tests'],
    ['a.spec.js', `describe('a', () => {});\n${text}`, 'tests'],
    ['bundle.js', text + 'a=b(c);'.repeat(500), 'minified code'],
    ['a.rs', text, 'this language'],
    ['a.kt', text, 'this language'],
  ])('is not made in %s, which says so', async (path, content, why) => {
    expect(await run(path, content)).toEqual({ findings: [], note: `the flow rules leave out ${why}` });
  });
});

describe('a file', () => {
  test('that does not parse says where, and is still read', async () => {
    const { findings, note } = await run('a.js', "app.get('/', (req) => eval(req.query.a));\nconst = ;\n");
    expect(findings).toHaveLength(1);
    expect(note).toContain('line 2 does not parse');
  });

  test.each([
    ['long', 'a();\n'.repeat(250_000)],
    [
      'tangled',
      `function a(req) { ${Array.from({ length: 3000 }, (_, n) => `o.a${n % 60} = [req.query.a${n}, o];`).join('\n')} }`,
    ],
    ['deep', `a = ${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ])('that is too %s says so', async (_, text) => {
    expect((await run('a.js', text)).note).toContain('too large or too complex');
  });

  test('never makes the rule throw, whatever it holds', async () => {
    const words =
      'a req.query $_GET params exec eval function def class if else return for in ( ) { } [ ] . , ; : = => + % " \' ` \n <?php';
    const soup = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 40, size: 'max' });
    const endings = fc.constantFrom('js', 'tsx', 'py', 'go', 'java', 'cs', 'php', 'rb');
    const property = fc.asyncProperty(soup, endings, async (tokens, ending) => {
      const text = tokens.join(' ');
      for (const { line } of (await run(`a.${ending}`, text)).findings)
        expect(line).toBeLessThanOrEqual(text.split('\n').length);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test.each([
  ['a.py', '-|@admin_required\ndef f(request):\n  open(request.GET["f"])'],
  ['a.py', '-|url = "https://localhost/"\n+|url = "https://bank.example.com/"\nrequests.get(url, verify=False)'],
])('a flow that loses its excuse is new: %s %s', async (path, marked) => {
  expect(await reported(marked, path)).toHaveLength(1);
});
