// The secret rule as a program of its own, so that bench/secrets.ts times it as it times the peers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readdir } from 'node:fs/promises';
import { secretRule } from '../../src/rules/secret-rule.ts';

const [dir = '.', report = 'report.json'] = process.argv.slice(2);
const edits = [{ beforeStart: 1, beforeCount: 0, afterStart: 1, afterCount: Infinity }];
const found = [];
for (const entry of await readdir(dir, { recursive: true, withFileTypes: true })) {
  if (!entry.isFile()) continue;
  const file = join(entry.parentPath, entry.name);
  const path = file.slice(dir.length + 1);
  const after = { text: readFileSync(file, 'utf8') };
  const { findings } = await secretRule({ path, shownPath: path, change: 'whole', kind: 'text', after, edits });
  found.push(...findings.map(({ line, rule }) => ({ File: path, line, rule })));
}
writeFileSync(report, JSON.stringify(found));
