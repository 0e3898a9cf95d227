// The account of open findings. A model's silence fixes nothing, so whatever the code alone cannot settle stays open.
import type { Entry } from '../core/entry.ts';
import { overlaps } from '../core/lines.ts';
import type { Edit, LineRange, SourceFile } from '../core/subject.ts';
import type { Document } from '../project/document.ts';
import { findAnchor } from './anchor.ts';
import { anchorOf, linesAt, NO_FIX, type Place, quoteAt, sameBase, versionOf, versionsOf } from './entry.ts';
import { documentAt, type Evidence, isGone } from './evidence.ts';
import { editedElsewhere, homeOf, linesIn, lostItsHome, placesOf, successorAmong } from './whereabouts.ts';

/** `elsewhere` is open, but outside what this review answers for. */
export type Fate = 'open' | 'fixed' | 'elsewhere';

/** What became of an open finding that nothing in this review claims. `isTaken` tells the places of other findings. */
export async function follow(
  entry: Entry,
  evidence: Evidence,
  isTaken: (place: Place) => boolean,
): Promise<[Fate, Entry]> {
  const { finding } = entry;
  const cause = evidence.fileAt(entry.cause);
  const own = evidence.fileAt(finding.file) ?? cause;
  if (own?.unread?.status === 'skipped') return ['elsewhere', entry];
  if (own && !evidence.isClassified(own)) return ['open', entry];

  const [place] = (await placesOf(entry, evidence)).filter((at) => !isTaken(at));
  const hasMoved = place && place.path !== finding.file;
  if (!cause && !hasMoved && isTakenBack(entry, evidence)) {
    // Where several files may have caused it, taking back one of them proves nothing.
    const [next, ...rest] = (entry.suspects ?? []).flatMap((path) => evidence.fileAt(path) ?? []);
    if (!next) return ['fixed', entry];
    const suspects = rest.map(({ path }) => path);
    return follow({ ...entry, cause: next.path, suspects, versions: versionsOf(next) }, evidence, isTaken);
  }
  const isCovered = (path: string) => Boolean(own ?? evidence.fileAt(path) ?? evidence.answersFor?.(path));
  // A finding from a diff that was never applied is not in the project, and has not left it either.
  const isUntouched = !own && !evidence.isWholeChange && evidence.writtenAt(entry.cause) === entry.versions.written;
  const isApplied = entry.versions.after === versionAt(entry.cause, evidence);
  if (!place && isUntouched && !isApplied) return ['elsewhere', entry];

  const now = place ? await moveTo(place, entry, evidence) : await followEdit(entry, evidence);
  if (!now) return ['fixed', entry];
  if (!isCovered(now.finding.file)) return ['elsewhere', entry];
  return [finding.rule && (await evidence.isRuleSatisfied(now)) ? 'fixed' : 'open', now];
}

const versionAt = (path: string, evidence: Evidence) => versionOf(documentAt(path, evidence)?.content);

/** Whether the change that caused a finding was undone. A later diff that merely leaves that file out does not show it. */
function isTakenBack({ cause, versions }: Entry, evidence: Evidence): boolean {
  if (evidence.isWholeChange) return true;
  if (!evidence.hasProject || evidence.writtenAt(cause) === versions.written) return false;
  return versions.before !== '' && versions.before !== versions.after && versionAt(cause, evidence) === versions.before;
}

/** The entry at the place where its very code is now. */
async function moveTo(place: Place, entry: Entry, evidence: Evidence): Promise<Entry> {
  const { statements, crowded } = entry.anchor;
  const moved = await pointAt(place, entry, evidence);
  return { ...moved, anchor: { ...moved.anchor, statements, crowded } };
}

async function pointAt(place: Place, entry: Entry, evidence: Evidence): Promise<Entry> {
  const cause = entry.cause === entry.finding.file ? place.path : (evidence.fileAt(entry.cause)?.path ?? entry.cause);
  const finding = { ...entry.finding, ...quoteAt(place), ...(linesAt(place) !== entry.finding.replaced && NO_FIX) };
  return { ...entry, finding, anchor: await anchorOf(place), cause };
}

