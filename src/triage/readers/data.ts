// What the data formats share. Order, repeated keys and every digit count: programs differ in what they make of them.
import { rawLines } from '../../input/text.ts';
import { isDirective } from '../directives.ts';
import type { Token } from '../proof.ts';

export const WHY = 'the data stays the same';

/** Directives after a `#`, each with the comment lines below it and the line that follows them. */
export function hashDirectives(text: string): Token[] {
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
