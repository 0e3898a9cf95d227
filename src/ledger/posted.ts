import { byId, type Entry, idOf } from '../core/entry.ts';
import type { LineRange } from '../core/subject.ts';
import { MASK, PLACEHOLDER } from '../secrets/masker.ts';
import { anchorOf, basisAt, type Place, placeIn, quoteAt, removedPlace } from './entry.ts';
import { documentAt, type Evidence } from './evidence.ts';
import { firstId } from './identity.ts';
import { placesOf } from './whereabouts.ts';

/** Shorter code turns up in another file by chance. */
const DISTINCTIVE_LENGTH = 20;

/**
 * A session's entries, and those for the comments on a pull request. An entry stored on this machine is preferred to
 * its comment, which holds less. A dismissed one stays only while its code does.
 */
export async function withPosted(
  entries: Entry[],
  posted: Entry[],
  recent: Entry[],
  evidence: Evidence,
): Promise<Entry[]> {
  const all = byId(entries);
  const remembered = byId(recent);
  for (const comment of posted) {
    const known = all.get(idOf(comment)) ?? remembered.get(idOf(comment));
    const isKnown = known && (all.has(idOf(comment)) || known.finding.file === comment.finding.file);
    const entry = isKnown ? known : comment.anchor.statements.length ? comment : await anchored(comment, evidence);
    const { dismissedBy } = comment;
    if (dismissedBy && !(await placesOf(entry, evidence)).length) all.delete(idOf(entry));
    else all.set(idOf(entry), { ...entry, dismissedBy, brief: all.has(idOf(entry)) ? entry.brief : true });
  }
  return [...all.values()];
}

/** A comment of format 1 has no anchor. Its quote is the finding's code, masked and without its layout. */
async function anchored(entry: Entry, evidence: Evidence): Promise<Entry> {
  const { finding } = entry;
  const own = evidence.fileAt(finding.file);
  const others = own?.after || finding.quote.length < DISTINCTIVE_LENGTH ? [] : evidence.files;
  const places = [...(own ? [own] : []), ...others].flatMap((file): Place[] => {
    const sides = evidence.sides(file);
    const document = entry.anchor.removed ? sides.before : sides.after;
    if (!document) return [];
    // Less was masked when the comment was written.
    const [ranges = []] = [document.lines, document.unmaskedLines]
      .map((lines) => rangesOf(finding.quote, lines))
      .filter(({ length }) => length);
    return ranges.map((range) => (entry.anchor.removed ? removedPlace(file, sides, range) : placeIn(document, range)));
  });
  const [place] = places.sort((a, b) => Math.abs(a.line - finding.line) - Math.abs(b.line - finding.line));
  const anchor = place && (await anchorOf(place));
  // Masked code reads alike whatever the secret, so there only the id shows that it is still the same one.
  if (!anchor || (finding.category === 'secret_leak' && firstId(anchor) !== finding.id)) return entry;
  const basis = await basisAt(documentAt(place.path, evidence), place.line);
  return { ...entry, anchor, basis, cause: place.path, finding: { ...finding, ...quoteAt(place) } };
}

function rangesOf(code: string, lines: string[]): LineRange[] {
  const placeholders = new RegExp(PLACEHOLDER, 'g');
  let text = '';
  const ends = lines.map((line) => (text += line.replace(placeholders, MASK).replace(/[\s,;'"]/g, '')).length);
  const lineAt = (offset: number) => ends.findIndex((end) => end > offset) + 1;
  const ranges: LineRange[] = [];
  for (let at = code ? text.indexOf(code) : -1; at >= 0 && ranges.length < 32; at = text.indexOf(code, at + 1))
    ranges.push({ start: lineAt(at), end: lineAt(at + code.length - 1) });
  return ranges;
}
