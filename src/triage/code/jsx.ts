import type { Branch, Leaf } from './leaves.ts';

/** The element whose child starts with this leaf. */
function elementAround(leaf: Leaf): Branch | undefined {
  let node: Branch | undefined = leaf.parent;
  while (node?.start === leaf.start) node = node.parent;
  return node?.type === 'jsx_element' ? node : undefined;
}

/** Space counts unless it holds a line break. */
function rendered(source: string): string {
  const lines = source.split(/\r?\n/);
  const trim = (line: string, index: number) => {
    const rest = index > 0 ? line.replace(/^[ \t]+/, '') : line;
    return index < lines.length - 1 ? rest.replace(/(?<![ \t])[ \t]+$/, '') : rest;
  };
  return lines.map(trim).filter(Boolean).join(' ');
}

/** Replaces whatever the grammar made of the text between JSX children, comments included, with what it renders. */
export function withJsxText(leaves: Leaf[], text: string): Leaf[] {
  const code = leaves.filter(({ parent }) => parent.type !== 'jsx_element');
  return code.flatMap((leaf, index) => {
    const [parent, start] = [elementAround(leaf), code[index - 1]?.end ?? 0];
    const shown = parent && rendered(text.slice(start, leaf.start));
    return shown ? [{ type: 'jsx_text', text: `text ${shown}`, start, end: leaf.start, parent }, leaf] : leaf;
  });
}

/** Braces that hold nothing but comments. */
export const isEmptyBraces = (open?: Leaf, close?: Leaf): boolean =>
  open?.text === '{' &&
  close?.parent === open.parent &&
  close.text === '}' &&
  open.parent.type === 'jsx_expression' &&
  open.parent.parent?.type === 'jsx_element';
