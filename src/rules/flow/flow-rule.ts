import { languageOf } from '../../syntax/languages.ts';
import type { Rule } from '../rule.ts';

/** Tests switch checks off and feed sinks on purpose, and no attacker reaches them. Bundles and typings add nothing. */
const LEFT_OUT =
  /(?:^|[/.])(?:tests?|__tests__|specs?|e2e|testdata|test.?utils?|fixtures?|__mocks__)\/|(?:^|\/)(?:test_[^/]*\.py|conftest\.py|tests?\.\w+)$|[._-](?:test|spec|min|d)\.\w+$|[a-z]Tests?\.(?:java|cs|php)$|\.Tests?\//;

/** Follows untrusted values to the calls that they must not reach. */
export const flowRule: Rule = async (file) => {
  const language = file.kind === 'text' && file.after && languageOf(file.path, file.after.text);
  if (!language || !file.after || file.edits.length === 0 || LEFT_OUT.test(file.path)) return { findings: [] };
  const { fileFlows } = await import('./file-flows.ts');
  return fileFlows(file, file.after, language);
};
