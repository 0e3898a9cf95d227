import type { Claim, LookUps } from '../core/claim.ts';
import { short } from '../core/digest.ts';
import type { Anchor, Entry, Versions } from '../core/entry.ts';
import { isKnown, linesOf, splitLines } from '../core/lines.ts';
import { memoizeWeakly } from '../core/memoize.ts';
import type { Finding } from '../core/report.ts';
import type { Content, LineRange, SourceFile } from '../core/subject.ts';
import type { Document } from '../project/document.ts';
import { useSnippet } from '../project/snippets.ts';
import { anchorAt } from './anchor.ts';

const FRAME_MARGIN = 2;
const MOST_QUOTED_LINES = 12;
const LONGEST_QUOTED_LINE = 400;
const ONE_STRING = /^\s*(?:"\w+": ?\[?)?"[^"\\]*(?:\\.[^"\\]*)*"\]?,?$/;
const MOST_EDITS = 32;
const MARGIN_OF_A_BASIS = 40;

/** Where a finding is. */
export interface Place {
  path: string;
  /** The line that the report gives. */
  line: number;
  /** Holds the quote: the old file when `removed` is set. A binary or empty file has none. */
  document?: Document;
  range: LineRange;
  removed?: boolean;
}

export interface Sides {
  before?: Document;
  after?: Document;
}

export const placeIn = (document: Document, range: LineRange): Place => ({
  path: document.path,
  line: range.start,
  document,
  range: { start: range.start, end: range.end },
});

/** Removed code is reported where it was: at the line that now follows the gap, or at its own in a deleted file. */
export function removedPlace(file: SourceFile, { before, after }: Sides, range: LineRange): Place {
  const edit = file.edits.findLast(({ beforeStart }) => beforeStart <= range.start);
  const line = after ? Math.max(1, Math.min(edit?.afterStart ?? 1, after.lines.length)) : range.start;
  return { path: file.path, line, document: before, range, removed: true };
}

const escaped = (source: string) => JSON.stringify(source).slice(1, -1);

/** The part of a finding that comes from the file. `fragment` says which part of a very long line to keep. */
export function quoteAt({ path, line, document, range, removed }: Place, fragment = '') {
  const end = Math.min(range.end, range.start + MOST_QUOTED_LINES - 1);
  const clipped = (number: number) => {
    const text = document?.line(number) ?? '';
    const source = document?.isNotebook && !ONE_STRING.test(text) ? document.shown(number) : undefined;
    // Where a notebook's line holds more than a line of source, the rest may be outputs.
    if (source !== undefined) {
      const written = [escaped(fragment), fragment].find((form) => form && text.includes(form));
      return (written ?? escaped(source)).slice(0, LONGEST_QUOTED_LINE);
    }
    const from = text.length > LONGEST_QUOTED_LINE ? Math.max(0, text.indexOf(fragment) - LONGEST_QUOTED_LINE / 4) : 0;
    return text.slice(from, from + LONGEST_QUOTED_LINE);
  };
  const around = linesOf({
    start: Math.max(1, range.start - FRAME_MARGIN),
    end: Math.min(end + FRAME_MARGIN, document?.lines.length ?? 0),
  });
  const framed = around.filter((number) => document && isKnown(document.content, number));
  const [firstLine] = framed;
  return {
    file: path,
    line,
    endLine: removed ? line : range.end,
    quote: document ? linesOf({ start: range.start, end }).map(clipped).join('\n').trim() : fragment,
    removedLine: removed ? range.start : undefined,
    frame: firstLine
      ? { firstLine, lines: linesOf({ start: firstLine, end: framed.at(-1) ?? firstLine }).map(clipped) }
      : undefined,
  };
}

export const linesAt = ({ document, range }: Place): string | undefined =>
  document?.lines.slice(range.start - 1, range.end).join('\n');

export const anchorOf = async ({ document, range, removed, path }: Place, fragment?: string): Promise<Anchor> => ({
  ...(document ? await anchorAt(document, range, fragment) : { statements: [short(path)], lines: [] }),
  removed,
});

/** A digest that changes when the code around a line does, and not when that merely moves. */
export const basisAt = async (document: Document | undefined, line: number): Promise<string> =>
  document
    ? (await useSnippet(document, Math.min(line, document.lines.length), MARGIN_OF_A_BASIS)).digest.slice(0, 16)
    : '';

const digestOfText = memoizeWeakly(({ text }: Content) => short(text));

export const versionOf = (content?: Content): string => (content ? digestOfText(content) : '');

export const versionsOf = memoizeWeakly(({ before, after, change, edits }: SourceFile): Versions => {
  const old = before?.known && splitLines(before.text);
  return {
    before: change === 'whole' ? undefined : versionOf(before),
    edits: old
      ? edits.slice(0, MOST_EDITS).map(({ beforeStart: line }) => short([line, old[line - 2], old[line - 1]]))
      : [],
    after: versionOf(after),
  };
});

/**
 * Whether two changes start from the same version of a file, as two states of a pull request do. Where only hunks are
 * known, it is enough that both make an edit at the same place.
 */
export const sameBase = (a: Versions, b: Versions): boolean =>
  a.before === b.before || a.edits.some((edit) => b.edits.includes(edit));

/** A claim that stands, with what the ledger needs to know of it. */
export interface Placed {
  claim: Claim;
  /** The file whose review brought it. */
  cause: SourceFile;
  place: Place;
  /** The file that it is in, as that stands now. */
  current?: Document;
  lookUps?: LookUps;
  replacement?: string;
}

/** The ledger's entry for a claim. `identify` gives it its id later. */
export async function entryOf({ claim, cause, place, current, lookUps, replacement }: Placed): Promise<Entry> {
  const { severity, category, title, description, suggestion, rule, cwe, trace, ruling } = claim;
  const finding: Finding = {
    id: '',
    ...quoteAt(place, claim.quote),
    severity: ruling?.lowered ? 'high' : severity,
    category,
    title,
    description,
    suggestion,
    source: rule ? 'rule' : 'model',
    rule,
    cwe,
    trace: trace?.map((step) => ({ file: place.path, ...step })),
    unchallenged: rule || ruling?.sort === 'serious' ? undefined : true,
    replacement,
    replaced: replacement === undefined ? undefined : linesAt(place),
  };
  const [anchor, basis] = [await anchorOf(place, claim.quote), await basisAt(current, place.line)];
  return { finding, anchor, cause: cause.path, suspects: claim.suspects, versions: versionsOf(cause), basis, lookUps };
}

export const NO_FIX = { replacement: undefined, replaced: undefined };

/** Masked once more, because a secret may have been recognised only after its line was quoted. */
export const masked = (finding: Finding, mask: (text: string) => string): Finding => ({
  ...finding,
  title: mask(finding.title),
  description: mask(finding.description),
  suggestion: mask(finding.suggestion),
  quote: mask(finding.quote),
  trace: finding.trace?.map((step) => ({ ...step, note: mask(step.note) })),
  frame: finding.frame && { ...finding.frame, lines: finding.frame.lines.map(mask) },
  // With a masked value, a fix would no longer be exact.
  ...([finding.replaced, finding.replacement].some((code) => code && mask(code) !== code) && NO_FIX),
});

/** The lines of its quote, in the old file if that is removed code. */
export const rangeOf = ({ finding: { line, endLine, removedLine }, anchor }: Entry): LineRange =>
  removedLine
    ? { start: removedLine, end: removedLine + Math.max(0, anchor.lines.length - 1) }
    : { start: line, end: endLine };
