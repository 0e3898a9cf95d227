import type { Entry } from '../core/entry.ts';
import { linesOf, overlaps, removedRange } from '../core/lines.ts';
import { pace } from '../core/pace.ts';
import type { LineRange } from '../core/subject.ts';
import { codeLikeness, likeness, wordsOf } from '../core/words.ts';
import type { Document } from '../project/document.ts';
import { PLACEHOLDER } from '../secrets/masker.ts';
import { findAnchor, homesOf, sameSymbol, symbolAt, TOP_LEVEL } from './anchor.ts';
import { type Place, placeIn, quoteAt, removedPlace } from './entry.ts';
import { documentAt, type Evidence, isGone } from './evidence.ts';

/** Lines that share this much of their tokens may be one line, edited. */
export const EDITED_LINE = 0.5;
/** Code in another file, under another name, is the same code if its neighbours share this much of their words. */
const SAME_NEIGHBOURS = 0.7;
/** Outside a function, a line is looked for only this near to where it was. */
const NEAR_LINES = 20;

/** The longest piece of a quote that is still as the file had it. */
export const clueTo = ({ finding }: Entry): string => longestPiece(finding.quote.split('\n'));

/** The longest piece of the lines around a quote. It still leads to the finding when the quoted line was edited. */
export const clueBeside = ({ finding: { frame, quote } }: Entry): string =>
  longestPiece(frame?.lines.filter((line) => !quote.includes(line.trim())) ?? []);

const longestPiece = (lines: string[]) =>
  lines
    .flatMap((line) => line.split(PLACEHOLDER))
    .reduce((longest, piece) => (piece.trim().length > longest.length ? piece.trim() : longest), '');

/** Where the very code of an earlier finding stands now, nearest first. */
export async function placesOf(entry: Entry, evidence: Evidence): Promise<Place[]> {
  const { finding, anchor } = entry;
  const document = documentAt(finding.file, evidence);
  const places = anchor.removed ? await removedPlaces(entry, evidence) : await placesIn(document, entry);
  const found = places.length || anchor.removed ? places : await movedPlaces(entry, evidence);
  return found.sort((a, b) => Math.abs(a.line - finding.line) - Math.abs(b.line - finding.line));
}

const placesIn = async (document: Document | undefined, { anchor }: Entry) =>
  document ? (await findAnchor(document, anchor)).map((range) => placeIn(document, range)) : [];

async function removedPlaces({ finding, anchor }: Entry, evidence: Evidence): Promise<Place[]> {
  const file = evidence.fileAt(finding.file);
  const sides = file && evidence.sides(file);
  if (!file || !sides?.before) return [];
  const isStillRemoved = (range: LineRange) =>
    file.edits.some((edit) => edit.beforeCount && overlaps(removedRange(edit), range));
  return (await findAnchor(sides.before, anchor))
    .filter(isStillRemoved)
    .map((range) => removedPlace(file, sides, range));
}

/** Whether the function or the file that held a finding is gone. */
export async function lostItsHome({ finding, anchor }: Entry, evidence: Evidence): Promise<boolean> {
  const document = documentAt(finding.file, evidence);
  if (!document) return isGone(finding.file, evidence);
  return (
    (anchor.symbol ?? TOP_LEVEL) !== TOP_LEVEL && !document.content.known && !(await homesOf(document, anchor)).length
  );
}

/** A copy in another file is where the code went, if it took its function's name or its neighbours along. */
async function movedPlaces(entry: Entry, evidence: Evidence): Promise<Place[]> {
  if (!(await lostItsHome(entry, evidence))) return [];
  const words = [...wordsOf(clueTo(entry))];
  const holdsClue = (text = '') => words.every((word) => text.includes(word));
  const reviewed = evidence.files.flatMap((file) => (holdsClue(file.after?.text) && evidence.sides(file).after) || []);
  const places: Place[] = [];
  for (const document of [...reviewed, ...[...evidence.outside.values()].filter((other) => other !== undefined)]) {
    await pace();
    for (const place of await placesIn(document, entry)) {
      const keptItsName = sameSymbol(entry.anchor.symbol, await symbolAt(document, place.line));
      if (keptItsName || keptItsNeighbours(entry, place)) places.push(place);
    }
  }
  return places;
}

const keptItsNeighbours = ({ finding }: Entry, place: Place) =>
  likeness(finding.frame?.lines.join(' ') ?? '', quoteAt(place).frame?.lines.join(' ') ?? '') >= SAME_NEIGHBOURS;

/** Where a finding's code is if it was moved, edited and committed, so that no file under review shows it. */
export async function editedElsewhere(entry: Entry, evidence: Evidence): Promise<Place | undefined> {
  if (!(await lostItsHome(entry, evidence))) return undefined;
  for (const document of evidence.outside.values()) {
    const place = document && successorAmong(entry, linesIn(document, [{ start: 1, end: document.lines.length }]));
    // The very same line is a copy that `placesOf` has already weighed.
    if (place && quoteAt(place).quote !== entry.finding.quote && keptItsNeighbours(entry, place)) return place;
  }
  return undefined;
}

/** The lines of its own file in which an edited version of a finding's code would be. */
export async function homeOf(entry: Entry, document: Document): Promise<LineRange[]> {
  const homes = await homesOf(document, entry.anchor);
  const { line } = entry.finding;
  return homes.length
    ? homes
    : [{ start: Math.max(1, line - NEAR_LINES), end: Math.min(line + NEAR_LINES, document.lines.length) }];
}

/** Code with every name made alike, so that it survives any renaming. */
const shapeOf = (code: string) => code.replace(/[\p{L}_$][\p{L}\p{N}_$]*/gu, 'x').replace(/\s+/g, '');

/** The line that a finding's code has most likely become. Its old neighbours are not candidates. */
export function successorAmong(entry: Entry, lines: { document: Document; line: number }[]): Place | undefined {
  const { quote, frame, line: was } = entry.finding;
  const clue = quote
    .split('\n')
    .reduce((a, b) => (b.length > a.length ? b : a))
    .trim();
  const neighbours = new Set(frame?.lines.map((text) => text.trim()));
  const ranked = lines.flatMap(({ document, line }) => {
    const text = document.line(line).trim();
    const score =
      neighbours.has(text) && text !== clue
        ? 0
        : codeLikeness(clue, text) + (shapeOf(clue) === shapeOf(text) ? EDITED_LINE : 0);
    return score >= EDITED_LINE ? { place: placeIn(document, { start: line, end: line }), score } : [];
  });
  return ranked.sort((a, b) => b.score - a.score || Math.abs(a.place.line - was) - Math.abs(b.place.line - was))[0]
    ?.place;
}

export const linesIn = (document: Document, ranges: LineRange[]) =>
  ranges.flatMap(linesOf).map((line) => ({ document, line }));
