import { rawLines } from '../../input/text.ts';
import { isTranslation } from '../../lang/path-roles.ts';
import { squeeze } from '../code/comments.ts';
import { isDirective } from '../directives.ts';
import { lineCounter, MAX_CHARACTERS, type FormatReader, type Token } from '../proof.ts';
import { WHY } from './data.ts';

const JSON_WITH_COMMENTS = /\.jsonc$|(?:^|\/)(?:[tj]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.vscode\/[^/]+)\.json$/;
const JSON_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[{}[\],:]|[^ \t\r\n{}[\],:"]+/g;

export function jsonReader(path: string): FormatReader {
  const hasComments = JSON_WITH_COMMENTS.test(path);
  return {
    why: WHY,
    // No string spans lines, so any line can be read alone.
    resumesAt: /^/,
    read(text, extent) {
      const sorted = isTranslation(path) && extent !== 'middle' ? sortedTranslations(text) : undefined;
      if (sorted) return [{ key: sorted, line: Infinity }];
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
        tokens.push({ key: token.includes('\\') && isJson(token) ? JSON.stringify(JSON.parse(token)) : token, line });
        code.push(token);
      }
      return extent !== 'whole' || isJson(hasComments ? code.join(' ') : text) ? tokens : undefined;
    },
  };
}

/** Translations are looked up by key, so their order alone does not count. Nothing if parsing would lose anything. */
function sortedTranslations(text: string): string | undefined {
  const strings = (json: string) => json.match(JSON_TOKEN)?.filter((token) => !/^[{}:,]$/.test(token)) ?? [];
  const sort = (_key: string, value: unknown) =>
    value && typeof value === 'object'
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const found = strings(text);
  if (text.length > MAX_CHARACTERS || !found.every((token) => token.startsWith('"'))) return undefined;
  try {
    const sorted = JSON.stringify(JSON.parse(text), sort);
    return strings(sorted).length === found.length ? sorted : undefined;
  } catch {
    return undefined;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
