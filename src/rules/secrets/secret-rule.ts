import { additionTest, lineFinder } from '../added-lines.ts';
import type { Rule, RuleFinding } from '../rule.ts';
import { findSecrets } from './scan.ts';
import type { Secret } from './secret.ts';

const TEST_PATH =
  /(?:^|[/._-])(?:tests?|specs?|testdata|testing|fixtures?|mocks?|cassettes|snap|snapshots|e2e|stories|conftest)[/._-]|[a-z](?:Tests?|Spec)[./]/;

export const secretRule: Rule = ({ path, after, edits }) => {
  if (!after || edits.every((edit) => edit.afterCount === 0)) return { findings: [] };
  const isTest = TEST_PATH.test(path);
  const secrets = findSecrets(after.text, path).filter(({ sure }) => sure === 'always' || (sure && !isTest));
  if (secrets.length === 0) return { findings: [] };

  const [lineAt, isAdded] = [lineFinder(after.text), additionTest(edits)];
  const findings: RuleFinding[] = [];
  const reported = new Set<string>();
  for (const secret of secrets) {
    const [line, endLine] = [lineAt(secret.start), lineAt(secret.end - 1)];
    const value = after.text.slice(secret.start, secret.end);
    if (reported.has(value) || line <= (findings.at(-1)?.endLine ?? 0) || !isAdded(line, endLine)) continue;
    reported.add(value);
    findings.push({ ...describe(secret), line, endLine });
  }
  return { findings };
};

function describe({ kind, sure }: Secret): Omit<RuleFinding, 'line'> {
  return {
    rule: `secret/${kind.toLowerCase().replace(/\W+/g, '-')}`,
    severity: sure === 'always' ? 'critical' : 'high',
    category: 'secret_leak',
    title: `Hard-coded ${kind}`,
    description: `Anyone who can read this file, or its history once it is committed, can use this ${kind} and gets the access that it grants.`,
    suggestion:
      'Read it from the environment or a secret store. If it was ever pushed or shared, revoke it: removing the line leaves it in the history.',
    cwe: kind === 'private key' ? 'CWE-321' : 'CWE-798',
  };
}
