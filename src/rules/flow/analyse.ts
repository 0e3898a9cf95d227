import type { Node } from 'web-tree-sitter';
import { lineFinder } from '../../core/added-lines.ts';
import { memoize, once } from '../../core/memoize.ts';
import type { Content, LineRange } from '../../core/subject.ts';
import type { Code, Span } from '../../lang/flow/expr.ts';
import { copyTree } from '../../lang/flow/syntax.ts';
import type { Sink } from '../../lang/flow/table.ts';
import type { Parse } from '../../lang/parser.ts';
import { interpret } from './engine/interpret.ts';
import { compile, indexed } from './engine/knowledge.ts';
import type { Flow } from './engine/run.ts';
import { parseContent } from './excerpts.ts';
import type { FlowLanguage } from '../../lang/language.ts';

export interface Analysis {
  flows: Flow[];
  code: Code;
  linesOf: (span: Span) => LineRange;
  /** The first line that does not parse. */
  errorLine?: number;
}

/** Ordinary code of this length takes about half a second. */
const MAX_CHARACTERS = 400_000;

const knowledgeOf = memoize(compile);

/** Most files have no flow, so their lines are never counted. */
function spanLines(text: string): Analysis['linesOf'] {
  const lineAt = once(() => lineFinder(text));
  return ({ start, end }) => ({ start: lineAt()(start), end: lineAt()(Math.max(start, end - 1)) });
}

/** An empty pair of brackets holds no flow, and C#'s grammar rejects the valid `[]`. */
function firstError(node: Node): number | undefined {
  if (!node.hasError || (node.endIndex - node.startIndex === 2 && node.text === '[]')) return undefined;
  const broken = node.children.filter((child) => child.hasError);
  if (node.isError || broken.length === 0) return node.startPosition.row + 1;
  return broken.map(firstError).find(Boolean);
}

/** Nothing comes back for content that is over budget. `only` takes the place of the language's sinks. */
export function analyse(parse: Parse, content: Content, language: FlowLanguage, only?: Sink): Analysis | undefined {
  const parsed = content.text.length <= MAX_CHARACTERS && parseContent(parse, content, language.grammar);
  if (!parsed) return undefined;
  const { root, text } = parsed;
  const knows = { ...knowledgeOf(language.tables), ...(only && { sinks: indexed([only]), settings: () => [] }) };
  try {
    const tree = copyTree(root, text, language.grammar);
    const flows = interpret(tree.lower(), language.grammar, knows, !content.known);
    return { flows, code: tree.file, linesOf: spanLines(text), errorLine: firstError(root) };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
