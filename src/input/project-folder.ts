import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isInside } from '../core/real-path.ts';
import { UserError } from '../core/errors.ts';
import { readIfPresent, realPathOf, statOf } from './disk.ts';
import type { Repository } from './git.ts';

/** The project of diff text that was given outside any project. */
export const NO_PROJECT = '(no project)';

/** The home folder and those above it hold far more than a project. */
export const canBeProject = (folder: string): boolean =>
  dirname(folder) !== folder && !isInside(folder, realPathOf(homedir()) ?? homedir());

export function realRoot(root: string): string {
  const real = realPathOf(resolve(root));
  if (real && statOf(real)?.isDirectory()) return real;
  throw new UserError(`The root ${root} is not a folder. Give the path of the project.`);
}

/** The repository whose top level is exactly this folder. */
export function repositoryAt(top: string): Repository | undefined {
  const marker = join(top, '.git');
  if (!statOf(marker)) return undefined;
  const pointer = /^gitdir: (.+)/.exec(readIfPresent(marker)?.toString() ?? '')?.[1];
  const gitDir = realPathOf(resolve(top, pointer ?? marker));
  if (!gitDir || !statOf(join(gitDir, 'HEAD'))) return undefined;
  const common = readIfPresent(join(gitDir, 'commondir'))?.toString().trim();
  return { top, gitDir, commonDir: resolve(gitDir, common ?? '.') };
}

/** The repository that holds a real folder. It is found without running git. */
export function findRepository(folder: string): Repository | undefined {
  for (let top = folder; dirname(top) !== top; top = dirname(top)) {
    const repository = repositoryAt(top);
    if (repository) return canBeProject(top) ? repository : undefined;
  }
  return undefined;
}

export const projectFolderOf = (folder: string): string | undefined =>
  findRepository(folder)?.top ?? (canBeProject(folder) ? folder : undefined);

/** The value of `Subject.project` for reviews that start in `root`. */
export async function findProject(root: string): Promise<string> {
  return projectFolderOf(realRoot(root)) ?? NO_PROJECT;
}
