import { isAbsolute, join, relative, resolve } from 'node:path';
import { isInside } from '../core/real-path.ts';
import { UserError } from '../core/errors.ts';
import type { Subject } from '../core/subject.ts';
import { realPathOf, statOf, toPosix } from './disk.ts';
import { isMissingFolder } from './objects.ts';
import { findRepository, realRoot } from './project-folder.ts';
import { isUnlistedPart } from './unread.ts';
import { withoutVersion } from './withdrawn.ts';

/** Keeps the files at or under `paths`, which start at `root`. The rest of the project still serves as context. */
export async function narrow(subject: Subject, paths: string[] | undefined, root: string): Promise<Subject> {
  if (!paths?.length) return subject;
  const kept = new Set(subject.files.filter(isUnlistedPart));
  const targets: string[] = [];
  for (const given of paths) {
    const part = await partOf(subject, given, realRoot(root));
    for (const file of part.files) kept.add(file);
    targets.push(...part.targets);
  }
  const files = subject.files.filter((file) => kept.has(file));
  const note = `Narrowed to ${paths.join(', ')}: ${subject.files.length - files.length} other file(s) were left out.`;
  // An earlier finding in a file that was left out is neither this review's concern nor taken back.
  const answersFor = (path: string) => !!subject.answersFor?.(path) && targets.some((target) => isUnder(target, path));
  subject.notes.unshift(note);
  return { ...subject, files, answersFor, isWholeChange: false };
}

/** The project paths that `given` stands for, and the files under them. */
async function partOf({ project, files, revision }: Subject, given: string, root: string) {
  const top = isAbsolute(project) ? project : (findRepository(root)?.top ?? root);
  const spelled = resolve(root, given);
  // A link, or on some systems another case, is one more way to spell a path that git knows.
  const targets = [spelled, realPathOf(spelled) ?? spelled]
    .filter((place) => isInside(top, place))
    .map((place) => toPosix(relative(top, place)).normalize());
  const isWanted = (path: string) => targets.some((target) => isUnder(target, path));
  const found = files.filter(
    ({ path, oldPath = path, kind }) =>
      [withoutVersion(path), oldPath].some(isWanted) ||
      ((kind === 'submodule' || isMissingFolder(path)) &&
        targets.some((target) => isUnder(path.replace(/\/$/, ''), target))),
  );
  if (found.length || targets.some((target) => statOf(join(top, target))) || (await revision?.list())?.some(isWanted))
    return { targets, files: found };
  throw new UserError(
    `--only ${given} matches nothing in the change or in the project. Give a file or a folder, relative to ${root}.`,
  );
}

const isUnder = (folder: string, path: string): boolean => !folder || `${path.normalize()}/`.startsWith(`${folder}/`);
