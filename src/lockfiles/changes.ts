import type { SourceFile } from '../input/subject.ts';
import { type LockFormat, lockFormatOf } from './formats.ts';
import { type Entry, type Fact, readLockfile } from './read.ts';

/** Where a package comes from: the public registry, the project itself, a host, or a repository on a forge. */
export interface Origin extends Fact {
  place: string;
  host: string;
  isGit: boolean;
}

export interface Relocation {
  entry: Entry;
  to: Origin;
  /** Empty for a package that is new. */
  from: string[];
  sameVersion: boolean;
  /** No package came from this host before. */
  newHost: boolean;
}

export interface LockChanges {
  format: LockFormat;
  before: Entry[];
  after: Entry[];
  /** Versions that only one side has. */
  added: Entry[];
  removed: Entry[];
  /** Packages that now come from a place that they did not come from, but for new ones on the public registry. */
  relocated: Relocation[];
  /** Other bytes under the same version. */
  rehashed: { entry: Entry; line: number }[];
  /** Facts that deserve a look, with their lines in the new file where they have one. */
  remarks: { text: string; line?: number }[];
}

export const REGISTRY = 'the public registry';
export const LOCAL = 'a local path';

const FORGE = /^(?:(?:api|codeload)\.)?(github\.com|gitlab\.com|bitbucket\.org)$/;
const ADDRESS = /^(?:(\w+)\+)?(?:(\w+):\/\/(?:[^/\\?#]*@)?|git@)([^/\\:?#]+)(?::\d+(?=\/))?[/:]?([^?#]*)/;

function originOf(format: LockFormat, fact: Fact): Origin {
  const address = fact.value
    .replace(/^npm:.*__archiveUrl=/, '')
    .replace(/%3A|%2F/gi, decodeURIComponent)
    .replace(/^(github|gitlab):/, 'git+https://$1.com/');
  const [, prefix, scheme = 'git', name, path = ''] = ADDRESS.exec(address) ?? [];
  if (!name) return { ...fact, place: LOCAL, host: LOCAL, isGit: false };
  const forge = FORGE.exec(name.toLowerCase())?.[1];
  const host = `${scheme === 'http' ? 'http://' : ''}${forge ?? name.toLowerCase()}`;
  const repository = path
    .replace(/^repos\//, '')
    .split('/', 2)
    .join('/')
    .replace(/\.git$/, '');
  const place = forge ? `${host}/${repository.toLowerCase()}` : host;
  if (format.registry.includes(place)) return { ...fact, place: REGISTRY, host: REGISTRY, isGit: false };
  return { ...fact, place, host, isGit: Boolean(forge) || prefix === 'git' || /^(?:git|ssh)$/.test(scheme) };
}

/** An entry that names no source comes from the registry, except in Cargo, where it is part of the project. */
export function originsOf(format: LockFormat, { sources, hashes, line }: Entry): Origin[] {
  if (sources.length) return sources.map((source) => originOf(format, source));
  const place = format.ecosystem === 'crates.io' && !hashes.length ? LOCAL : REGISTRY;
  return [{ value: '', line, place, host: place, isGit: false }];
}

export const labelOf = ({ name, version }: Entry): string =>
  name
    ? `${name}${version ? ` ${version}` : ''}`
    : `a package that the diff does not name${version ? ` (${version})` : ''}`;

const known = new WeakMap<SourceFile, LockChanges>();

/** Nothing for a file that is not a lockfile. Triage, the rule and the look-up share one reading. */
export function lockChanges(file: SourceFile): LockChanges | undefined {
  const format = file.kind === 'text' ? lockFormatOf(file.path) : undefined;
  if (!format) return undefined;
  const changes = known.get(file) ?? compare(format, file);
  known.set(file, changes);
  return changes;
}

function collect<T>(entries: Entry[], keyOf: (entry: Entry) => string, valuesOf: (entry: Entry) => T[]) {
  const sets = new Map<string, Set<T>>();
  for (const entry of entries) {
    const set = sets.get(keyOf(entry)) ?? new Set<T>();
    for (const value of valuesOf(entry)) set.add(value);
    sets.set(keyOf(entry), set);
  }
  return sets;
}

const idOf = (entry: Entry) => entry.id;
const nameOf = (entry: Entry) => entry.name ?? entry.id;
/** Hashes compare only for the same file and algorithm, or in Yarn the same cache format. */
const slotOf = ({ of, value }: Entry['hashes'][number]) => `${of} ${/^\w{1,8}[-:=/]/.exec(value)?.[0] ?? ''}`;

function only(entries: Entry[], others: Entry[]): Entry[] {
  const seen = new Set(others.map(idOf));
  return entries.filter(({ id }) => !seen.has(id) && seen.add(id));
}

function compare(format: LockFormat, file: SourceFile): LockChanges {
  const [old, now] = [readLockfile(format, file.before), readLockfile(format, file.after)];
  const [before, after] = [old.entries, now.entries];
  const changes: LockChanges = {
    format,
    before,
    after,
    added: only(after, before),
    removed: only(before, after),
    relocated: relocations(format, before, after),
    rehashed: [],
    remarks: [],
  };
  compareEntries(changes, cacheKeyOf(file.before?.text) === cacheKeyOf(file.after?.text));
  const [oldOthers, newOthers] = [old, now].map(({ others }) => new Set(others.map(({ value }) => value)));
  for (const { value, line } of now.others)
    if (!oldOthers?.has(value)) changes.remarks.push({ text: `+ ${value}`, line });
  for (const { value } of old.others) if (!newOthers?.has(value)) changes.remarks.push({ text: `- ${value}` });
  return changes;
}

/** Yarn computes every checksum anew when this changes. */
const cacheKeyOf = (text = '') => /^ {2}cacheKey: (.*)/m.exec(text.slice(0, 1000))?.[1];

function relocations(format: LockFormat, before: Entry[], after: Entry[]): Relocation[] {
  const placesOf = (entry: Entry) => originsOf(format, entry).map(({ place }) => place);
  const [byId, byName] = [collect(before, idOf, placesOf), collect(before, nameOf, placesOf)];
  const hosts = new Set(before.flatMap((entry) => originsOf(format, entry).map(({ host }) => host)));
  return after.flatMap((entry) => {
    const from = byId.get(entry.id) ?? byName.get(nameOf(entry)) ?? new Set<string>();
    const seen = new Set(from.size ? from : [REGISTRY]);
    return originsOf(format, entry)
      .filter(({ place }) => !seen.has(place) && seen.add(place))
      .map((to) => ({ entry, to, from: [...from], sameVersion: byId.has(entry.id), newHost: !hosts.has(to.host) }));
  });
}

function compareEntries({ format, before, after, rehashed, remarks }: LockChanges, hashesCompare: boolean): void {
  const hashes = collect(before, idOf, (entry) => entry.hashes.flatMap((hash) => [hash.value, slotOf(hash)]));
  const sources = collect(before, idOf, (entry) => entry.sources.map(({ value }) => value));
  const scripts = collect(before, idOf, (entry) => entry.scripts.map(({ value }) => value));
  const hashed = new Set(before.filter((entry) => entry.hashes.length).map(nameOf));
  const stillHashed = new Set(after.filter((entry) => entry.hashes.length).map(idOf));
  const isComposer = format.ecosystem === 'Packagist';
  for (const entry of after) {
    const remark = (text: string, line = entry.line) => remarks.push({ text: `${labelOf(entry)} ${text}`, line });
    const [origins, old] = [originsOf(format, entry), hashes.get(entry.id)];
    const fresh = entry.hashes.filter(({ value }) => !old?.has(value));
    const swapped = hashesCompare ? fresh.find((hash) => old?.has(slotOf(hash))) : undefined;
    // A branch or a local folder moves on without a new version.
    const isMoving = isComposer
      ? /^dev-|-dev$/.test(entry.version ?? 'dev-')
      : origins.some(({ isGit, place }) => isGit || place === LOCAL);
    if (swapped && !isMoving) rehashed.push({ entry, line: swapped.line });
    else if (old?.size && fresh[0] && (swapped || /^(?:sha1|md5)\b/.test(fresh[0].value))) {
      remark('has another hash or commit', fresh[0].line);
    } else if (old?.size && fresh[0] && format.ecosystem === 'PyPI') remark('has more files at the same version');
    else if (
      !isMoving &&
      (old ? old.size : entry.sources.length && hashed.has(nameOf(entry))) &&
      !stillHashed.has(entry.id)
    ) {
      remark('no longer has a hash');
    }
    for (const { value, line, isGit } of origins) {
      if (sources.get(entry.id)?.has(value) || isComposer) continue;
      const tarball = /\/((?:@[^/]+\/)?[^/]+)\/-\//.exec(value.replace(/%2f/gi, '/'))?.[1];
      const isOther = tarball && !(tarball === entry.name && value.includes(`-${entry.version}.tgz`));
      if (isGit || isOther || /^(?:patch|exec):(?!.*builtin<)/.test(value)) remark(`comes from ${value}`, line);
    }
    const script = entry.scripts.find(({ value }) => !scripts.get(entry.id)?.has(value));
    if (script) remark(`runs code when installed or loaded (${script.value})`, script.line);
  }
}
