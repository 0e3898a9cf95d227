import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { isInside, realLocation } from '../../core/real-path.ts';
import type { Revision, SourceFile, Subject } from '../../core/subject.ts';
import { type Input, loadSubject } from '../../input/load.ts';
import { NO_PROJECT } from '../../input/project-folder.ts';

const OUTSIDE = 'outside the folders that this server was started with';

export const realRoots = (roots: string[]): Promise<string[]> =>
  Promise.all(
    roots.map((root) =>
      realpath(root).catch(() => {
        throw new UserError(`The root ${resolve(root)} does not exist. Give --root a folder to review.`);
      }),
    ),
  );

/** Loads input so that nothing outside `roots` reaches a model or a report. */
export async function loadWithin(roots: string[], input: Input, root: string, signal: AbortSignal): Promise<Subject> {
  const allowed = (path: string) => roots.some((folder) => isInside(folder, path));
  // Before loading, so that not even an error tells what exists outside.
  for (const path of [root, ...(input.kind === 'paths' ? input.paths : [])]) {
    for (const reading of new Set([path, path.replace(/^~(?=\/)/, homedir)])) {
      const real = await realLocation(resolve(root, reading)).catch(() => undefined);
      if (!real || !allowed(real))
        throw new UserError(`${JSON.stringify(path)} is ${OUTSIDE}: ${roots.join(', ')}. Add it with --root.`);
    }
  }

  const subject = await loadSubject(input, root, signal);
  if (subject.project === NO_PROJECT || allowed(subject.project)) return subject;

  // The repository begins above the roots. A revision never follows a link, so names alone decide.
  const open = (path: string) => allowed(join(subject.project, path));
  const isOpen = ({ path, oldPath = path }: SourceFile) => open(path) && open(oldPath);
  // The caller wrote the names in a diff, so those are named as unread. Other names are not theirs to see.
  const files = subject.files.filter(({ path }) => input.kind === 'diff' || open(path));
  const hidden = subject.files.length - files.length;
  if (hidden) subject.notes.push(`${hidden} changed file(s) ${OUTSIDE} were left out.`);
  return {
    ...subject,
    files: files.map((file) => (isOpen(file) ? file : withheld(file))),
    revision: subject.revision && confine(subject.revision, open),
    base: subject.base && confine(subject.base, open),
  };
}

const withheld = ({ path, shownPath, change, kind }: SourceFile): SourceFile => ({
  path,
  shownPath,
  change,
  kind,
  edits: [],
  unread: { status: 'unreviewed', why: `It is, or it came from, ${OUTSIDE}. Add its folder with --root.` },
});

const confine = (revision: Revision, open: (path: string) => boolean): Revision => ({
  // Some files are held back.
  isPartial: true,
  list: async () => (await revision.list()).filter(open),
  read: async (path) => (open(path) ? revision.read(path) : undefined),
  search: async (strings, among) => (await revision.search(strings, among)).filter(open),
});
