import { createHmac, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import { hasCode, messageOf, UserError } from '../core/errors.ts';
import { pace } from '../core/pace.ts';

const FORMAT_VERSION = 1;
const LOCK_LAPSES_MS = 3000;
const LONGEST_WAIT_MS = 5000;

const Envelope = z.object({ version: z.number(), data: z.unknown(), signature: z.string().optional() });

/** Where state is kept. With a secret, each file is signed, and one that was not signed with it is ignored. */
export interface StateFolder {
  home: string;
  stateSecret: string | undefined;
  /** Told when a file is ignored or damaged. */
  notes?: Set<string>;
}

/** A project's file in one of the state's folders. */
export const projectFile = ({ home, project }: { home: string; project: string }, folder: string): string =>
  join(home, folder, `${digest(project).slice(0, 32)}.json`);

export const UNSIGNED =
  "Some stored state was ignored, since it is not signed with this run's secret. Give every command the same COLDREAD_STATE_SECRET or model key, of 20 characters or more. If no CI cache supplies COLDREAD_HOME, set COLDREAD_TRUST_HOME=true instead.";

/** It covers the file's name, so that what was stored for one thing cannot stand for another. */
export const signatureOf = ({ home, stateSecret }: StateFolder, path: string, version: number, data: unknown) =>
  stateSecret &&
  createHmac('sha256', stateSecret)
    .update(JSON.stringify(['coldread state', relative(home, path).replaceAll(sep, '/'), version, data]))
    .digest('hex');

/** Gives nothing for a file that is missing or wrongly signed. A damaged one is set aside, and `onDamage` is told where. */
export async function readState<T>(
  folder: StateFolder,
  path: string,
  schema: z.ZodType<T>,
  onDamage: (movedTo: string) => void,
): Promise<T | undefined> {
  try {
    const { version, data, signature } = Envelope.parse(JSON.parse(readFileSync(path, 'utf8')));
    if (folder.stateSecret && signature !== signatureOf(folder, path, version, data))
      return void folder.notes?.add(UNSIGNED);
    if (version > FORMAT_VERSION) throw new UserError(`${path} was written by a newer coldread. Upgrade coldread.`);
    return schema.parse(data);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw explained(error);
    await rename(path, `${path}.damaged`).catch(() => {});
    onDamage(`${path}.damaged`);
    return undefined;
  }
}

export function writeState(folder: StateFolder, path: string, data: unknown, { fsync = true } = {}): Promise<void> {
  const signature = signatureOf(folder, path, FORMAT_VERSION, data);
  return writePrivate(path, JSON.stringify({ version: FORMAT_VERSION, data, signature }), fsync);
}

export async function writePrivate(path: string, text: string, fsync: boolean): Promise<void> {
  await inFolderOf(path, async () => {
    if (fsync) return (await import('write-file-atomic')).default(path, text, { mode: 0o600 });
    // Every review writes such a file, and the library takes longer to load than a small review can spare.
    const draft = `${path}.${randomUUID()}`;
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, path);
  });
}

async function inFolderOf<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return await work();
  } catch (error) {
    throw explained(error);
  }
}

const explained = (error: unknown) =>
  error instanceof UserError
    ? error
    : new UserError(
        `Stored state cannot be used (${messageOf(error)}). Set COLDREAD_HOME to a folder that you can write to.`,
      );

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` while no other caller, in any process, holds this file. */
export function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const run = async () => {
    const release = await inFolderOf(path, () => acquire(path));
    return work().finally(() => release().catch(() => {}));
  };
  const turn = (queues.get(path) ?? Promise.resolve()).then(run, run);
  queues.set(path, turn);
  return turn.finally(() => queues.get(path) === turn && queues.delete(path));
}

/** Waits only for a lock that can come free: one whose holder is at work, or was killed a moment ago. */
async function acquire(path: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  const start = Date.now();
  for (;;) {
    try {
      return await lock(path, { realpath: false, stale: LOCK_LAPSES_MS, onCompromised: () => {} });
    } catch (error) {
      const touched = statSync(`${path}.lock`, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      const canComeFree = Math.abs(Date.now() - touched) < 2 * LOCK_LAPSES_MS;
      if (!hasCode(error, 'ELOCKED') || Date.now() - start > (canComeFree ? LONGEST_WAIT_MS : 500)) throw error;
      await sleep(5 + Math.random() * 30);
    }
  }
}

/** The least recently used files of a folder that put it over a limit. A file counts as at least one disk block. */
export async function overLimit(folder: string, { files = Infinity, bytes = Infinity }): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => !name.endsWith('.lock'));
  if (names.length <= files && bytes === Infinity) return [];
  const entries: { path: string; size: number; used: number }[] = [];
  for (const path of names.map((name) => join(folder, name))) {
    await pace();
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) entries.push({ path, size: Math.max(stats.size, 4096), used: stats.mtimeMs });
  }
  let total = 0;
  return entries
    .sort((a, b) => b.used - a.used)
    .filter(({ size }, index) => (total += size) > bytes || index >= files)
    .map(({ path }) => path);
}

export async function evict(folder: string, limits: { files?: number; bytes?: number }): Promise<void> {
  for (const path of await overLimit(folder, limits)) await rm(path, { force: true });
}
