import { groupBy } from '../group.ts';
import { linesOf } from '../input/lines.ts';
import { memoize } from '../memoize.ts';
import { type Definition, enclosing, flatten } from '../syntax/outline.ts';
import type { Document } from './document.ts';
import { isTest, type Neighbours } from './neighbours.ts';
import { definitionSnippet, snippetOf } from './snippets.ts';
import { type Snippet, textOf, type Unit, wordsOf } from './unit.ts';

const MOST_DEFINITIONS = 6;
const MOST_LINES = 25;
const MOST_LINES_SEARCHED = 300;
const MOST_NAMESAKES = 2;

/** Members of built-in types. A project's own member of that name is seldom the one that is meant. */
export const COMMON_MEMBERS =
  wordsOf(`get set add has map push pop join split filter length size keys values items append
  update delete remove toString equals then catch error Error String constructor __init__ initialize name type value`);

const COMMENT = /^\s*(?:\/\/|\/\*|\* |#\s)/;
const USE = /(\.|->|::)?([\p{L}_][\p{L}\p{N}_]+)( ?\()?/gu;
const STRING = /'[^'\n]*'|"[^"\n$#{]*"/g;

// What stands before the first bracket or `=` of a line. Every defined name is in it, so most files need no parsing.
const LINE_HEAD = /^(?:func \([^)\n]*\))?[^(={\n]{0,200}/gm;

interface Use {
  name: string;
  member: boolean;
  rank: number;
}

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
    const shown = new Set(unit.rows.filter((row) => row.mark !== '-').map((row) => row.line));
    const isNews = ({ header, symbol }: Definition) =>
      !shown.has(header) && !`${unit.symbol}.`.startsWith(`${symbol}.`);
    const snippets: Snippet[] = [];
    for (const use of usesIn(unit)) {
      if (snippets.length >= MOST_DEFINITIONS) break;
      if (use.member && COMMON_MEMBERS.has(use.name)) continue;
      const imported = (await this.#imports(document)).find(({ names }) => names.has(use.name))?.range;
      const own = (await this.in(document, use.name)).filter(
        (found) => found !== imported && reaches(use, found, document),
      );
      const news = own.length <= MOST_NAMESAKES ? own.filter(isNews) : [];
      snippets.push(...news.map((found) => definitionSnippet(document, found, MOST_LINES)));
      if (news.length || (own.length && !use.member) || isTest(document.path)) continue;

      const found = use.member || imported || document.language.sharedScope ? await this.#elsewhere(use, document) : [];
      // A name from a library has no definition here, but its import says what it is.
      const explains = !found.length && !use.member && imported && imported.end === imported.header && isNews(imported);
      snippets.push(...(explains ? [snippetOf(document, [imported])] : found));
    }
    return [...(await localOrigins(unit, document, shown)), ...snippets];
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

/** For a window into a long function: the lines above it that last assign the variables that it uses. */
async function localOrigins(unit: Unit, document: Document, shown: Set<number>): Promise<Snippet[]> {
  const line = unit.rows.find((row) => row.mark === '+')?.line ?? 0;
  const own = enclosing(await document.outline(), line).find(({ kind }) => kind === 'function');
  if (!own || isTest(document.path)) return [];
  const above = linesOf({ start: Math.max(own.header, line - MOST_LINES_SEARCHED), end: line }).filter(
    (at) => !COMMENT.test(document.line(at)),
  );
  const origins = usesIn(unit).flatMap(({ name, member }) => {
    const assigns = new RegExp(String.raw`(?<![\w.>])${name}\b[^=(.]{0,60}(?<![!<>])=(?![=>])`);
    const origin = member
      ? undefined
      : above.findLast((at) => document.line(at).includes(name) && assigns.test(document.line(at)));
    return origin && !shown.has(origin) ? [origin] : [];
  });
  const ranges = [...new Set(origins)].slice(0, MOST_DEFINITIONS).map((start) => ({ start, end: start }));
  return ranges.length ? [snippetOf(document, ranges)] : [];
}

/** Where members need their object, a bare name cannot mean one. */
const reaches = ({ member }: Use, { name, symbol }: Definition, { language }: Document) =>
  member || language?.sharedScope || symbol === name || symbol.includes('(');

/** The names in a unit's new lines: first the calls that the old lines did not make. */
function usesIn({ rows, file }: Unit): Use[] {
  const old = wordsOf(textOf(rows.filter((row) => row.mark === '-')));
  const fresh = rows.filter((row) => (row.mark === '+' || file.change === 'whole') && !COMMENT.test(row.text));
  const uses = new Map<string, Use>();
  for (const [, member, name = '', called] of textOf(fresh).replace(STRING, '').matchAll(USE)) {
    if (!called && old.has(name)) continue;
    const rank = (called ? 0 : member ? 4 : 2) + (old.has(name) ? 1 : 0);
    if (rank < (uses.get(name)?.rank ?? Infinity)) uses.set(name, { name, member: Boolean(member), rank });
  }
  return [...uses.values()].sort((a, b) => a.rank - b.rank);
}
