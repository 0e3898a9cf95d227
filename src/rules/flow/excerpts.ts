import type { Content } from '../../core/subject.ts';
import type { Grammar } from '../../lang/flow/syntax.ts';
import type { Parse } from '../../lang/parser.ts';

const BRACKETS = /\/\/.*|\/\*[^]*?(?:\*\/|$)|#\s.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[()[\]{}]/g;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Blanks the brackets that close unseen code, and closes those that are left open. */
function balanced(excerpt: string): string {
  const open: string[] = [];
  const text = excerpt.replace(BRACKETS, (token) => {
    const closer = CLOSERS[token];
    if (closer) open.push(closer);
    return !/^[)\]}]$/.test(token) || open.pop() ? token : ' ';
  });
  return text + open.reverse().join('');
}

/** Each hunk of a diff by itself. Its closing brackets go on the unknown line that follows it. */
function balancedHunks({ text, known = [] }: Content): string {
  const lines = text.split('\n');
  for (const { start, end } of known) {
    const mended = balanced(`${lines.slice(start - 1, end).join('\n')}\n`).split('\n');
    for (const [offset, line] of mended.entries()) if (line) lines[start - 1 + offset] = line;
  }
  return lines.join('\n');
}

/** Parses a file, or the parts that a diff shows, and keeps its line numbers. Text that is over budget gives nothing. */
export function parseContent(parse: Parse, content: Content, { surroundings = [], opening }: Grammar) {
  const isHeadless = opening && content.known && content.known[0]?.start !== 1;
  const start = isHeadless ? opening : '';
  const body = content.known ? balancedHunks(content) : content.text;
  const attempts = [start + content.text, ...(content.known ? [start + body] : [])];
  // Only an excerpt needs surroundings: a hunk, or a method by itself.
  const isExcerpt = content.known || body.length < 20_000;
  const wrapped = isExcerpt ? surroundings.map(([before, after]) => `${start}${before}${body}\n${after}`) : [];
  for (const text of [...attempts, ...wrapped]) {
    const root = parse(text);
    if (!root || !root.hasError) return root && { root, text };
  }
  const root = parse(start + body);
  return root && { root, text: start + body };
}
