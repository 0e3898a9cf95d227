import type { Node } from 'web-tree-sitter';
import { block, type Code, type Expr, type Span } from './expr.ts';

export type Form = (node: Syntax) => Expr;

/** How one language's node kinds become the common forms. A kind that is not listed stands for its children. */
export interface Grammar {
  /** The name under which a function finds arguments that it does not declare. */
  allArguments?: string;
  forms: Record<string, Form>;
  /** Whether code in other files can call a function, by its name and its modifiers. */
  isPublic(name: string, marks: string, isMethod: boolean): boolean;
  /** A method's bare name refers to it inside its class. */
  implicitSelf?: boolean;
  /** A function's bare name calls it, and a body gives back its last value. */
  implicitCalls?: boolean;
  /** What a file must start with to be code. */
  opening?: string;
  /** Text to put around an excerpt that does not parse by itself. */
  surroundings?: [string, string][];
}

/** A field's name, a child's kind, or a child's position, which counts from the end when negative. */
export type Selector = string | number;

/** A plain copy of a named node: each look at the parser's own nodes would cross into WebAssembly. */
export class Syntax implements Span {
  readonly children: Syntax[] = [];
  previous?: Syntax;

  constructor(
    readonly file: Code & { grammar: Grammar },
    readonly kind: string,
    readonly start: number,
    readonly end: number,
    readonly field?: string | null,
    readonly parent?: Syntax,
  ) {}

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  get bare(): string {
    return this.file.bare.slice(this.start, this.end);
  }

  /** The child that the first fitting selector picks. A field goes before a kind: in PHP, `name` is both. */
  child(...selectors: Selector[]): Syntax | undefined {
    for (const selector of selectors) {
      const found =
        typeof selector === 'number'
          ? this.children.at(selector)
          : (this.children.find(({ field }) => field === selector) ??
            this.children.find(({ kind }) => kind === selector));
      if (found) return found;
    }
    return undefined;
  }

  all(...selectors: string[]): Syntax[] {
    return this.children.filter(({ field, kind }) => selectors.includes(kind) || selectors.includes(field ?? ''));
  }

  textOf(...selectors: Selector[]): string {
    return this.child(...selectors)?.text ?? '';
  }

  /** The lowered child, or an empty block when there is none. */
  part(...selectors: Selector[]): Expr {
    return this.child(...selectors)?.lower() ?? block(this);
  }

  parts(children = this.children): Expr[] {
    return children.map((child) => child.lower());
  }

  lower(): Expr {
    const form = this.file.grammar.forms[this.kind];
    if (form) return form(this);
    return this.children.length === 1 ? this.part(0) : block(this, this.parts());
  }
}

/** The kinds of node that hold what a string, a pattern or a page says. */
const WORDING =
  /(?:content|fragment)$|^(?:(?:jsx_)?text|regex_pattern|nowdoc_string|verbatim_string_literal|uninterpreted)$/;

function blanked(text: string, ranges: [start: number, end: number][]): string {
  let done = '';
  for (const [start, end] of ranges) done += text.slice(done.length, start) + text.slice(start, end).replace(/./g, ' ');
  return done + text.slice(done.length);
}

/** Copies a tree in one walk, without its punctuation. Comments become spaces: they prove nothing about the code. */
export function copyTree(root: Node, text: string, grammar: Grammar): Syntax {
  const file = { text, bare: text, grammar };
  const top = new Syntax(file, 'file', 0, text.length);
  const cursor = root.walk();
  const comments: [number, number][] = [];
  const strings: [number, number][] = [];
  let parent: Syntax | undefined = cursor.gotoFirstChild() ? top : undefined;
  while (parent) {
    const kind = cursor.nodeIsNamed ? cursor.nodeType : undefined;
    if (kind?.endsWith('comment')) comments.push([cursor.startIndex, cursor.endIndex]);
    else if (kind && kind !== 'line_continuation') {
      const node: Syntax = new Syntax(file, kind, cursor.startIndex, cursor.endIndex, cursor.currentFieldName, parent);
      node.previous = parent.children.at(-1);
      parent.children.push(node);
      if (WORDING.test(kind)) strings.push([node.start, node.end]);
      else if (!kind.endsWith('identifier') && cursor.gotoFirstChild()) {
        parent = node;
        continue;
      }
    }
    while (parent && !cursor.gotoNextSibling()) parent = cursor.gotoParent() ? parent.parent : undefined;
  }
  cursor.delete();
  file.text = blanked(text, comments);
  file.bare = blanked(file.text, strings);
  return top;
}
