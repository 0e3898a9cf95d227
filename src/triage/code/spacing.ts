// The grammars accept line breaks and spaces that the languages themselves refuse or read differently.
// Each function here says what the space before a leaf means.
import type { Leaf } from './leaves.ts';

/** `gap` has its comments blanked. The result is empty when the space means nothing. */
export type Spacing = (gap: string, leaf: Leaf, previous: Leaf | undefined) => string;

const ENDS_AT_BREAK =
  /^(?:return|throw|yield|break|continue|async|await|type|declare|abstract|namespace|module|interface|using|let|get|set|static|accessor|readonly)$/;

export const javascriptSpacing: Spacing = (gap, leaf, previous) => {
  if (!previous || !gap.includes('\n') || /^[;,)}\]]$/.test(leaf.text)) return '';
  const isPostfix = /^(?:\+\+|--|!|=>|as|satisfies)$/.test(leaf.text) && leaf.parent.start < leaf.start;
  return isPostfix || (ENDS_AT_BREAK.test(previous.type) && previous.parent.end > previous.end) ? 'break' : '';
};

/** Go puts a semicolon after a line that ends in a word, a literal or a closing bracket. */
export const goSpacing: Spacing = (gap, leaf, previous) => {
  if (!gap.includes('\n') || (leaf.text === '}' && leaf.parent.type !== 'literal_value')) return '';
  return previous && /(?:[^\s!%&(*+,\-./:;<=>[^{|]|\+\+|--|\d\.)$/.test(previous.text.slice(-2)) ? ';' : '';
};

/** Python's own rule for logical lines. Levels count, not widths, unless unknown lines follow that may rely on them. */
export function pythonSpacing(isWhole: boolean): Spacing {
  const indents = [''];
  let brackets = 0;
  return (gap, leaf, previous) => {
    if (previous && /^[([{]$/.test(previous.text)) brackets++;
    if (previous && /^[)\]}]$/.test(previous.text)) brackets--;
    if (brackets || (previous && !gap.includes('\n')) || leaf.type === 'end') return '';
    const indent = gap.slice(gap.lastIndexOf('\n') + 1);
    const top = indents.at(-1) ?? '';
    if (indent !== top && indent.startsWith(top)) indents.push(indent);
    const level = indents.lastIndexOf(indent);
    if (level >= 0) indents.length = level + 1;
    return level >= 0 && isWhole ? `level ${level}` : `indent ${indent}`;
  };
}

/** `a -1`, `a [1]` and `a (1)` are calls; with other spacing they are not. */
export const rubySpacing: Spacing = (gap, leaf, previous) => {
  if (!previous) return '';
  if (/^(?:[([]|::)$/.test(leaf.text) && !gap.includes('\n') && /[\w?!]$/.test(previous.text.slice(-1)))
    return gap ? 'space' : '';
  const endsLine = gap.includes('\n') && /[\w)\]}"'?!]/.test(previous.text.slice(-1));
  return endsLine && !/^(?:[.)\]}]|&\.)$/.test(leaf.text) ? 'break' : '';
};

/** A macro can tell whether two marks touch. */
export const rustSpacing: Spacing = (gap, leaf, previous) =>
  !gap &&
  leaf.parent.type.startsWith('token_') &&
  /^[^\w\s()[\]{}",;]{2}$/.test(`${previous?.text.at(-1)}${leaf.text[0]}`)
    ? 'joined'
    : '';

/** Text outside the tags is output, to the last space. */
export const phpSpacing: Spacing = (gap, leaf, previous) =>
  !previous || leaf.type === 'php_tag' || leaf.type === 'text' || previous.type === 'text' || previous.text === '?>'
    ? gap
    : '';

export const shellSpacing: Spacing = (gap, leaf, previous) => {
  const returns = gap.includes('\r') ? gap : '';
  if (!previous || leaf.type === 'end') return returns;
  return returns || (gap.includes('\n') ? 'break' : gap ? 'space' : '');
};

/** A preprocessor line has its line to itself, and all its spaces count. */
export function preprocessorSpacing(): Spacing {
  let isInside = false;
  return (gap, leaf) => {
    const [wasInside, breaks] = [isInside, gap.includes('\n')];
    isInside = leaf.text.startsWith('#') || (isInside && !breaks);
    if (leaf.type === 'end' || !(isInside || wasInside)) return '';
    return breaks || !wasInside ? `break ${breaks || leaf.start === gap.length}` : gap ? 'space' : '';
  };
}
