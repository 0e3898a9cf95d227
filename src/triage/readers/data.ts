// Order, repeated keys and the spelling of numbers all count: programs differ in what they make of them.
import { inspect } from 'node:util';
import { rawLines } from '../../input/text.ts';
import { squeeze } from '../code/comments.ts';
import { isDirective } from '../directives.ts';
import { lineCounter, type Reader, type Token } from '../proof.ts';

const WHY = 'the data stays the same';
/** The YAML and TOML libraries would hold the event loop for too long on more. */
const MAX_CHARACTERS = 300_000;

const JSON_WITH_COMMENTS = /\.jsonc$|(?:^|\/)(?:[tj]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.vscode\/[^/]+)\.json$/;
const JSON_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[{}[\],:]|[^ \t\r\n{}[\],:"]+/g;

export function jsonReader(path: string): Reader {
  const hasComments = JSON_WITH_COMMENTS.test(path);
  return {
    why: WHY,
    // No string spans lines, so any line can be read alone.
    resumesAt: /^/,
    read(text, extent) {
      const lineAt = lineCounter(text);
      const tokens: Token[] = [];
      const lines = hasComments ? rawLines(text) : [];
      const code: string[] = [];
      for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
        const line = lineAt(index);
        if (hasComments && /^\/[/*]/.test(token)) {
          // In a hunk, a line comment may stand inside a block comment, and end it.
          const isLoose = token.startsWith('//') ? token.includes('*/') : !token.endsWith('*/');
          if (isLoose || token.split('\n').some(isDirective))
            tokens.push({ key: token + squeeze(lines[line + 1]?.slice(0, 500)), line });
          continue;
        }
        if (hasComments && /^[}\]]$/.test(token) && tokens.at(-1)?.key === ',')
          [tokens, code].forEach((list) => list.pop());
        tokens.push({ key: token.includes('\\') ? (unescaped(token) ?? token) : token, line });
        code.push(token);
      }
      return extent !== 'whole' || unescaped(hasComments ? code.join(' ') : text) ? tokens : undefined;
    },
  };
}

/** Nothing when the text is not JSON. */
function unescaped(json: string): string | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'string' ? JSON.stringify(value) : 'valid';
  } catch {
    return undefined;
  }
}

/** Directives after a `#`, each with the comment lines below it and the line that follows them. */
function hashDirectives(text: string): Token[] {
  let isOpen = false;
  return rawLines(text).flatMap((own, line) => {
    const at = own.indexOf('#');
    const comments = at < 0 ? [] : [own.slice(at), own.slice(own.lastIndexOf('#'))];
    const isKept =
      isOpen || comments.some((comment) => isDirective(comment) || /^#(?:[@:]|cloud-|include)/.test(comment));
    isOpen = isKept && own.trimStart().startsWith('#');
    return isKept ? [{ key: `${Math.min(line, 1)} ${own.trim()}`, line }] : [];
  });
}

/** Words that are strings with or without quotes, in every version of YAML. */
const PLAIN_WORD = /^(?!(?:y|n|yes|no|on|off|true|false|null|nan|inf|e[\d+-]+)$)[a-z/][\w ./@-]*$/i;
/** The file is a template, in which spacing counts and comments are filled in. */
const TEMPLATE = /\{\{-|-\}\}|\{%|<%|(?:^|[:-])[ \t]*\{[ \t]*\{|\r(?!\n)|[\u0085\u2028\u2029]/m;

export const yamlReader: Reader = {
  why: WHY,
  // No block of text goes on past a key in the first column.
  resumesAt: /^[\w"'-]+:(?:\s|$)/,
  async read(text, extent) {
    if (text.length > MAX_CHARACTERS || TEMPLATE.test(text)) return undefined;
    const { parseAllDocuments, visit, isScalar, isAlias, isMap } = await import('yaml');
    const [lineAt, lines] = [lineCounter(text), rawLines(text)];
    const tokens: Token[] = [];
    for (const document of parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false })) {
      if (document.errors.length) return undefined;
      tokens.push({
        key: `document ${JSON.stringify(document.directives)}`.replace(/"doc(?:Start|End)":\w+,?/g, ''),
        line: lineAt(document.range[0]),
      });
      visit(document, {
        Node(key, node, path) {
          const [start = 0, end = 0] = node.range ?? [];
          const line = lineAt(start);
          let value = isAlias(node) ? `*${node.source}` : isMap(node) ? 'map' : 'list';
          if (isScalar(node)) {
            const isTyped = node.type === 'PLAIN' && !PLAIN_WORD.test(String(node.value));
            value = `${isTyped ? 'plain' : 'text'} ${String(node.value)}`;
          }
          // The unknown lines below a hunk attach by indentation, and may go on with its last block of text.
          const indent = extent === 'whole' ? '' : /^[\s-]{0,200}/.exec(lines[line] ?? '')?.[0];
          const isOpen =
            extent !== 'whole' &&
            isScalar(node) &&
            node.type?.startsWith('BLOCK') &&
            !/^[ \t]*[^\s#]/m.test(text.slice(end));
          const parts = [
            path.length,
            typeof key === 'number' ? 'item' : key,
            node.tag,
            node.anchor,
            indent,
            value,
            isOpen ? text.slice(start) : '',
          ];
          tokens.push({ key: parts.join('\0'), line, endLine: isScalar(node) ? lineAt(end - 1) : line });
        },
      });
    }
    return [...tokens, ...hashDirectives(text)].sort((a, b) => a.line - b.line);
  },
};

export const tomlReader: Reader = {
  why: WHY,
  async read(text, extent) {
    if (text.length > MAX_CHARACTERS) return undefined;
    const { parse, TomlError } = await import('smol-toml');
    const spell = (_key: string, value: unknown) =>
      typeof value === 'number' || typeof value === 'bigint' ? `\0${inspect(value)}` : value;
    try {
      const value = JSON.stringify(parse(text, { integersAsBigInt: true }), spell);
      // Parsing rounds times and long fractions, and sorts keys that are numbers.
      const exact = text.replace(/(?:^|\s)#.*/g, '').match(/\d[\d_:.-]{7,}|^[ \t]*"?\d+"?[ \t]*=/gm) ?? [];
      // The unknown lines below a hunk belong to its last table.
      const table = extent === 'whole' ? '' : text.match(/^[ \t]*\[.*?\]/gm)?.at(-1);
      return [...hashDirectives(text), { key: [value, table, ...exact].join('\0'), line: Infinity }];
    } catch (error) {
      if (error instanceof TomlError) return undefined;
      throw error;
    }
  },
};
