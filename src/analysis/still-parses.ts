import { posix } from 'node:path';
import type { ParseError } from 'jsonc-parser';
import type { Node } from 'web-tree-sitter';
import { languageOf } from '../lang/languages.ts';
import { parserFor } from '../lang/parser.ts';

/** How many syntax faults a text has. Nothing when it is too large to parse. */
type CountFaults = (text: string) => Promise<number | undefined>;

const SHORT_STRING = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g;
const ALLOWS_COMMENTS = /\.jsonc$|(?:^|\/)(?:[jt]sconfig[^/]*|\.vscode\/[^/]*|\.?devcontainer)\.json$/i;
const COMMENT = /\/[/*]/;
const PYTHON_CLAUSES = ['elif_clause', 'else_clause', 'except_clause', 'finally_clause'];

/** How many more brackets the code opens than it closes. */
export function openBrackets(code: string): number {
  const bare = code.replace(SHORT_STRING, '');
  return (bare.match(/[([{]/g)?.length ?? 0) - (bare.match(/[)\]}]/g)?.length ?? 0);
}

/**
 * Whether an edit adds no syntax fault. Faults are counted because no grammar knows every dialect, so a sound file may
 * start with some. Where the text cannot be parsed cleanly, its brackets must also balance as they did.
 */
export async function stillParses(path: string, before: string, after: string, { isWhole = true } = {}) {
  const count = isWhole ? counterFor(path, before) : undefined;
  const had = await count?.(before);
  if (had !== undefined && ((await count?.(after)) ?? Infinity) > had) return false;
  return had === 0 || openBrackets(before) === openBrackets(after);
}

function counterFor(path: string, sample: string): CountFaults | undefined {
  const language = languageOf(path, sample);
  if (ALLOWS_COMMENTS.test(path) || (/\.json$/i.test(path) && COMMENT.test(sample.replace(SHORT_STRING, ''))))
    return json(false);
  if (!language) return DATA_FORMATS[posix.extname(path).toLowerCase()];
  return async (text) => {
    const root = (await parserFor(language))(text);
    return root && errorsIn(root) + (language.name === 'python' ? misplacedStatements(root) : 0);
  };
}

const errorsIn = (node: Node): number =>
  node.hasError
    ? Math.max(
        1,
        node.children.reduce((sum, child) => sum + errorsIn(child), Number(node.isError)),
      )
    : 0;

/** The grammar lets pass what Python does not: an empty block, and statements of one block in different columns. */
function misplacedStatements(root: Node): number {
  const strays = [root, ...root.descendantsOfType('block')].flatMap((block) => {
    const statements = block.namedChildren.filter(({ type }) => type !== 'comment');
    const [first] = statements;
    if (!first) return block === root ? [] : [block];
    const column = block === root ? 0 : first.startPosition.column;
    return statements.filter(
      ({ startPosition: start }, index) =>
        start.row !== statements[index - 1]?.endPosition.row && start.column !== column,
    );
  });
  const clauses = root.descendantsOfType(PYTHON_CLAUSES);
  return (
    strays.length +
    clauses.filter(({ startPosition, parent }) => startPosition.column !== parent?.startPosition.column).length
  );
}

const json =
  (disallowComments: boolean): CountFaults =>
  async (text) => {
    const errors: ParseError[] = [];
    (await import('jsonc-parser')).parse(text, errors, { disallowComments });
    return errors.length;
  };

const yaml: CountFaults = async (text) =>
  (await import('yaml')).parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) => errors).length;

const toml: CountFaults = async (text) => {
  const { parse } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: true });
    return 0;
  } catch {
    return 1;
  }
};

const DATA_FORMATS: Record<string, CountFaults | undefined> = {
  '.json': json(true),
  '.ipynb': json(true),
  '.yaml': yaml,
  '.yml': yaml,
  '.toml': toml,
};
