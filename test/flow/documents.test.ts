import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { PAGE, rulesPage } from '../../scripts/rules-page.ts';
import { cliReport } from '../support/cli.ts';

test('docs/rules.md matches the tables (npm run docs:rules)', () => {
  expect(readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n')).toBe(rulesPage());
});

test('the example shop shows its four flaws with no key', async () => {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const { code, findings } = await cliReport(['review', 'examples/shop'], { cwd });
  expect(code).toBe(1);
  expect(findings.map(({ file, rule }) => `${file} ${rule}`).sort()).toEqual([
    'examples/shop/src/accounts.js flow/logged',
    'examples/shop/src/catalog.js flow/sql',
    'examples/shop/src/payments.js flow/certificate',
    'examples/shop/src/server.js flow/path',
  ]);
});
