// A Python docstring is a value at run time. It counts as a comment only where nothing suggests that a program reads it.
import { posix } from 'node:path';
import type { Revision } from '../../input/subject.ts';
import { memoizeWeakly } from '../../memoize.ts';
import { pace } from '../../pace.ts';
import { isDirective } from '../directives.ts';
import type { Branch, Leaf } from './leaves.ts';

/** Introspection, and the libraries that make options, grammars, schemas or a model's instructions out of docstrings. */
const READERS =
  /__doc__|(?<![a-z])(?:getdoc|doc(?:opt|test|string)\w*|ply|sly|yacc|lex|click|typer|fire|argh|defopt|cmd2?|pydantic|BaseModel|dspy|swagger|flasgger|apispec|mcp|openai|anthropic|genai|lang(?:chain|graph)|llm|agents?|tools?|prompts?)(?![a-z])/i;
const PLAIN_DECORATOR = /^\s*@(?:property|staticmethod|classmethod|(?:abc\.)?abstractmethod|\w+\.setter)\s*$/;
/** Doc-tests, escapes, usage patterns, YAML, templates, and Sphinx's directives that include or run something. */
const ACTIVE =
  />>>|\\|usage:|^\s*---\s*$|\{\w*\}|%[(s]|\.\. +(?!note|warning|version|deprecated|seealso|code)\S+ ?::/im;

/** Whether a module, or any file that names it, may read its docstrings. Without the project, one may. */
export async function mayReadDocstrings(path: string, text: string, revision?: Revision): Promise<boolean> {
  if (!revision || READERS.test(text)) return true;
  const { name } = posix.parse(path.replace(/\/__init__\.py$/, ''));
  return (await readersIn(revision)).some((reader) => reader.includes(name));
}

/** The text of each module that may read another's docstrings. */
const readersIn = memoizeWeakly(async (revision: Revision) => {
  const modules = (await revision.list()).filter((path) => path.endsWith('.py'));
  const readers = [];
  for (const text of await Promise.all(
    (await revision.search(['import'], modules)).map((path) => revision.read(path)),
  )) {
    await pace();
    if (text && READERS.test(text)) readers.push(text);
  }
  return readers;
});

export function isPlainDocstring(leaf: Leaf, previous: Leaf | undefined, text: string): boolean {
  const { parent: statement, text: own, start, end } = leaf;
  const isAlone = statement.type === 'expression_statement' && statement.start === start && statement.end === end;
  if (!isAlone || !/^r?"""/.test(own)) return false;
  const owner = statement.parent?.parent;
  const isFirst = !previous || (previous.text === ':' && previous.parent === owner && isPlain(owner, text));
  return isFirst && !ACTIVE.test(own) && !own.split('\n').some(isDirective);
}

/** A decorator or a base class may do anything with the text. */
function isPlain({ type, start, end, parent }: Branch, text: string): boolean {
  const decorators = parent?.type === 'decorated_definition' ? text.slice(parent.start, start).trim().split('\n') : [];
  const isBare =
    type === 'function_definition' || (type === 'class_definition' && /^class \w+:/.test(text.slice(start, end)));
  return isBare && decorators.every((line) => PLAIN_DECORATOR.test(line));
}
