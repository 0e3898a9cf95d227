/** Source code, with spaces in place of its comments. */
export interface Code {
  readonly text: string;
  /** With spaces inside its strings too. */
  readonly bare: string;
}

/**
 * Whether the code holds a sign that a flow is harmless. A string can say anything at no cost, so a match counts only
 * if it starts outside one. `sign` must be global, and start with no space.
 */
export const shows = ({ text, bare }: Code, sign: RegExp): boolean =>
  [...text.matchAll(sign)].some(({ index }) => bare[index] !== ' ');

export const joinCode = (parts: Code[]): Code => ({
  text: parts.map(({ text }) => text).join('\n'),
  bare: parts.map(({ bare }) => bare).join('\n'),
});

/** A stretch of the analysed text, in characters. */
export interface Span extends Code {
  start: number;
  end: number;
}

export interface Parameter {
  target: Expr;
  /** The declared type, or nothing. */
  type: string;
  /** The whole declaration, with its annotations and default. */
  at: Span;
}

export interface FunctionExpr {
  is: 'function';
  at: Span;
  name: string;
  parameters: Parameter[];
  body: Expr;
  /** Decorators, annotations and modifiers, as written. */
  marks: Code;
  /** Set for a method that is declared outside its type: its name for its own object. */
  self?: string;
}

/** The few forms that every language is lowered to. Statements are expressions too. */
export type Expr =
  | FunctionExpr
  | ({ at: Span } & (
      | { is: 'literal'; text: string }
      | { is: 'name'; name: string }
      | { is: 'module'; name: string }
      | { is: 'member'; object: Expr; key: Expr }
      | { is: 'call'; callee: Expr; args: Expr[] }
      | { is: 'concat'; parts: Expr[] }
      | { is: 'operator'; operator: string; left: Expr; right: Expr }
      | { is: 'not'; value: Expr }
      | { is: 'collection'; items: Expr[] }
      | { is: 'pair'; key: Expr; value: Expr }
      | { is: 'spread'; value: Expr }
      | { is: 'assign'; target: Expr; value: Expr; type?: string; declares?: boolean }
      | { is: 'class'; name: string; body: Expr[]; marks?: Code }
      | { is: 'branch'; test: Expr; yes: Expr; no: Expr }
      | { is: 'loop'; target: Expr; over: Expr; body: Expr }
      | { is: 'exit'; returned?: Expr; continues?: boolean }
      | { is: 'block'; items: Expr[] }
    ));

export type ExprOf<Is extends Expr['is']> = Extract<Expr, { is: Is }>;

export const literal = (at: Span, text = at.text): Expr => ({ is: 'literal', at, text });
export const name = (at: Span, text = at.text): Expr => ({ is: 'name', at, name: text });
export const member = (at: Span, object: Expr, key: Expr): Expr => ({ is: 'member', at, object, key });
export const call = (at: Span, callee: Expr, args: Expr[]): Expr => ({ is: 'call', at, callee, args });
export const collection = (at: Span, items: Expr[]): Expr => ({ is: 'collection', at, items });
export const pair = (at: Span, key: Expr, value: Expr): Expr => ({ is: 'pair', at, key, value });
export const assign = (at: Span, target: Expr, value: Expr): Expr => ({ is: 'assign', at, target, value });
export const block = (at: Span, items: Expr[] = []): Expr => ({ is: 'block', at, items });
export const not = (at: Span, value: Expr): Expr => ({ is: 'not', at, value });
export const branch = (at: Span, test: Expr, yes: Expr, no = block(at)): Expr => ({ is: 'branch', at, test, yes, no });

export function operator(at: Span, symbol: string, left: Expr, right: Expr): Expr {
  return { is: 'operator', at, operator: symbol, left, right };
}

export function imported(at: Span, local: string, path: string): Expr {
  return assign(at, name(at, local), { is: 'module', at, name: path });
}

/** The dotted name of an expression as it is written, without its calls: `res.status.send`. */
export function spelling(expr: Expr, depth = 6): string {
  if (expr.is === 'name') return expr.name;
  if (expr.is === 'call') return spelling(expr.callee, depth);
  if (expr.is !== 'member' || depth === 0) return '?';
  return `${spelling(expr.object, depth - 1)}.${expr.key.is === 'literal' ? expr.key.text.slice(0, 60) : '?'}`;
}
