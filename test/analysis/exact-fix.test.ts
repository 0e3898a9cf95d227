import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { replacementOf } from '../../src/analysis/exact-fix.ts';
import { Document } from '../../src/project/document.ts';
import { createMasker, MASK } from '../../src/secrets/masker.ts';

const replace = (path, text, [start, end = start], quote, fix) =>
  replacementOf(new Document(path, { text }, createMasker()), { start, end }, quote, fix);

const MEAN = 'def mean(scores):\n    if scores is not None:\n        return sum(scores) / len(scores)\n';
const DIVIDES = 'return sum(scores) / len(scores)';

describe('a fix of several lines is right to the column', () => {
  // Each has a header that opens a block, the faulty lines, and fixes for them. "→" is one level of indentation.
  const LANGUAGES = [
    {
      path: 'a.py',
      open: 'if ready:',
      faults: ['pay(total)', 'for row in rows:\n→pay(row)'],
      fixes: [
        'if total:\n→pay(total)',
        'check(total)\npay(total)',
        'if not total:  # free\n→return\n\npay(total)',
        'try:\n→pay(total)\nexcept Error:\n→if retry:\n→→pay(total)',
        'pay(\n→total,\n→once=True,\n)',
        'if total:\n→if open:\n→→pay(total)',
      ],
    },
    {
      path: 'a.js',
      open: 'if (ready) {',
      close: '}',
      faults: ['pay(total);', 'for (const row of rows) {\n→pay(row);\n}'],
      fixes: [
        'if (total) {\n→pay(total);\n}',
        'if (!total) return;\npay(total);',
        'if (total)\n→pay(total);',
        'switch (total) {\ncase 1:\n→pay(total);\n}',
        'pay(total)\n→.catch(report);',
        'const sum =\n→total + tax;\npay(sum);',
      ],
    },
    {
      path: 'a.rb',
      open: 'if ready',
      close: 'end',
      faults: ['pay(total)'],
      fixes: ['unless paid\n→pay(total)\nend', 'return if paid\npay(total)', 'lock do |held|\n→pay(total)\nend'],
    },
  ];

  test.each(LANGUAGES)('in $path, however the model indents it', async ({ path, open, close, faults, fixes }) => {
    const style = fc.constantFrom('column 0', 'full', 'all but the first');
    const shape = fc.record({
      fault: fc.constantFrom(...faults),
      fix: fc.constantFrom(...fixes),
      depth: fc.integer({ min: 0, max: 3 }),
      level: fc.constantFrom('  ', '    ', '\t'),
      ending: fc.constantFrom('\n', '\r\n'),
      quoteStyle: style,
      fixStyle: style,
      numbered: fc.boolean(),
      spacesForTabs: fc.boolean(),
    });
    const holds = async ({ fault, fix, depth, level, ending, quoteStyle, fixStyle, numbered, spacesForTabs }) => {
      const at = (code, levels) => code.replace(/^(?=.)/gm, '→'.repeat(levels)).replaceAll('→', level);
      const written = (code, how) =>
        how === 'column 0' ? at(code, 0) : how === 'full' ? at(code, depth) : at(code, depth).trimStart();
      const levels = Array.from({ length: depth }, (_, index) => index);
      const text = [
        at(`${open}\n→start()${close ? `\n${close}` : ''}`, 0),
        ...levels.map((index) => at(open, index)),
        at(fault, depth),
        ...(close ? levels.toReversed().map((index) => at(close, index)) : []),
      ].join('\n');
      const start = depth + (close ? 4 : 3);
      const quoted = written(fault, quoteStyle).split('\n');
      const quote = quoted.map((line, index) => (numbered ? `+${start + index} ${line}` : line)).join(ending);
      const given = written(fix, fixStyle).replaceAll('\t', spacesForTabs ? '    ' : '\t');
      expect(
        await replace(path, text.replaceAll('\n', ending), [start, start + quoted.length - 1], quote, `${given}\n`),
      ).toBe(at(fix, depth));
    };
    await fc.assert(fc.asyncProperty(shape, holds), { seed: 3, numRuns: 400 });
  });
});

test.each([
  ['a part of a line', 'a.js', '  f(a + b); // sum', 'a + b', 'a * b', '  f(a * b); // sum'],
  ['a call around a part', 'a.js', 'f(a);', 'a', 'g(a)', 'f(g(a));'],
  ['a whole line for a part', 'a.py', 'total = a + b', 'a + b', 'total = a * b', 'total = a * b'],
  ['a whole call for a part', 'a.py', 'print(a + b)', 'a + b', 'print(a * b)', 'print(a * b)'],
  ['more of a line for a part', 'a.js', 'let n = a + b;', 'a + b', 'n = a * b;', 'let n = a * b;'],
  ['a semicolon that was not quoted', 'a.js', 'f(a);', 'f(a)', 'f(b);', 'f(b);'],
  [
    'a guard above a quoted part',
    'a.js',
    ' let m = s / n;',
    's / n',
    'f(n);\nlet m = s / n;',
    ' f(n);\n let m = s / n;',
  ],
  ['a name that a longer one holds', 'a.js', 'f(id, ids);', 'id', 'key', 'f(key, ids);'],
  ['a fenced fix', 'a.js', 'f(a);', 'f(a);', '```js\nf(b);\n```', 'f(b);'],
  ['a numbered fix', 'a.js', '  f(a);', '1   f(a);', '1   g();\n2   f(a);', '  g();\n  f(a);'],
  ['dollar signs', 'a.js', 'f(a);', 'f(a);', "f('$&$1');", "f('$&$1');"],
  ['a sentence that starts with a number', 'a.md', '3 tries are made.', '3 tries', '5 tries', '5 tries are made.'],
  ['a fix that starts with a number', 'a.md', 'Two tries.', 'Two tries', '5 tries', '5 tries.'],
  ['a numbered list', 'a.md', '1. Run it.', '1. Run it.', '1. Build it.', '1. Build it.'],
  ['a quote with other spacing', 'a.go', 'var a   = 1', 'var a = 1', 'var a = 2', 'var a = 2'],
  ['a language with no grammar', 'a.kt', '  f(a)', 'f(a)', 'if (a) {\n  f(a)\n}', '  if (a) {\n    f(a)\n  }'],
])('%s', async (_name, path, text, quote, fix, right) => {
  expect(await replace(path, `${text}\n`, [1], quote, fix)).toBe(right);
});

