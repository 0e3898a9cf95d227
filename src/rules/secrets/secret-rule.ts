import type { LineRange, SourceFile } from '../../input/subject.ts';
import { additionTest, lineFinder } from '../added-lines.ts';
import type { Rule, RuleFinding } from '../rule.ts';
import { findSecrets } from './scan.ts';
import type { Secret } from './secret.ts';

const TEST_PATH =
  /(?:^|[/._-])(?:tests?|specs?|testdata|testing|fixtures?|mocks?|cassettes|snap|snapshots|e2e|stories|conftest)[/._-]|[a-z](?:Tests?|Spec)[./]/;

export const secretRule: Rule = (file) => ({
  findings: addedSecrets(file).map(({ secret, start, end }) => ({ ...describe(secret), line: start, endLine: end })),
});

/** The sure secrets on added lines: each value once, and one to a line. */
export function addedSecrets({ path, after, edits }: SourceFile): (LineRange & { secret: Secret; value: string })[] {
  if (!after || edits.every((edit) => edit.afterCount === 0)) return [];
  const isTest = TEST_PATH.test(path);
  const secrets = findSecrets(after.text, path).filter(({ sure }) => sure === 'always' || (sure && !isTest));
  if (secrets.length === 0) return [];

  const [lineAt, isAdded] = [lineFinder(after.text), additionTest(edits)];
  const seen = new Set<string>();
  let lastLine = 0;
  return secrets.flatMap((secret) => {
    const [start, end] = [lineAt(secret.start), lineAt(secret.end - 1)];
    const value = after.text.slice(secret.start, secret.end);
    if (seen.has(value) || start <= lastLine || !isAdded(start, end)) return [];
    seen.add(value);
    lastLine = end;
    return { secret, value, start, end };
  });
}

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
