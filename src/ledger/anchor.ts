// Ids and dismissals that users have stored rest on these digests, so what goes into them must not change.
import { short } from '../core/digest.ts';
import type { Anchor } from '../core/entry.ts';
import { groupBy } from '../core/group.ts';
import { linesOf } from '../core/lines.ts';
import { memoizeWeakly } from '../core/memoize.ts';
import type { LineRange } from '../core/subject.ts';
import { type Definition, enclosing, flatten, lineCount } from '../lang/outline.ts';
import { type Statement, unformatted } from '../lang/statements.ts';
import type { Document } from '../project/document.ts';

const LONGEST_BOUND_FUNCTION = 80;
const MOST_TWINS = 32;

export const TOP_LEVEL = short('');

const outlineOf = (document: Document) => document.idOutline();
const byDigest = memoizeWeakly(async (document: Document) =>
  groupBy(await document.statements(), ({ text }) => short(text)),
);
const linesByDigest = memoizeWeakly((document: Document) =>
  groupBy(linesOf({ start: 1, end: document.unmaskedLines.length }), (line) => lineDigest(document, line)),
);
const bySymbol = memoizeWeakly(async (document: Document) =>
  groupBy(flatten(await outlineOf(document)), ({ symbol }) => short(symbol)),
);

const bare = (document: Document, line: number) => unformatted(document.unmaskedLines[line - 1] ?? '');
const lineDigest = (document: Document, line: number) => short(bare(document, line));
const withoutComments = (statements: Statement[]) => statements.filter(({ comment }) => !comment);

export const symbolAt = async (document: Document, line: number): Promise<string | undefined> =>
  document.content.known ? undefined : short(enclosing(await outlineOf(document), line).at(-1)?.symbol ?? '');

export const sameSymbol = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

/** The definitions that bear the name of an anchor's. */
export const homesOf = async (document: Document, { symbol = '' }: Anchor): Promise<Definition[]> =>
  (await bySymbol(document)).get(symbol) ?? [];

/** `fragment` is the model's quote, which may be only a part of the lines. */
export async function anchorAt(document: Document, range: LineRange, fragment = ''): Promise<Anchor> {
  const onLines = await document.statementsOn(range);
  const code = withoutComments(onLines).length ? withoutComments(onLines) : onLines;
  const quote = unformatted(fragment);
  const named = code.filter(({ text }) => quote && (text.includes(quote) || quote.includes(text)));
  // A quote of several lines may begin or end inside a statement.
  const quoted = (named.length && range.start === range.end ? named : code).toSorted(
    (a, b) => Number(named.includes(b)) - Number(named.includes(a)) || b.text.length - a.text.length,
  );
  const [main] = quoted;
  return {
    statements: main ? quoted.map(({ text }) => short(text)) : [short(document.line(range.start).trim())],
    lines: linesOf(range).map((line) => lineDigest(document, line)),
    crowded: quoted.length < code.length || undefined,
    symbol: await symbolAt(document, range.start),
    body: await bodyAround(document, range.start),
    twins: main && (await twinsOf(document, main)),
  };
}

async function bodyAround(document: Document, line: number): Promise<string | undefined> {
  const own = enclosing(await outlineOf(document), line).findLast(({ kind }) => kind === 'function');
  if (!own || lineCount(own) > LONGEST_BOUND_FUNCTION) return undefined;
  const texts = withoutComments(await document.statementsOn(own)).map(({ text }) => text);
  return short(texts.join(''));
}

/** Twins are other copies of a statement in its file. Each is known by its function, or else by the lines beside it. */
async function twinsOf(document: Document, own: Statement): Promise<Anchor['twins']> {
  const copies = (await document.statements()).filter(({ text }) => text === own.text);
  if (copies.length > MOST_TWINS) return undefined;
  const [symbol, neighbours] = [await symbolAt(document, own.start), neighboursOf(document, own)];
  const marks: string[] = [];
  for (const twin of copies.filter((copy) => copy !== own)) {
    const other = await symbolAt(document, twin.start);
    marks.push(...(other && other !== symbol ? [other] : neighboursOf(document, twin)));
  }
  return { count: copies.length, marks: [...new Set(marks)].filter((mark) => !neighbours.includes(mark)) };
}

function neighboursOf(document: Document, { start, end }: LineRange): string[] {
  const first = (lines: number[]) => lines.map((line) => bare(document, line)).find(Boolean);
  return [short(['above', first([start - 1, start - 2])]), short(['below', first([end + 1, end + 2])])];
}

export const sharesCode = (a: Anchor, b: Anchor): boolean =>
  Boolean(a.removed) === Boolean(b.removed) &&
  (b.statements.includes(a.statements[0] ?? '') ||
    a.statements.includes(b.statements[0] ?? '') ||
    (a.lines.length > 0 && a.lines.join() === b.lines.join() && !(a.crowded && b.crowded)));

/** Where an anchor's code is now. Its twins, which never had the finding, are left out. */
export async function findAnchor(document: Document, anchor: Anchor): Promise<LineRange[]> {
  const { statements, lines, symbol, twins } = anchor;
  const index = await byDigest(document);
  const asStatement = (statements.every((statement) => index.has(statement)) && index.get(statements[0] ?? '')) || [];
  const asLines = (linesByDigest(document).get(lines[0] ?? '') ?? [])
    .filter((start) => lines.every((line, offset) => !offset || lineDigest(document, start + offset) === line))
    .map((start) => ({ start, end: start + lines.length - 1 }));
  const isTwin = (range: LineRange) =>
    twins?.marks.length && neighboursOf(document, range).some((mark) => twins.marks.includes(mark));

  const atHome: LineRange[] = [];
  for (const range of [...asLines, ...asStatement])
    if (sameSymbol(symbol, await symbolAt(document, range.start))) atHome.push(range);
  if (!atHome.every(isTwin)) return atHome.filter((range) => !isTwin(range));
  // Every copy is still there, so ours is among them, although it now has a twin's neighbour.
  if (atHome.length && asStatement.length >= (twins?.count ?? 0)) return atHome;

  const moved: LineRange[] = [];
  for (const range of twins ? asStatement : []) {
    const wasThere = isTwin(range) || twins?.marks.includes((await symbolAt(document, range.start)) ?? '');
    if (!wasThere && (await wasMovedTo(document, anchor, range))) moved.push(range);
  }
  return moved;
}

/** Code has moved to another function if its old one is gone, as after a rename, or now calls the other. */
async function wasMovedTo(document: Document, anchor: Anchor, { start }: LineRange): Promise<boolean> {
  const name = enclosing(await outlineOf(document), start).at(-1)?.name ?? '';
  const homes = await homesOf(document, anchor);
  return (
    !homes.length ||
    homes.some((home) =>
      document.lines
        .slice(home.start - 1, home.end)
        .join()
        .includes(name),
    )
  );
}