test('a Python line can be moved out of its loop', async () => {
  const text = 'def f(rows):\n    for row in rows:\n        add(row)\n        return total\n';
  expect(await replace('a.py', text, [4], 'return total', '    return total')).toBe('    return total');
  expect(await replace('a.py', text, [4], '        return total', '    return sum')).toBe('    return sum');
  expect(await replace('a.py', text, [4], 'return total', '    return sum')).toBeUndefined();
});

test('a quote may end in a shallower line than it starts in', async () => {
  const text = 'if (a) {\n  f();\n} else {\n  g();\n}\n';
  expect(await replace('a.js', text, [2, 3], 'f();\n} else {', 'h();\n} else {')).toBe('  h();\n} else {');
});

test('a long string keeps its own indentation', async () => {
  const text = 'def f():\n    run("""\n      a\n    """)\n';
  const [quote, fix] = ['run("""\n      a\n    """)', '    run("""\n\tb\n    """)'];
  expect(await replace('a.py', text, [2, 4], quote, fix)).toBe(fix);
});

test.each([
  ['a quote that is there twice', 'a.js', 'f(a, a);\n', 1, 'a', 'b'],
  ['a quote that is not there', 'a.js', 'f(a);\n', 1, 'f(c);', 'f(b);'],
  ['an empty quote', 'a.js', 'f(a);\n', 1, '', 'f(b);'],
  ['an empty fix', 'a.js', 'f(a);\n', 1, 'f(a);', ' '],
  ['no change', 'a.js', '  f(a);\n', 1, '  f(a);', 'f(a);'],
  ['a masked value', 'a.js', 'f(a);\n', 1, 'f(a);', `f('${MASK}');`],
  ['a line with a secret', '.env', 'DB_PASSWORD=k8Jq2mZx91 # old\n', 1, '# old', '# new'],
  ['advice', 'a.js', 'f(a);\n', 1, 'f(a);', 'Check a before the call'],
  ['a patch', 'a.js', 'f(a)\n', 1, 'f(a)', '- f(a)\n+ f(b)'],
  ['code that is left out', 'a.py', MEAN, 3, DIVIDES, 'if not scores:\n    return 0\n...'],
  ['the lines above again', 'a.py', MEAN, 3, DIVIDES, 'if scores is not None:\n    return 0'],
  ['the line below again', 'a.js', 'f(a);\nsend(a);\n', 1, 'f(a);', 'f(b);\nsend(a);'],
  ['a block with no body', 'a.py', MEAN, 3, DIVIDES, `if not scores:\nreturn 0\n${DIVIDES}`],
  ['a stray indent', 'a.py', MEAN, 3, DIVIDES, `check()\n  log()\n${DIVIDES}`],
  ['a stray else', 'a.py', MEAN, 3, DIVIDES, 'if scores:\n    return 1\n  else:\n    return 0'],
  ['statements in the middle of a line', 'a.js', 'let m = s / n;\n', 1, 's / n', 'check(n);\ns / n'],
  ['a comment that would hide code', 'a.py', 'x = f(a) + 1\n', 1, 'f(a)', 'g(a)  # safe'],
  ['a long string that would move', 'a.js', '  f(a);\n', 1, 'f(a);', 'f(`a\nb`);'],
  ['a hidden character', 'a.js', 'f(a);\n', 1, 'f(a);', 'f(a); /* \u202e */'],
  ['an open bracket', 'a.js', 'f(a);\n', 1, 'f(a);', 'if (a) { f(a);'],
  ['an open bracket with no grammar', 'a.kt', 'f(a)\n', 1, 'f(a)', 'if (a) { f(a)'],
  ['broken JSON', 'a.json', '{\n  "a": 1,\n  "b": 2\n}\n', 2, '"a": 1,', '"a": 3'],
  ['a comment in JSON', 'a.json', '{\n  "a": 1,\n  "b": 2\n}\n', 2, '"a": 1,', '"a": 3, // mended'],
  ['broken YAML', 'a.yml', 'a: 1\nb: 2\n', 1, 'a: 1', 'a: b: 3'],
  ['broken TOML', 'a.toml', 'a = 1\n', 1, 'a = 1', 'a = one'],
])('nothing is offered for %s', async (_name, path, text, line, quote, fix) => {
  expect(await replace(path, text, [line], quote, fix)).toBeUndefined();
});

test('a fault that the file already had does not stand in the way', async () => {
  expect(await replace('a.js', 'f(a);\nlet = = 1;\n', [1], 'f(a);', 'f(b);')).toBe('f(b);');
});

test.each([
  ['a.jsonc', ''],
  ['tsconfig.json', ''],
  ['a.json', '// A comment.\n'],
])('a fix may add a comment to %s, which allows them', async (path, end) => {
  expect(await replace(path, `{\n  "a": 1\n}\n${end}`, [2], '"a": 1', '"a": 3 // mended')).toBe('  "a": 3 // mended');
});
