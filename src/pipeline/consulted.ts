// A rule that looks beyond its file has a result that holds only while the files that it consulted stay the same.
// They are recorded by extension, since a search consults every file of a language.
import { posix } from 'node:path';
import { digest } from '../core/digest.ts';
import { memoize, once } from '../core/memoize.ts';
import { readEach } from '../core/read-each.ts';
import type { Revision } from '../core/subject.ts';
import { versionOf } from '../ledger/entry.ts';
import type { Project } from '../project/project.ts';

/** The same revision, which adds to `extensions` those of the files that it is asked about. */
export function watched(revision: Revision, extensions: Set<string>): Revision {
  const note = (paths: string[]) => paths.forEach((path) => extensions.add(posix.extname(path)));
  return {
    list: () => revision.list(),
    async read(path) {
      note([path]);
      return revision.read(path);
    },
    async search(strings, among) {
      note(among ?? (await revision.list()));
      return revision.search(strings, among);
    },
  };
}

/** Gives one digest of a revision's paths, and of the text of its files with these extensions. */
export function stateFinder(project: Project, revision: Revision): (extensions: string[]) => Promise<string> {
  async function versionAt(path: string): Promise<string> {
    const { after } = project.file(path) ?? {};
    return after && !after.known ? versionOf(after) : digest(await revision.read(path));
  }
  const ofPaths = once(async () => digest(await revision.list()));
  const ofExtension = memoize(async (extension: string) => {
    const paths = (await revision.list()).filter((path) => posix.extname(path) === extension);
    const versions: string[] = [];
    for await (const [, version] of readEach(paths, versionAt)) versions.push(version);
    return digest(versions);
  });
  return async (extensions) => digest(await ofPaths(), await Promise.all(extensions.map(ofExtension)));
}
