import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isInside } from '../../core/real-path.ts';
import { UserError } from '../../core/errors.ts';
import { realPathOf, statOf, toPosix } from '../disk.ts';
import { canBeProject, findRepository, projectFolderOf } from '../project-folder.ts';

/** One of the paths that the user gave. */
export interface Target {
  given: string;
  /** The file or folder as the user spelled it, made absolute. For a wildcard, the folder to search. */
  spelled: string;
  /** Where it really is. */
  real: string;
  kind: 'file' | 'folder' | 'broken-link';
  /** Tests a path relative to the folder. */
  matches?: (path: string) => boolean;
}

export const nothingFound = (given: string[], root: string): UserError =>
  new UserError(
    `No reviewable text files found for ${given
      .slice(0, 5)
      .map((path) => JSON.stringify(path))
      .join(', ')} in ${root}. Check the path and the root; ignored files are left out.`,
  );

export const isSpelledAbsolute = ({ given }: Target): boolean => isAbsolute(given) || given.startsWith('~/');

/** A name that exists is taken literally, so `app/[id]/page.tsx` is no wildcard. */
export async function resolveTarget(given: string, root: string): Promise<Target> {
  if (!given.trim()) throw nothingFound([given], root);
  const isInHome = given.startsWith('~/') && !statOf(join(root, '~'));
  const whole = isInHome ? join(homedir(), given.slice(2)) : resolve(root, given);
  let spelled = whole;
  while (!statOf(spelled) && dirname(spelled) !== spelled) spelled = dirname(spelled);

  const real = realPathOf(spelled);
  const link = escapingLink(spelled, root);
  if (link || !real) return { given, spelled: whole, real: link ?? spelled, kind: 'broken-link' };
  const isFolder = statOf(real)?.isDirectory();
  if (spelled === whole) return { given, spelled, real, kind: isFolder ? 'folder' : 'file' };

  const pattern = toPosix(whole.slice(spelled.length)).replace(/^\//, '');
  if (!isFolder || !/[*?[{]/.test(pattern)) throw nothingFound([given], root);
  const { default: picomatch } = await import('picomatch');
  // As in git, a wildcard with no folder matches at any depth.
  const glob = /[\\/]/.test(given) ? pattern : `**/${pattern}`;
  const matches = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
  return { given, spelled, real, kind: 'folder', matches };
}

/** The first link on the way to `path` that belongs to a project and leads out of it, or nowhere. */
function escapingLink(path: string, root: string): string | undefined {
  const real = realPathOf(path);
  if (real === path || dirname(path) === path) return undefined;
  const earlier = escapingLink(dirname(path), root);
  const folder = realPathOf(dirname(path));
  if (earlier || !folder || !statOf(path)?.isSymbolicLink()) return earlier;
  const owner = findRepository(folder)?.top ?? (isInside(root, folder) ? projectFolderOf(root) : undefined);
  // Outside any project, a link to a folder is the machine's own layout, as /tmp is on macOS.
  const isSafe = real && (owner ? isInside(owner, real) : statOf(real)?.isDirectory() || isInside(folder, real));
  return isSafe ? undefined : join(folder, basename(path));
}

/** The folder that project paths start from. It is `open` when its other files may be read as context. */
export function chooseProject(targets: Target[], root: string): { folder: string; open: boolean } {
  const folders = targets.map(({ kind, real }) => (kind === 'folder' ? real : dirname(real)));
  const common = folders.reduce(commonFolder);
  const repository = findRepository(common);
  if (repository) return { folder: repository.top, open: true };
  if (isInside(root, common) && canBeProject(root)) return { folder: root, open: true };

  const tooWide = targets.find(({ kind, real }) => kind === 'folder' && !canBeProject(real));
  if (tooWide) {
    throw new UserError(
      `No reviewable text files found: ${tooWide.real} is not a project, and is never searched. Set the root to the project's folder, or give absolute paths.`,
    );
  }
  return { folder: common, open: targets.some(({ real }) => real === common) };
}

function commonFolder(a: string, b: string): string {
  if (isInside(a, b)) return a;
  if (dirname(a) === a) throw new UserError('The paths are on different drives. Review them separately.');
  return commonFolder(dirname(a), b);
}
