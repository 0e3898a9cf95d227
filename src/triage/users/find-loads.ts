import { posix } from 'node:path';
import { pace } from '../../core/pace.ts';
import type { Subject } from '../../core/subject.ts';
import { escapeRegExp } from '../../core/words.ts';
import { lockFormatOf } from '../../lang/lockfiles/formats.ts';
import { isGenerated, isTranslation } from '../../lang/path-roles.ts';
import { describeLoader, workingLines } from './loaders.ts';
import type { LoadTest } from './loading.ts';
import { mentionFinder, pathsByMention } from './mentions.ts';
import { changedTexts, eachTextHolding, projectPaths } from './texts.ts';

export interface Load {
  path: string;
  by: string;
}

const LOADS_NO_TEXT = /\.(?:css|s[ac]ss|less|svg|map|csv|tsv|snap|lock)$/;

const mayLoad = (path: string) =>
  !LOADS_NO_TEXT.test(path) && !lockFormatOf(path) && !isGenerated(path) && !isTranslation(path);

/** What to search for: code that loads a file holds its extension or one of its folders. Many files share these. */
export function placeClues(path: string): string[] {
  const { dir, name, ext } = posix.parse(path);
  return [ext || name, `"${ext.slice(1) || name}"`, ...dir.split('/')];
}

const MOST_IN_ONE_PATTERN = 100;

/** A mention is made of whole steps, so "source" in "resource" or "source_type" is no clue. */
function clueTest(words: Set<string>): (text: string) => boolean {
  // A pattern tries each of its words at each place, so many words are looked up by their first run of letters instead.
  const keyOf = (word: string) => (words.size > MOST_IN_ONE_PATTERN ? /^\w+/.exec(word)?.[0] : undefined);
  const keys = new Set([...words].flatMap((word) => keyOf(word) ?? []));
  const whole = (word: string) => escapeRegExp(word) + (/^\w+$/.test(word) ? `(?<!\\w${word})` : '');
  const others = [...words].filter((word) => !keyOf(word)).map(whole);
  const pattern = RegExp(`(?:${others.join('|') || '(?!)'})(?!\\w)`);
  return (text) => pattern.test(text) || (keys.size > 0 && (text.match(/\w+/g) ?? []).some((run) => keys.has(run)));
}

/** Which files load which of `paths`, from one search. Only files with `sign` and one of the `clues` are looked at. */
export async function findLoads(
  subject: Subject,
  paths: string[],
  clues: string[],
  loads: LoadTest,
  sign = /^/,
): Promise<Load[]> {
  if (!paths.length) return [];
  const words = new Set([...clues, ...paths.map((path) => posix.parse(path).name)].filter(Boolean));
  const hasClue = clueTest(words);
  const folders = new Set([...(await projectPaths(subject)), ...paths].flatMap((path) => path.split('/').slice(0, -1)));
  const [findMentions, candidatesFor] = [mentionFinder(paths), pathsByMention(paths)];

  const found: Load[] = [];
  async function* texts() {
    yield* eachTextHolding(subject, clues, mayLoad);
    yield* changedTexts(subject).filter(({ path }) => mayLoad(path));
  }
  for await (const file of texts()) {
    await pace();
    if (file.isUnknown) for (const path of paths) found.push({ path, by: file.path });
    if (file.isUnknown || !sign.test(file.text) || !hasClue(file.text)) continue;
    const mentions = workingLines(file, hasClue)
      .flatMap(({ line, opener }) => findMentions(line, opener))
      .filter((mention) => candidatesFor(mention).length);
    if (!mentions.length) continue;
    const loader = describeLoader(file, folders);
    const own = new Set<string>();
    for (const mention of mentions) {
      for (const path of candidatesFor(mention)) {
        if (path !== file.path && !own.has(path) && loads(loader, mention, path)) own.add(path);
      }
    }
    for (const path of own) found.push({ path, by: file.path });
  }
  return found;
}
