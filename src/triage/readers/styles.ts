import { isDirective } from '../directives.ts';
import { lineCounter, type Reader, type Token } from '../proof.ts';

/** Loads or runs something, or may spell that with escapes, or can test a secret piece by piece. */
const ACTIVE =
  /(?:url|src|image|image-set|expression|element|data-uri|load-css|theme)\s*\(|@(?:import|use|forward|plugin|config|source|reference|require|value|namespace)\b|behavior\s*:(?!\s*(?:auto|smooth|contain|none|normal|allow))|binding\s*:|\bcomposes\b|progid:|\/\/|javascript:|`|<\/|<[%?]|\{[{%]|\[\s*value\b|unicode-range|:export/i;
const STRING = /"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?/g;
const ESCAPE_OR_URL = /\\[^]|url\([^()"']*\)?/;
const PUNCTUATION = /[#@]\{[^{}]*\}|\{[{%]|\*\/|[{};]/;

/** The tokens of a style sheet are its statements that load something, each with the selectors around it. */
export function styleReader(path: string): Reader {
  // In the indented syntax a line ends a statement, and a comment needs no end, so comments are read as statements.
  const blockComment = /\/\*[^]*?(?:\*\/|$)/;
  const dialect = path.endsWith('.sass') ? [/\n/] : path.endsWith('.css') ? [blockComment] : [blockComment, /\/\/.*/];
  const piece = RegExp([ESCAPE_OR_URL, STRING, ...dialect, PUNCTUATION].map(({ source }) => source).join('|'), 'gi');
  return {
    why: 'styles that load nothing',
    isContent: true,
    resumesAt: /^/,
    read(text, extent) {
      const lineAt = lineCounter(text);
      const [tokens, variables]: [Token[], Token[]] = [[], []];
      const selectors: string[] = [];
      let [statement, position, depth, loose] = ['', 0, 0, ''];
      const finish = (line: number) => {
        const own = statement.trim().replace(/\s+/g, ' ');
        const bare = own.replace(STRING, '');
        if (ACTIVE.test(own) || /\\[\da-z]/i.test(bare))
          tokens.push({ key: [...selectors.slice(-8), own].join('{'), line });
        else if (/^[$@][\w-]+\s*:|^@include|^@return/.test(own) && (own !== bare || /[/.][a-z]/i.test(own)))
          variables.push({ key: own, line });
        statement = '';
        return own.slice(0, 2000);
      };
      for (const { 0: mark, index } of `${text}\n;`.matchAll(piece)) {
        statement += text.slice(position, index);
        position = index + mark.length;
        const line = lineAt(index);
        if (/^\/[/*]|^\*\//.test(mark)) {
          if (mark === '*/' || (mark.startsWith('/*') && !mark.endsWith('*/'))) loose += mark.slice(0, 2);
          if (mark.split('\n').some(isDirective)) tokens.push({ key: mark, line });
        } else if (mark === '{') {
          selectors.push(finish(line));
          depth++;
        } else if (/^[;}\n]$/.test(mark)) {
          finish(line);
          if (mark !== '}') continue;
          selectors.pop();
          depth--;
        } else statement += mark;
      }
      if (extent === 'whole' && (depth || loose || statement)) return undefined;
      // A variable's text may become an address, here or in another file.
      const all = [...tokens, ...variables.filter(({ key }) => !/font|family/i.test(key.split(':', 1).join()))].sort(
        (a, b) => a.line - b.line,
      );
      return [...all, { key: `${depth} ${loose} ${statement}`, line: Infinity }];
    },
  };
}
