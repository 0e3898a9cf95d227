import { join } from 'node:path';
import { isProjectPath, readIfPresent, statOf } from './disk.ts';
import { git, type Repository } from './git.ts';
import { MAX_FILE_BYTES } from './limits.ts';

export interface Ref {
  /** Where symbolic refs lead, such as "refs/heads/main" for "HEAD". */
  name: string;
  commit: string;
}

/** Looks up a full ref name. Reading git's files takes microseconds, where running it takes milliseconds. */
export async function readRef(repository: Repository, name: string, depth = 0): Promise<Ref | undefined> {
  const { gitDir, commonDir } = repository;
  if (depth > 5 || !isProjectPath(name)) return undefined;
  const place = join(name.startsWith('refs/') ? commonDir : gitDir, name);
  if (statOf(join(commonDir, 'reftable')) || statOf(place)?.isSymbolicLink()) return askGit(repository, name);

  const value = readIfPresent(place)?.toString() ?? packedValue(commonDir, name);
  if (value.startsWith('ref: ')) return readRef(repository, value.slice(5).trim(), depth + 1);
  const commit = /^[\da-f]{40,64}/.exec(value)?.[0];
  return commit ? { name, commit } : undefined;
}

function packedValue(commonDir: string, name: string): string {
  const packed = readIfPresent(join(commonDir, 'packed-refs'), MAX_FILE_BYTES);
  const end = packed?.indexOf(` ${name}\n`) ?? -1;
  return packed && end > 0 ? packed.toString('latin1', packed.lastIndexOf('\n', end) + 1, end) : '';
}

async function askGit(repository: Repository, name: string): Promise<Ref | undefined> {
  const ask = async (...flags: string[]) =>
    (await git(repository, ['rev-parse', '--verify', '--quiet', ...flags, name], { mayFindNothing: true })).trim();
  const [commit, target] = await Promise.all([ask(), ask('--symbolic-full-name')]);
  return commit ? { name: target || name, commit } : undefined;
}

export const isShallow = ({ commonDir }: Repository): boolean => statOf(join(commonDir, 'shallow')) !== undefined;
