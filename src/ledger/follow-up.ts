import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { wasRead } from '../file-status.ts';
import { overlaps, removedRange } from '../input/lines.ts';
import type { LineRange, SourceFile } from '../input/subject.ts';
import type { Job } from '../job.ts';
import { applyRules } from '../rules/registry.ts';
import { anchorAt, findAnchor } from './anchor.ts';
import { type Entry, quoted, type Sighting } from './entry.ts';
import { type Place, placeIn, removedPlace } from './place.ts';
import { versionOf, versionsOf } from './sightings.ts';

export type Fate =
  | { kind: 'fixed' }
  /** Outside the files under review. */
  | { kind: 'elsewhere' }
  /** It has a place when its code is still there. */
  | { kind: 'open'; entry: Entry | Sighting };

/** What became of an open finding that nothing in this review claims. A model's silence fixes nothing. */
export async function followUp(job: Job, entry: Entry, isTaken: (place: Place) => boolean): Promise<Fate> {
  const { library, subject } = job;
  const renamed = subject.files.find(({ change, oldPath }) => change === 'renamed' && oldPath === entry.cause);
  const own = library.file(entry.cause) ?? renamed;
  const places = own && job.classified.has(own) ? await placesOf(job, entry, own) : [];
  const moved = places.length ? undefined : await movedTo(job, entry);
  const file = moved?.file ?? own;
  if (!file) return { kind: (await isUndone(job, entry)) ? 'fixed' : 'elsewhere' };
  if (file.unread?.status === 'skipped') return { kind: 'elsewhere' };
  if (!job.classified.has(file)) return { kind: 'open', entry };

  const distance = ({ line }: Place) => Math.abs(line - entry.finding.line);
  const [place] = (moved?.places ?? places).filter((at) => !isTaken(at)).sort((a, b) => distance(a) - distance(b));
  if (!place) {
    const checked = entry.finding.source === 'rule' || wasRead(job, file);
    return checked && (await wouldBeSeen(job, entry, file)) ? { kind: 'fixed' } : { kind: 'open', entry };
  }
  if (entry.finding.rule && (await ruleIsSatisfied(entry, file, place))) return { kind: 'fixed' };

  const anchor = { ...(await anchorAt(place)), statements: entry.anchor.statements };
  const finding = { ...entry.finding, ...quoted(place), replacement: undefined };
  return { kind: 'open', entry: { ...entry, finding, anchor, place, cause: file.path, versions: versionsOf(file) } };
}

const firstQuotedLine = ({ finding }: Entry) => finding.quote.split('\n')[0] ?? '';

/** The file under review that now holds the code of a file that is gone. */
async function movedTo({ library, subject }: Job, entry: Entry) {
  if (entry.anchor.removed || !(subject.revision ?? library.file(entry.cause)) || (await library.open(entry.cause)))
    return undefined;
  for (const file of subject.files.filter(({ after }) => after?.text.includes(firstQuotedLine(entry)))) {
    const { after } = library.sides(file);
    const places = after
      ? (await findAnchor(after, entry.anchor)).map(({ start, end }) => placeIn(after, start, end))
      : [];
    if (places.length) return { file, places };
  }
  return undefined;
}

/** The change that caused it was taken back, or its file and its code are gone. */
async function isUndone({ library, subject }: Job, entry: Entry): Promise<boolean> {
  const { cause, versions, anchor } = entry;
  if (!subject.revision) return false;
  const now = (await library.open(cause))?.content;
  if (now) return versions.before !== versions.after && versionOf(now) === versions.before;
  if (anchor.removed || existsSync(join(subject.project, cause))) return false;
  return !(await library.search([firstQuotedLine(entry)])).length;
}

async function placesOf({ library }: Job, { finding, anchor, cause }: Entry, file: SourceFile): Promise<Place[]> {
  const { before, after } = library.sides(file);
  if (!anchor.removed) {
    const document = finding.file === cause ? after : await library.open(finding.file);
    return document ? (await findAnchor(document, anchor)).map(({ start, end }) => placeIn(document, start, end)) : [];
  }
  const stillRemoved = (range: LineRange) =>
    file.edits.some((edit) => edit.beforeCount && overlaps(removedRange(edit), range));
  const ranges = before ? await findAnchor(before, anchor) : [];
  return ranges.filter(stillRemoved).map((range) => removedPlace(library, file, range));
}

/** Whether not finding the problem means that it is gone. Hunks prove that only near the lines that they show. */
async function wouldBeSeen({ library }: Job, { finding, anchor }: Entry, file: SourceFile): Promise<boolean> {
  const { before, after } = library.sides(file);
  // Removed code that is in neither version was removed for good, by an earlier change.
  if (anchor.removed) return Boolean(after && (await findAnchor(after, anchor)).length);
  const known = after?.content.known;
  if (!known || known.some((range) => overlaps(range, { start: finding.line, end: finding.endLine }))) return true;
  return Boolean(before && (await findAnchor(before, anchor)).length);
}

/** A rule is silent on old lines of a change too, so it is asked about the whole file. */
async function ruleIsSatisfied(
  { finding, versions }: Entry,
  file: SourceFile,
  { document, range }: Place,
): Promise<boolean> {
  if (!document || document.content.known || finding.category === 'dependency_risk') return false;
  if (versionOf(file.after) === versions.after) return false;
  const edits = [{ beforeStart: 1, beforeCount: 0, afterStart: 1, afterCount: document.lines.length }];
  const results = await applyRules({ ...file, change: 'whole', before: undefined, edits });
  const again = results.flatMap(({ findings }) => findings).filter(({ rule }) => rule === finding.rule);
  return (
    !again.some(({ line, endLine = line }) => overlaps(range, { start: line, end: endLine })) &&
    !results.some(({ note }) => note)
  );
}
