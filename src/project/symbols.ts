import { groupBy } from '../core/group.ts';
import { memoize, memoizeWeakly } from '../core/memoize.ts';
import { readEach } from '../core/read-each.ts';
import type { Import } from '../lang/language.ts';
import { familyOf } from '../lang/languages.ts';
import { blockName, headerOf } from '../lang/layout/headers.ts';
import { type Definition, flatten } from '../lang/outline.ts';
import { isGenerated, isTest } from '../lang/path-roles.ts';
import type { Document } from './document.ts';
import { type Mentions, MentionTable } from './mentions.ts';
import { moduleResolver } from './modules.ts';
import type { Project } from './project.ts';

/** Up to this many names are searched for. For more, reading every word of every file is quicker. */
const MOST_NAMES_SEARCHED = 200;
const USERS_OF_A_COMMON_NAME = 20;
const MOST_REEXPORTS = 5;
const WORD = /[\w$\u00c0-\uffff]+/g;

export type Defined = Omit<Definition, 'children'>;

/** What the index knows of one file. It is plain JSON, and follows from the file's text and kind alone. */
interface FileSymbols {
  definitions: Defined[];
  /** Absent where a file sees names without importing them. */
  imports?: Import[];
}

export const symbolsOf = memoizeWeakly(async (document: Document): Promise<FileSymbols> => {
  const imports = await document.imports();
  // `const money = require('./money')` defines nothing.
  const isImported = ({ kind, name }: Defined) =>
    kind === 'declaration' && imports?.some(({ from, as }) => from && as === name);
  const definitions = flatten(await document.outline())
    .filter((definition) => definition.name && !isImported(definition))
    .map(({ children: _children, ...definition }) => definition);
  return { definitions, imports };
});

const byName = memoizeWeakly(async (document: Document) =>
  groupBy((await symbolsOf(document)).definitions, ({ name }) => name),
);

export const definitionsIn = async (document: Document, name: string): Promise<Defined[]> =>
  (await byName(document)).get(name) ?? [];

/** A guess from one line, which spares parsing the files that only use a name. */
export const seemsToDefine = (line: string, name: string): boolean => nameDefinedOn(line) === name;

