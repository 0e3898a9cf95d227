import type { Revision, Subject } from '../../core/subject.ts';
import { isMissingFolder } from '../../input/objects.ts';
import { languageOf } from '../../lang/languages.ts';

/** One version of a file, as far as it is known. */
export interface FileText {
  path: string;
  text: string;
  /** It is code that could not be read, so it may name anything. */
  isUnknown?: boolean;
}

/** Both sides of every changed file. Searching these and the reviewed revision covers the base too. */
export const changedTexts = ({ files }: Subject): FileText[] =>
  files.flatMap(({ path, oldPath = path, before, after }) => [
    ...(before ? [{ path: oldPath, text: before.text }] : []),
    ...(after ? [{ path, text: after.text }] : []),
  ]);

export async function projectPaths({ revision, base }: Subject): Promise<string[]> {
  return (await (revision ?? base)?.list()) ?? [];
}

const textsOf = (revision: Revision | undefined, paths: string[]): Promise<FileText[]> =>
  Promise.all(paths.map(async (path) => ({ path, text: (await revision?.read(path)) ?? '' })));

export const readTexts = ({ revision, base }: Subject, paths: string[]): Promise<FileText[]> =>
  textsOf(revision ?? base, paths);

/** The project's files that pass the test and hold one of the strings, found in one search. */
export async function textsHolding(
  subject: Subject,
  strings: string[],
  isSearched: (path: string) => boolean = () => true,
): Promise<FileText[]> {
  async function search(revision: Revision): Promise<FileText[]> {
    const among = (await revision.list()).filter(isSearched);
    const found = await textsOf(revision, await revision.search(strings, among));
    for await (const { path, text } of revision.passedOver?.(among) ?? []) {
      if (text === undefined && (languageOf(path) || isMissingFolder(path)))
        found.push({ path, text: strings.join('\n'), isUnknown: true });
      else if (text && strings.some((string) => text.includes(string))) found.push({ path, text });
    }
    return found;
  }
  const parts = [subject.revision ?? subject.base, subject.excluded].filter((part) => part !== undefined);
  return (await Promise.all(parts.map(search))).flat();
}
