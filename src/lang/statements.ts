import type { Node } from 'web-tree-sitter';
import type { LineRange } from '../core/subject.ts';
import type { Language } from './language.ts';

/** A statement, the head of a block, or a sentence: the smallest piece that a formatter keeps together. */
export interface Statement extends LineRange {
  /** Its text without anything that a formatter changes. */
  text: string;
  comment?: boolean;
}

/** Past this length a statement is a table or a template, and each line stands alone. */
const LONGEST_STATEMENT = 400;

/** Not `replace`, whose result stays in pieces that take several times the memory. */
export const unformatted = (text: string): string => text.split(/[\s'"`;,(){}]+/).join('');

export const lineStatements = (text: string, firstLine = 1): Statement[] =>
  text
    .split('\n')
    .map((line, index) => ({ start: firstLine + index, end: firstLine + index, text: unformatted(line) }))
    .filter((statement) => statement.text);

export function sentences(text: string): Statement[] {
  const ends = text.matchAll(/[.!?](?=\s)|[。！？]|\n(?=[ \t]*(?:[\r\n#*>|-]|\d+\.))/g);
  return cut(
    text,
    [...ends].map((match) => match.index + 1),
  );
}

export function codeStatements(root: Node, language: Language, text: string): Statement[] {
  const comments: Statement[] = [];
  let code = '';
  for (const comment of root.descendantsOfType(language.comments)) {
    const lines = lineStatements(comment.text, comment.startPosition.row + 1);
    for (const line of lines) comments.push({ ...line, comment: true });
    code += text.slice(code.length, comment.startIndex) + comment.text.replace(/[^\n]/g, ' ');
  }
  code += text.slice(code.length);

  const members = root.descendantsOfType(language.blocks).flatMap((block) => block.namedChildren);
  const cuts = members.flatMap((member) => [member.startIndex, member.endIndex]).sort((a, b) => a - b);
  return [...cut(code, cuts), ...comments];
}

function cut(text: string, offsets: number[]): Statement[] {
  let from = 0;
  let line = 1;
  return [...offsets, text.length].flatMap((to) => {
    const piece = text.slice(from, to);
    const lines = lineStatements(piece, line);
    from = to;
    line += piece.split('\n').length - 1;
    const [first, last] = [lines[0], lines.at(-1)];
    const whole = lines.map((statement) => statement.text).join('');
    return first && last && whole.length <= LONGEST_STATEMENT
      ? [{ start: first.start, end: last.end, text: whole }]
      : lines;
  });
}