const nameDefinedOn = (line: string) =>
  headerOf(line)?.name ?? (blockName(line) || /^(?:\s*(?:module\.)?exports\.)?([\w$]+) ?[(=]/.exec(line)?.[1]);

/** A name in a file. `*` is the file as a module. */
export interface Origin {
  document: Document;
  name: string;
}

/** Follows names from file to file. Text search finds the candidates, and only those that are asked about are parsed. */
export class SymbolIndex {
  /** By family. */
  readonly #known = memoize((_family: string) => ({ searched: new Set<string>(), table: new MentionTable() }));
  /** The families whose every word is known. Set once that is what searches go for. */
  #complete?: Set<string>;
  readonly #expected = new Map<string, string[]>();
  /** A common name is asked about again and again within a batch. */
  readonly #asked = new Map<string, Mentions>();
  readonly #resolve: ReturnType<typeof moduleResolver>;

  constructor(private readonly project: Project) {
    this.#resolve = moduleResolver(project);
  }

  readonly #filesOf = memoize(async (family: string) =>
    (await this.project.paths()).filter((path) => familyOf(path) === family && !isTest(path) && !isGenerated(path)),
  );

  /** Says what will be asked, so that the first search finds it all in one pass. Imports may make that needless. */
  expect(family: string, names: string[]): void {
    this.#expected.set(family, names);
    this.#asked.clear();
  }

  /** For a review that comes in batches, each of which would otherwise read the project again. */
  expectEverything(): void {
    this.#complete ??= new Set();
  }

  async #search(family: string, names: string[]): Promise<void> {
    const [{ searched, table }, files] = [this.#known(family), await this.#filesOf(family)];
    const list = [...new Set(names)].filter((name) => !searched.has(name));
    const isFew = !this.#complete && list.length <= MOST_NAMES_SEARCHED;
    const choices = isFew ? list.map((name) => name.replace(/[^\w\u00c0-\uffff]/g, '\\$&')).join('|') : '';
    const pattern = isFew ? new RegExp(String.raw`(?<![\w$])(?:${choices})(?![\w$])`, 'g') : WORD;
    // Even then it goes through a search, because a remote revision limits what that may fetch.
    const clues = isFew ? list : this.#complete ? ['\n'] : [...new Set(list.map((name) => name.charAt(0)))];
    const wanted = this.#complete ? undefined : new Set(list);
    for await (const [path, text = ''] of readEach(await this.project.search(clues, files), this.project.textOf))
      table.add(path, namesIn(text, pattern, wanted));
    for (const name of list) searched.add(name);
    this.#complete?.add(family);
  }

  async mentions(family: string, name: string): Promise<Mentions> {
    if (!this.#known(family).searched.has(name) && !this.#complete?.has(family)) {
      await this.#search(family, [name, ...(this.#expected.get(family) ?? [])]);
      this.#expected.delete(family);
    }
    const key = `${family} ${name}`;
    const found = this.#asked.get(key) ?? this.#known(family).table.get(name);
    if (found.users.length > USERS_OF_A_COMMON_NAME) this.#asked.set(key, found);
    return found;
  }

  readonly open = async (paths: string[]): Promise<Document[]> =>
    (await Promise.all(paths.map(this.project.open))).filter((document) => document !== undefined);

  /**
   * Where a file's name comes from, through imports and re-exports: the file that defines it, or else the last one
   * that the trail reaches. Nothing for a name from outside the project.
   */
  async originOf(document: Document, name: string, seen = new Set<string>(), depth = 0): Promise<Origin | undefined> {
    const here = { document, name };
    if (seen.has(`${name} ${document.path}`) || depth > MOST_REEXPORTS) return undefined;
    seen.add(`${name} ${document.path}`);
    if (name === '*' || (await definitionsIn(document, name)).some(isTopLevel)) return here;
    const { imports = [] } = await symbolsOf(document);
    const follow = async (from: string, original: string) => {
      const source = from ? await this.#open(from, document) : document;
      return source && this.originOf(source, original, seen, depth + 1);
    };

    const named = imports.find(({ as }) => as === name);
    if (named) {
      // Python imports a package's module as it does a name.
      const module =
        document.language?.name === 'python' && (await this.#open(`${named.from}/${named.name}`, document));
      return module ? { document: module, name: '*' } : follow(named.from, named.name);
    }
    for (const { from } of imports.filter(({ as }) => as === '*')) {
      const source = await this.#open(from, document);
      const text = source?.content.text ?? '';
      const origin = text.includes(name) || /(?:export|import) \*/.test(text) ? await follow(from, name) : undefined;
      if (origin && (await this.#holds(origin))) return origin;
    }
    return here;
  }

  /** Whether the file defines the name, or did before the change. */
  async #holds({ document, name }: Origin): Promise<boolean> {
    const file = this.project.file(document.path);
    const before = file && this.project.sides(file).before;
    return (
      name === '*' ||
      (await definitionsIn(document, name)).length > 0 ||
      (!!before && (await definitionsIn(before, name)).length > 0)
    );
  }

  async #open(specifier: string, importer: Document): Promise<Document | undefined> {
    const path = await this.#resolve(specifier, importer.path);
    return path === undefined ? undefined : this.project.open(path);
  }
}

/** A callback, such as a module's wrapper, does not own what is defined in it. */
export const isTopLevel = ({ name, symbol }: Defined): boolean => symbol === name || symbol.endsWith(`).${name}`);

/** The names that a text holds, of those wanted or else of all, each with whether the text seems to define it. */
function namesIn(text: string, pattern: RegExp, wanted?: Set<string>): Map<string, boolean> {
  const names = new Map<string, boolean>();
  let [lineStart, lineEnd, defined] = [0, -1, ''];
  for (const { 0: name, index } of text.matchAll(pattern)) {
    if (wanted?.has(name) === false || names.get(name)) continue;
    if (index > lineEnd) {
      [lineStart, lineEnd] = [text.lastIndexOf('\n', index) + 1, text.indexOf('\n', index) >>> 0];
      defined = nameDefinedOn(text.slice(lineStart, Math.min(lineEnd, lineStart + 300))) ?? '';
    }
    // No definition has its name far along the line, or after a call's bracket.
    names.set(name, name === defined && index - lineStart < 120 && !/=|\w\([^)]*$/.test(text.slice(lineStart, index)));
  }
  return names;
}