/** For code that is nowhere to the letter. Gives nothing only if it was deleted or taken back, and not rewritten. */
async function followEdit(entry: Entry, evidence: Evidence): Promise<Entry | undefined> {
  const { finding, anchor } = entry;
  const [file, document] = [evidence.fileAt(finding.file), documentAt(finding.file, evidence)];
  const unmoved = { ...entry, finding: { ...finding, file: file?.path ?? finding.file, ...NO_FIX } };
  // Removed code is mended by coming back. If it is in neither version, its removal was committed.
  if (anchor.removed) return document && (await findAnchor(document, anchor)).length ? undefined : unmoved;

  // A file that is there and cannot be read says nothing of its findings.
  if (!document && evidence.hasProject && !isGone(finding.file, evidence)) return unmoved;

  const newLines = evidence.changedSince(entry).flatMap(({ file: other, rows }) => {
    const { after } = evidence.sides(other);
    const isNew = (mark: string) => mark === '+' || (!mark && other.change === 'whole');
    return rows.flatMap(({ mark, line }) => (after && isNew(mark) ? { document: after, line } : []));
  });
  // The line that it may have become outside its own function.
  const heir = successorAmong(entry, newLines) ?? (await editedElsewhere(entry, evidence));
  if (!document) return heir ? pointAt(heir, entry, evidence) : isGone(finding.file, evidence) ? undefined : unmoved;

  const isInFull = file !== undefined && (await showsAllOf(entry, file, evidence));
  const gainedNothing = isInFull && evidence.isCut(file) && !newLines.some((row) => row.document === document);
  const isHomeless = await lostItsHome(entry, evidence);
  const home = isHomeless ? [{ start: 1, end: document.lines.length }] : await homeOf(entry, document);
  const isAsInItsBase =
    file && sameBase(entry.versions, versionsOf(file)) && !file.edits.some((edit) => touches(edit, home));
  // Nothing was written in its place, so it was deleted or taken back, unless it has moved.
  if (gainedNothing || isAsInItsBase) return heir && pointAt(heir, entry, evidence);

  const isOnlyDeleted = neighboursMeet(entry, document);
  const successor = successorAmong(entry, linesIn(document, home)) ?? (isHomeless || isOnlyDeleted ? heir : undefined);
  if (successor) return pointAt(successor, entry, evidence);
  // A rule has nothing to recheck once its code is gone, provided that the place is in sight.
  return isOnlyDeleted || (finding.rule && (isInFull || !document.content.known)) ? undefined : unmoved;
}

const touches = ({ afterStart, afterCount }: Edit, ranges: LineRange[]) =>
  ranges.some((range) => overlaps(range, { start: afterStart - 1, end: afterStart + afterCount }));

/** Whether this review of a file has all that became of a finding's code: it starts where the last one did, or removes it. */
async function showsAllOf(entry: Entry, file: SourceFile, evidence: Evidence): Promise<boolean> {
  const { before } = evidence.sides(file);
  if (file.change === 'whole' || sameBase(entry.versions, versionsOf(file))) return true;
  return before !== undefined && (await findAnchor(before, entry.anchor)).length > 0;
}

/** Whether the lines that stood around a finding's code now follow each other, with nothing in its place. */
function neighboursMeet({ finding: { frame, line, endLine } }: Entry, document: Document): boolean {
  const above = frame?.lines.slice(0, Math.max(0, line - frame.firstLine)) ?? [];
  const below = frame?.lines.slice(endLine + 1 - frame.firstLine) ?? [];
  // Where one side is all blank, those blank lines are the only neighbours it has.
  const keepsBlanks = [above, below].some((side) => side.length && !side.join('').trim());
  const squeezed = (lines: string[]) =>
    `\n${lines
      .map((text) => text.trim())
      .filter((text) => keepsBlanks || text)
      .join('\n')}\n`;
  const wanted = squeezed([...above, ...below]);
  const text = squeezed(document.lines);
  if (!frame || document.content.known || !wanted.trim()) return false;
  if (line === 1) return text.startsWith(wanted);
  const wasLast = frame.firstLine + frame.lines.length - 1 <= endLine;
  return wasLast ? text.endsWith(wanted) : text.includes(wanted);
}
