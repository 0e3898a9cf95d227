import { setFlagsFromString } from 'node:v8';
import type { Node, Parser, Tree } from 'web-tree-sitter';
import type { Language } from './language.ts';
import { readWasm } from './wasm.ts';

/** Longer text is not parsed: it would hold the event loop for too long. */
export const MAX_PARSED_CHARACTERS = 1_000_000;

// Error recovery can take quadratic time. The parser reports progress once in 100 steps; counting those
// gives the same cut-off on every machine.
const PROGRESS_REPORTS_PER_CHARACTER = 0.1;
const KEPT_TREES = 4;
/** V8's defaults suit a program that runs for long. With them, a small review spends a fifth of its time on compiling. */
const SHORT_RUN_FLAGS = [
  // How much a function runs before it is optimised.
  '--wasm-tiering-budget=1500000000',
  // The same for JavaScript. Later versions of V8 wait longer by themselves, and do not know this flag.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=250000'] : []),
  // A pattern would be compiled twice: for an interpreter at its first use, and to machine code at its second.
  // Not --no-regexp-tier-up, which is unsafe once any pattern has run.
  '--regexp-tier-up-ticks=0',
];

/**
 * Gives the root of the text's tree, or nothing when the text is over budget. Stages that parse the same text share
 * one tree, so a node is valid only until the caller's next `await`, and for the last few texts parsed.
 */
export type Parse = (text: string) => Node | undefined;

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;
const parsers = new Map<string, Promise<Parse>>();
const recent: { parser: Parser; text: string; tree: Tree | null }[] = [];

export function parserFor({ grammar }: Language): Promise<Parse> {
  const parse = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parse);
  return parse;
}

async function loadRuntime() {
  setFlagsFromString(SHORT_RUN_FLAGS.join(' '));
  const [library, wasmBinary] = await Promise.all([import('web-tree-sitter'), readWasm('web-tree-sitter')]);
  await library.Parser.init({ wasmBinary });
  // V8's optimising compiler pays off for the runtime. It would spend seconds on each grammar, and gain little.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  return library;
}

async function loadParser(grammar: string): Promise<Parse> {
  const [library, bytes] = await Promise.all([(runtime ??= loadRuntime()), readWasm(grammar)]);
  const parser = new library.Parser().setLanguage(await library.Language.load(bytes));
  return (text) => (text.length > MAX_PARSED_CHARACTERS ? undefined : treeOf(parser, text)?.rootNode);
}

function treeOf(parser: Parser, text: string): Tree | null {
  const index = recent.findIndex((entry) => entry.parser === parser && entry.text === text);
  const [entry = { parser, text, tree: parseWithinBudget(parser, text) }] = index < 0 ? [] : recent.splice(index, 1);
  recent.push(entry);
  if (recent.length > KEPT_TREES) recent.shift()?.tree?.delete();
  return entry.tree;
}

function parseWithinBudget(parser: Parser, text: string): Tree | null {
  let left = 100 + text.length * PROGRESS_REPORTS_PER_CHARACTER;
  const tree = parser.parse(text, null, { progressCallback: () => --left < 0 });
  if (!tree) parser.reset();
  return tree;
}
