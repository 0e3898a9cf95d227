import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { type Definition, flatten } from '../syntax/outline.ts';
import type { Document } from './document.ts';
import { isTest, type Neighbours } from './neighbours.ts';
import { definitionSnippet, snippetOf } from './snippets.ts';
import { type Snippet, type Unit, wordsOf } from './unit.ts';
import { type Use, usesIn } from './uses.ts';
import { fieldUses, localOrigins } from './variables.ts';

const MOST_DEFINITIONS = 6;
const MOST_LINES = 25;
const MOST_NAMESAKES = 2;

// What stands before the first bracket or `=` of a line. Every defined name is in it, so most files need no parsing.
const LINE_HEAD = /^(?:func \([^)\n]*\))?[^(={\n]{0,200}/gm;

/** Finds the definitions that a unit relies on. */
export class Definitions {
  constructor(
    private readonly open: (path: string) => Promise<Document | undefined>,
    private readonly neighbours: Neighbours,
  ) {}

  readonly #likelyNames = memoize((document: Document) =>
    wordsOf((document.content.text.match(LINE_HEAD) ?? []).join('\n')),
  );

  readonly #byName = memoize(async (document: Document) =>
    groupBy(flatten(await document.outline()), ({ name }) => name),
  );

  readonly #imports = memoize(async (document: Document) => {
    const isImport = ({ kind, header, end }: Definition) =>
      kind === 'import' || (kind === 'declaration' && /\brequire\(/.test(document.line(header) + document.line(end)));
    const imports = (await document.outline()).filter(isImport);
    return imports.map((range) => ({
      range,
      names: wordsOf(document.lines.slice(range.header - 1, range.end).join(' ')),
    }));
  });

  readonly #visibleFrom = memoize((document: Document) => Promise.all(this.neighbours.of(document).map(this.open)));

  async in(document: Document, name: string): Promise<Definition[]> {
    return this.#likelyNames(document).has(name) ? ((await this.#byName(document)).get(name) ?? []) : [];
  }

  async usedBy(unit: Unit): Promise<Snippet[]> {
    const document = await this.open(unit.file.path);
    if (!document?.language || document.content.known) return [];
    const isChange = unit.file.change !== 'whole';
    if (isChange && isTest(document.path)) return [];
    const uses = usesIn(unit);
    const shown = new Set(unit.rows.filter((row) => row.mark !== '-').map((row) => row.line));
    const isNews = ({ header, symbol }: Definition) =>
      !shown.has(header) && !`${unit.symbol}.`.startsWith(`${symbol}.`);
    const snippets: Snippet[] = [];
    for (const use of uses) {
      if (snippets.length >= MOST_DEFINITIONS) break;
      const imported = (await this.#imports(document)).find(({ names }) => names.has(use.name))?.range;
      const own = (await this.in(document, use.name)).filter(
        (found) => found !== imported && reaches(use, found, document),
      );
      const news = own.length <= MOST_NAMESAKES ? own.filter(isNews) : [];
      snippets.push(...news.map((found) => definitionSnippet(document, found, MOST_LINES)));
      if (news.length || (own.length && !use.member) || isTest(document.path)) continue;

      const found = use.member || imported || document.language.sharedScope ? await this.#elsewhere(use, document) : [];
      // A name from a library has no definition here, but its import says what it is.
      const explains =
        !found.length && use.called && !use.member && imported && imported.end === imported.header && isNews(imported);
      snippets.push(...(explains ? [snippetOf(document, [imported])] : found));
    }
    if (!isChange) return snippets;
    const visible = (await this.#visibleFrom(document)).filter((other) => other !== undefined);
    return [
      ...(await localOrigins(unit, uses, document, shown)),
      ...snippets,
      ...fieldUses(uses, [document, ...visible], shown),
    ];
  }

  async #elsewhere(use: Use, document: Document): Promise<Snippet[]> {
    const named = await Promise.all(this.neighbours.namedAfter(use.name, document).map(this.open));
    const found: Snippet[] = [];
    for (const other of new Set([...named, ...(await this.#visibleFrom(document))])) {
      if (!other || !this.#likelyNames(other).has(use.name)) continue;
      const imports = new Set((await this.#imports(other)).map(({ range }) => range));
      const definitions = (await this.in(other, use.name)).filter(
        (it) => !imports.has(it) && reaches(use, it, document),
      );
      found.push(...definitions.map((definition) => definitionSnippet(other, definition, MOST_LINES)));
      if (found.length > MOST_NAMESAKES) return [];
    }
    return found;
  }
}

/** Where members need their object, a bare name cannot mean one. */
function reaches({ member, called }: Use, { kind, name, symbol }: Definition, { language }: Document): boolean {
  if (member) return !called || kind !== 'declaration';
  return language?.sharedScope === true || symbol === name || symbol.includes('(');
}
