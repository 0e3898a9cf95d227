import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { logSafe } from '../../src/adapters/formats/safe-text.ts';
import { text } from '../../src/adapters/formats/text.ts';
import { finding, full, report } from './reports.ts';

const lastLine = (each) => text(each).trimEnd().split('\n').at(-1);

test('a full report', () => {
  expect(text(full(), { width: 100 })).toMatchInlineSnapshot(`
    "critical SQL injection through the sort parameter
      src/orders.ts:10 · injection · CWE-89 · rule flow/sql · id 9f2c41d7

         8 | export function listOrders(req) {
         9 |   const { sort } = req.query;
      > 10 |   return db.query(\`SELECT * FROM orders ORDER BY \${sort}\`);
        11 | }

      A request with \`?sort=id;DROP TABLE orders\` reaches the query unescaped, so any caller can read
      or destroy the database.
      1. src/orders.ts:9 request data enters
      2. src/orders.ts:10 reaches db.query

      Fix: Choose the column from a fixed list.

      -   return db.query(\`SELECT * FROM orders ORDER BY \${sort}\`);
      +   const column = COLUMNS[sort] ?? "id";
      +   return db.query(\`SELECT * FROM orders ORDER BY \${column}\`);

    high The check for a missing user was removed
      src/admin (old)/ユーザー.ts:21 · crash · removed code · id 31aa08c2

        22 | const user = find(id);
      - 23 | if (!user) return notFound();
        24 | show(user.name);

      An unknown id now reaches \`user.name\` and throws.

      Fix: Restore the check:
      \`\`\`ts
      if (!user) return notFound();
      \`\`\`

    Still open
      high src/cart.ts:4 The total ignores the quantity · id 5b0e77a1

    Fixed
      high src/cart.ts:31 A refund is paid twice on retry · id c4d19e60

    Minor (these do not affect the verdict)
      src/cart.ts:12 The error message names the wrong field

    Skipped
      Excluded in .coldread.json.
        vendor/big.js

    Not reviewed
      The model timed out.
        src/unread.ts

    Errors
      The model did not answer in 60 seconds.

    "coldread fix [ID...]" applies the exact fix shown.
    The rules were unsure of 1 place that no model weighed. --show-leads lists such leads.
    Checking dropped 1 claim; --show-dropped says why.
    2 serious problems found, and 1 is still open.
    fail · 2 new findings, 1 still open, 1 fixed, 1 minor, 1 lead, 1 dropped · 5 files (1 reviewed, 1 cached, 1 inert, 1 skipped, 1 unreviewed) · 1,234 tokens · $0.0021
    "
  `);
});

test('colour changes nothing else', () => {
  const colored = text(full(), { color: true });
  expect(colored).toContain('\x1b[1;31mfail');
  expect(stripVTControlCharacters(colored)).toBe(text(full()));
});

test('dropped claims are listed on request', () => {
  expect(text(full())).not.toContain('Invented claim');
  expect(text(full(), { showDropped: true })).toContain(
    'src/cart.ts:2 Invented claim\n    Its quote is not in the file.',
  );
});

test.each([
  [{ calls: 0, costUsd: null }, '$0.00'],
  [{ calls: 1, costUsd: null }, 'cost unknown'],
  [{ calls: 1, costUsd: 0.00001 }, '<$0.0001'],
  [{ calls: 9, costUsd: 12.345 }, '$12.35'],
])('the last line prices %o', (usage, price) => {
  const priced = report({ metadata: { usage: { inputTokens: 0, outputTokens: 0, ...usage } } });
  expect(lastLine(priced)).toBe(`pass · 0 findings · 1 file (1 reviewed) · 0 tokens · ${price}`);
});

test('without a frame the quote is shown, and a very long line is cut', () => {
  const output = text(report({ findings: [finding({ frame: undefined, quote: 'x'.repeat(100_000) })] }));
  expect(output).toMatch(/> 10 \| x{239}…\n/);
});

test('a hidden character is spelt out', () => {
  expect(text(report({ findings: [finding({ frame: undefined, quote: 'a\u202eb' })] }))).toContain('a<U+202E>b');
});

test('a command for the CI runner is broken up behind any run of invisible characters', () => {
  const marks = '\uFEFF'.repeat(100);
  expect(logSafe(`${marks}::error\n${marks}plain`)).toBe(`${marks}: :error\n${marks}plain`);
});
