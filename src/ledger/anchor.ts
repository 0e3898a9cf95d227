import * as z from 'zod';
import { digest } from '../digest.ts';
import { groupBy } from '../group.ts';
import { linesOf, overlaps } from '../input/lines.ts';
import type { LineRange } from '../input/subject.ts';
import type { Document } from '../plan/document.ts';
import { enclosing, flatten, lineCount } from '../syntax/outline.ts';
import { type Statement, unformatted } from '../syntax/statements.ts';
import type { Place } from './place.ts';

const LONGEST_BOUND_FUNCTION = 80;

/** What a finding is about, in a form that outlives formatting, moves and renames, and that reveals no code. */
export const Anchor = z.object({
  /** A digest for each statement on the quoted lines. The first is the one that the quote is mostly about. */
  statements: z.array(z.string()),
  /** Of the quoted lines alone, which can stay while the rest of a long statement changes. */
  lines: z.array(z.string()),
  /** Unknown when only hunks were seen. */
  symbol: z.string().optional(),
  /** Of the function around it, if that is short. A dismissal holds while this does. */
  body: z.string().optional(),
  removed: z.boolean().optional(),
});
export type Anchor = z.infer<typeof Anchor>;

const short = (value: unknown) => digest(value).slice(0, 16);

export async function anchorAt({ document, range, removed, path }: Place, fragment = ''): Promise<Anchor> {
  if (!document) return { statements: [short(path)], lines: [], removed };
  const onLines = await document.statementsOn(range);
  const code = onLines.filter(({ comment }) => !comment);
  const quoted = unformatted(fragment);
  const weight = ({ text }: Statement) =>
    text.length + (quoted && (text.includes(quoted) || quoted.includes(text)) ? 1e9 : 0);
  const statements = (code.length ? code : onLines)
    .sort((a, b) => weight(b) - weight(a))
    .map(({ text }) => short(text));

  const around = enclosing(await document.outline(), range.start);
  const own = around.findLast(({ kind }) => kind === 'function');
  const body = own && lineCount(own) <= LONGEST_BOUND_FUNCTION ? await document.statementsOn(own) : undefined;
  return {
    statements: statements.length ? statements : [short(document.line(range.start).trim())],
    lines: linesOf(range).map((line) => short(unformatted(document.unmaskedLines[line - 1] ?? ''))),
    symbol: await symbolAt(document, range.start),
    body:
      body &&
      short(
        body
          .filter(({ comment }) => !comment)
          .map(({ text }) => text)
          .join(''),
      ),
    removed,
  };
}

const symbolAt = async (document: Document, line: number) =>
  document.content.known ? undefined : short(enclosing(await document.outline(), line).at(-1)?.symbol ?? '');

export const TOP_LEVEL = short('');

export const sharesCode = (a: Anchor, b: Anchor): boolean =>
  Boolean(a.removed) === Boolean(b.removed) &&
  (b.statements.includes(a.statements[0] ?? '') ||
    a.statements.includes(b.statements[0] ?? '') ||
    (a.lines.length > 0 && a.lines.join() === b.lines.join()));

/** Whether a finding that was in `symbol` can now be in `now`: it is the same one, or the old name is gone. */
export async function canBeIn(
  document: Document | undefined,
  symbol: string | undefined,
  now: string | undefined,
): Promise<boolean> {
  if (symbol === undefined || now === undefined || symbol === now) return true;
  return (
    symbol !== TOP_LEVEL &&
    !flatten((await document?.outline()) ?? []).some((definition) => short(definition.symbol) === symbol)
  );
}

const indexes = new WeakMap<Document, { statements: Map<string, Statement[]>; lines: string[] }>();

/** The places where an anchor's code still stands. */
export async function findAnchor(document: Document, anchor: Anchor): Promise<LineRange[]> {
  const index = indexes.get(document) ?? {
    statements: groupBy(await document.statements(), ({ text }) => short(text)),
    lines: document.unmaskedLines.map((line) => short(unformatted(line))),
  };
  indexes.set(document, index);

  const asLines = index.lines.flatMap((_, at) =>
    anchor.lines.length && anchor.lines.every((line, offset) => index.lines[at + offset] === line)
      ? [{ start: at + 1, end: at + anchor.lines.length }]
      : [],
  );
  const whole = anchor.statements.every((statement) => index.statements.has(statement));
  const asStatement = (whole && index.statements.get(anchor.statements[0] ?? '')) || [];
  const places: LineRange[] = [];
  for (const { start, end } of [...asLines, ...asStatement]) {
    const repeated = places.some((place) => overlaps(place, { start, end }));
    if (!repeated && (await canBeIn(document, anchor.symbol, await symbolAt(document, start))))
      places.push({ start, end });
  }
  return places;
}
