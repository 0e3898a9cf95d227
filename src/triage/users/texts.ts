import { readEach } from '../../core/read-each.ts';
import type { Content, Subject } from '../../core/subject.ts';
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
    ...(before ? [versionAt(oldPath, before)] : []),
    ...(after ? [versionAt(path, after)] : []),
  ]);

/** The text is not copied, as it may lie on a shelf. */
const versionAt = (path: string, content: Content): FileText => ({
  path,
  get text() {
    return content.text;
  },
});

export async function projectPaths({ revision, base }: Subject): Promise<string[]> {
  return (await (revision ?? base)?.list()) ?? [];
}

export const readTexts = ({ revision, base }: Subject, paths: string[]): Promise<FileText[]> =>
  Promise.all(paths.map(async (path) => ({ path, text: (await (revision ?? base)?.read(path)) ?? '' })));

/** The project's files that pass the test and hold one of the strings. They come in turn, as they may be most of it. */
export async function* eachTextHolding(
  subject: Subject,
  strings: string[],
  isSearched: (path: string) => boolean = () => true,
): AsyncGenerator<FileText> {
  for (const revision of [subject.revision ?? subject.base, subject.excluded].filter((part) => part !== undefined)) {
    const among = (await revision.list()).filter(isSearched);
    const found = await revision.search(strings, among);
    for await (const [path, text = ''] of readEach(found, (each) => revision.read(each))) yield { path, text };
    for await (const { path, text } of revision.passedOver?.(among) ?? []) {
      if (text === undefined && (languageOf(path) || isMissingFolder(path)))
        yield { path, text: strings.join('\n'), isUnknown: true };
      else if (text && strings.some((string) => text.includes(string))) yield { path, text };
    }
  }
}

export async function textsHolding(...search: Parameters<typeof eachTextHolding>): Promise<FileText[]> {
  const found: FileText[] = [];
  for await (const text of eachTextHolding(...search)) found.push(text);
  return found;
}
