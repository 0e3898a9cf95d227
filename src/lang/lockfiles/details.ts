import type { SourceFile } from '../../core/subject.ts';
import type { LockFormat } from './formats.ts';
import { LOCAL, type Origin, originsOf, REGISTRY } from './origins.ts';
import { collect, type Entry, idOf, labelOf, nameOf } from './read.ts';

/** What changes inside entries, apart from their versions and hosts. */
export interface Details {
  /** Other bytes under the same version. */
  rehashed: { entry: Entry; line: number }[];
  /** New hashes under the same version that cannot be held against the old: more files, another algorithm, a branch. */
  unverified: Entry[];
  unhashed: Entry[];
  /** Facts that deserve a look. One that is gone has no line. */
  remarks: { text: string; line?: number }[];
}

const TARBALL = /\/((?:@[^/]+\/)?[^/]+)\/-\//;

/** Yarn computes every checksum anew when this changes. */
const cacheKeyOf = (text = '') => /^ {2}cacheKey: (.*)/m.exec(text.slice(0, 1000))?.[1];
const algorithmOf = (hash: string) => /^\w{1,8}[-:=/]/.exec(hash)?.[0];
/** Hashes compare only for the same file and algorithm. */
const slotOf = ({ of, value }: Entry['hashes'][number]) => `${of} ${algorithmOf(value)}`;
const commitTimes = (text = '') => text.match(/"time": ".*/g)?.join();

export function detailsOf(format: LockFormat, file: SourceFile, before: Entry[], after: Entry[]): Details {
  const details: Details = { rehashed: [], unverified: [], unhashed: [], remarks: [] };
  const hashes = collect(before, idOf, (entry) => entry.hashes.flatMap((hash) => [hash.value, slotOf(hash)]));
  const sources = collect(before, idOf, (entry) => entry.sources.map(({ value }) => value));
  const scripts = collect(before, nameOf, (entry) => entry.scripts.map(({ value }) => value));
  const hashed = new Set(before.filter((entry) => entry.hashes.length).map(nameOf));
  const stillHashed = new Set(after.filter((entry) => entry.hashes.length).map(idOf));
  const isRecomputed = cacheKeyOf(file.before?.text) !== cacheKeyOf(file.after?.text);
  // Composer records a commit for tags too. Where the version is out of sight, a new time tells of a branch.
  const isComposer = format.ecosystem === 'Packagist';
  const unseenVersion = isComposer && commitTimes(file.before?.text) !== commitTimes(file.after?.text) ? 'dev-' : '';

  for (const entry of after) {
    const remark = (text: string, line: number) => details.remarks.push({ text: `${labelOf(entry)} ${text}`, line });
    const [origins, old, oldSources] = [originsOf(format, entry), hashes.get(entry.id), sources.get(entry.id)];
    // A branch or a local folder moves on without a new version.
    const isMoving = isComposer
      ? /^dev-|-dev$/.test(entry.version ?? unseenVersion)
      : origins.some(({ isGit, place }) => isGit || place === LOCAL);
    const fresh = old?.size ? entry.hashes.filter(({ value }) => !old.has(value)) : [];
    const swapped = fresh.find((hash) => old?.has(slotOf(hash)) && (algorithmOf(hash.value) || !isRecomputed));
    const hadHash = old ? old.size > 0 : entry.sources.length > 0 && hashed.has(nameOf(entry));
    if (swapped && !isMoving) details.rehashed.push({ entry, line: swapped.line });
    else if (fresh.length) details.unverified.push(entry);
    else if (hadHash && !isMoving && !stillHashed.has(entry.id)) details.unhashed.push(entry);

    const isOdd = (origin: Origin) =>
      isComposer ? Boolean(oldSources?.size) && !fresh.length : isUnusual(format, entry, origin, oldSources);
    const odd = origins.find((origin) => origin.value && !oldSources?.has(origin.value) && isOdd(origin));
    if (odd) remark(`comes from ${odd.value}`, odd.line);
    const script = entry.scripts.find(({ value }) => !scripts.get(nameOf(entry))?.has(value));
    if (script) remark(`runs code when installed or loaded (${script.value})`, script.line);
  }
  return details;
}

/** Whether a new address says more than its host does. */
function isUnusual(format: LockFormat, { name, version }: Entry, origin: Origin, oldSources?: Set<string>): boolean {
  const { value, place, isGit, path = '' } = origin;
  if (place === LOCAL) return !/^workspace:|^\.$|builtin</.test(value);
  // Such an address leads elsewhere than it seems to.
  if (/(?:\.|%2e){2}/i.test(value)) return true;
  if (isGit || format.ecosystem !== 'npm') return isGit || (place !== REGISTRY && Boolean(oldSources?.size));
  const decoded = `/${path}`.replace(/%2f|%40/gi, decodeURIComponent);
  const tarball = TARBALL.exec(decoded)?.[1];
  if (!tarball) return place === REGISTRY || !decoded.includes(`${name}/${version}`);
  return tarball !== name || !path.endsWith(`-${version}.tgz`);
}
