import type { Code } from './expr.ts';
import type { Kind, SourceKind } from './kinds.ts';
import type { Taint, Value } from './values.ts';

/**
 * Dotted names, separated by spaces, in any letter case except for sources. Calls leave no mark: `res.status(200).send` is
 * `res.status.send`. `{a,b}` is either word, `*.` is any chain of names or none, and another `*` is any part of one
 * name. A name that ends in `=` is an assignment, a key of an object, or a named argument.
 */
export type Names = string;

export interface Call {
  names: string[];
  receiver: Value;
  args: Value[];
  keywords: Map<string, Value>;
  /** The code near the call, within its function. */
  surroundings: Code;
}

export interface Sink {
  kind: Kind;
  names: Names;
  /** The values that must not be tainted. The first argument, unless given. */
  pick?: (call: Call) => (Value | undefined)[];
  /** It is a sink only for a value that is spliced in after text like this. */
  after?: RegExp;
  /** Whether a parameter is sure to do harm here although it is not spliced into anything. */
  misuses?: (taint: Taint) => boolean;
}

/** A call or an assignment that is wrong whatever flows into it. */
export interface Setting {
  kind: Kind;
  names: Names;
  when?: (call: Call) => boolean;
}

/** What the engine knows of one framework, or of one language's own library. */
export interface Table {
  /** `f:self.name` is a source only in the function `f`. */
  sources?: Partial<Record<SourceKind, Names>>;
  /** Request data that is always text, and so cannot be a condition for MongoDB. */
  requestText?: Names;
  /** Calls whose first argument must not be tainted, by the harm that it would do. */
  firstArguments?: Partial<Record<Kind, Names>>;
  /** Those that need more said of them. */
  sinks?: Sink[];
  settings?: Setting[];
  sanitizers?: { names: Names; safeFor: Kind[] }[];
  /** Names for the parameters of a function that is handed to these calls. `on:data` is `on('data', …)`. */
  callbacks?: { names: Names; parameters: string[] }[];
  /** Decorators that make a function a route: its plain parameters are request data, and it returns a response. */
  routes?: Names;
  /** Decorators that give a function the user's own arguments. */
  commands?: Names;
  /** Annotations that make a parameter request data. */
  annotations?: Names;
  /** Parameters, by name or type, that a framework fills with its own objects. */
  contexts?: Names;
  /** More such words, for the parameters of a route. */
  injected?: Names;
  /** Calls whose result holds their receiver and arguments. */
  passes?: Names;
  /** Calls that resolve every ".." inside a path. Python's `join` and Java's `resolve` do not. */
  normalisers?: Names;
  /** Calls that write what they read into their last argument. */
  fills?: Names;
  /** Calls that fail on a bad argument. */
  validators?: Names;
  /** Calls that never return. */
  exits?: Names;
  fixes?: Partial<Record<Kind, string>>;
}

export type Matcher = (names?: string[]) => boolean;

const MAX_NAME_LENGTH = 200;
const TOKENS: Record<string, string> = { '*.': '(?:.*\\.)?', '*': '[^.]*', '{': '(?:', ',': '|', '}': ')' };

export function matcher(list: Names, flags = 'i'): Matcher {
  const source = list
    .trim()
    .replace(/(?<![^\s.{,])\*\.|\s+|[.$?*{},]/g, (token) => TOKENS[token] ?? (token.trim() ? `\\${token}` : '|'));
  const pattern = new RegExp(`^(?:${source || '(?!)'})$`, flags);
  return (names) => names?.some((name) => name.length < MAX_NAME_LENGTH && pattern.test(name)) ?? false;
}
