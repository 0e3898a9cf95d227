import { addedRange, linesOf, removedRange } from '../../core/lines.ts';
import { memoizeWeakly } from '../../core/memoize.ts';
import type { SourceFile } from '../../core/subject.ts';
import { type Details, detailsOf } from './details.ts';
import { type LockFormat, lockFormatOf } from './formats.ts';
import { LOCAL, type Origin, originsOf, REGISTRY } from './origins.ts';
import { collect, type Entry, idOf, type Lockfile, nameOf, readLockfile } from './read.ts';

export interface Relocation {
  entry: Entry;
  to: Origin;
  /** Empty for a package that is new. */
  from: string[];
  sameVersion: boolean;
  /** Other hosts were seen before, and this one was not. */
  newHost: boolean;
}

export interface LockChanges extends Details {
  format: LockFormat;
  before: Entry[];
  after: Entry[];
  /** Versions that only one side has. */
  added: Entry[];
  removed: Entry[];
  /** Packages whose source has changed, and new ones that are not from the public registry. */
  relocated: Relocation[];
}

/** Nothing for a file that is not a lockfile. Triage, the rule and the look-up share one reading. */
export const lockChanges = memoizeWeakly((file: SourceFile): LockChanges | undefined => {
  const format = file.kind === 'text' ? lockFormatOf(file.path) : undefined;
  return format && compare(format, file);
});

function only(entries: Entry[], others: Entry[]): Entry[] {
  const seen = new Set(others.map(idOf));
  return entries.filter(({ id }) => !seen.has(id) && seen.add(id));
}

function compare(format: LockFormat, file: SourceFile): LockChanges {
  const [old, now] = [readLockfile(format, file.before), readLockfile(format, file.after)];
  const [before, after] = [old.entries, now.entries];
  const [lost, gained] = [
    new Set(file.edits.map(removedRange).flatMap(linesOf)),
    new Set(file.edits.map(addedRange).flatMap(linesOf)),
  ];
  // Context lines of a package that the diff does not name may seem new when the package above them changes.
  const isShown = (lines: Set<number>) => (entry: Entry) =>
    entry.name !== undefined ||
    [entry, ...entry.sources, ...entry.hashes, ...entry.scripts].some(({ line }) => lines.has(line));
  const changed = after.filter(isShown(gained));
  const changes: LockChanges = {
    format,
    before,
    after,
    added: only(changed, before),
    removed: only(before.filter(isShown(lost)), after),
    relocated: relocations(format, before, changed),
    ...detailsOf(format, file, before, changed),
  };
  const valuesOf = ({ others }: Lockfile) => new Set(others.map(({ value }) => value));
  const [oldOthers, newOthers] = [valuesOf(old), valuesOf(now)];
  for (const { value, line } of now.others)
    if (!oldOthers.has(value)) changes.remarks.push({ text: `+ ${value}`, line });
  for (const { value } of old.others) if (!newOthers.has(value)) changes.remarks.push({ text: `- ${value}` });
  return changes;
}

/** A hunk may cut an entry off from its source, which stands between its name and its hash. */
const showsOrigin = ({ name, sources, hashes }: Entry) =>
  sources.length > 0 || (name !== undefined && hashes.length > 0);

function relocations(format: LockFormat, before: Entry[], after: Entry[]): Relocation[] {
  const placesOf = (entry: Entry) => originsOf(format, entry).map(({ place }) => place);
  const [byId, byName] = [collect(before, idOf, placesOf), collect(before.filter(showsOrigin), nameOf, placesOf)];
  const hosts = new Set(
    before.filter(showsOrigin).flatMap((entry) => originsOf(format, entry).map(({ host }) => host)),
  );
  hosts.delete(LOCAL);
  return after.flatMap((entry) => {
    const from = byId.get(entry.id) ?? byName.get(nameOf(entry)) ?? new Set<string>();
    const seen = new Set(from.size ? from : [REGISTRY]);
    return originsOf(format, entry)
      .filter(({ place }) => !seen.has(place) && seen.add(place))
      .map((to) => ({
        entry,
        to,
        from: [...from],
        sameVersion: byId.has(entry.id),
        newHost: hosts.size > 0 && !hosts.has(to.host),
      }));
  });
}
