import { posix } from 'node:path';
import { groupBy } from '../../core/group.ts';
import { memoizeWeakly } from '../../core/memoize.ts';
import type { SourceFile, Subject } from '../../core/subject.ts';
import { pathsOf } from '../../input/compare.ts';
import { isInDocs, isProjectPage, isProse, isStyleSheet, proseFormatOf } from '../../lang/path-roles.ts';
import { aliasesOf, readByAgents } from './agents.ts';
import { findLoads, type Load, placeClues } from './find-loads.ts';
import { loadsAsText, loadsPage, READS_TEXT } from './loading.ts';
import { reachOf } from './mentions.ts';

/** A link to a folder above it gives a page ever longer paths. */
const MOST_LINKS_IN_A_ROW = 3;

/** Styles and pictures are always loaded, and their own proofs allow for that. */
const isDrawn = ({ path }: SourceFile) => isStyleSheet(path) || path.endsWith('.svg');
const isPage = ({ path, before, after }: SourceFile) => Boolean(proseFormatOf(path, (after ?? before)?.text ?? ''));

/** Whether a program or an agent takes in this file's very text, before the change or after it. */
export async function isLoaded(file: SourceFile, subject: Subject): Promise<boolean> {
  const isIn = (paths: Set<string>) => pathsOf(file).some((path) => paths.has(path));
  if (isIn(await readByAgents(subject))) return true;
  // Where the search cannot cover the project, only a page's place shows that it is for people.
  if (subject.revision?.isPartial && isPage(file) && !isInDocs(file.path) && !isProjectPage(file.path)) return true;
  return !isDrawn(file) && isIn(await (isPage(file) ? loadedPages : loadedCode)(subject));
}

const loadedCode = memoizeWeakly(async (subject: Subject): Promise<Set<string>> => {
  const paths = subject.files.filter((file) => !isPage(file) && !isDrawn(file)).flatMap(pathsOf);
  const names = paths.map((path) => posix.basename(path));
  const loads = await findLoads(subject, paths, names, loadsAsText, READS_TEXT);
  return new Set(loads.filter(({ by }) => !isProse(by)).map(({ path }) => path));
});

/** Searches once for all changed pages, and again for each level of pages that include them. */
const loadedPages = memoizeWeakly(async (subject: Subject): Promise<Set<string>> => {
  const links = [...((await subject.links?.()) ?? [])];
  const seen = new Set(subject.files.filter(isPage).flatMap(pathsOf));
  const hops = new Map<string, number>();
  const linksTo = (path: string): Load[] => {
    const taken = hops.get(path) ?? 0;
    const aliases = taken < MOST_LINKS_IN_A_ROW ? aliasesOf(path, links) : [];
    for (const alias of aliases) if (!seen.has(alias)) hops.set(alias, taken + 1);
    return aliases.map((by) => ({ path, by }));
  };
  const loads: Load[] = [];
  const loaded = new Set(await readByAgents(subject));
  for (let pages = [...seen]; pages.length;) {
    const found = [
      ...pages.flatMap(linksTo),
      ...(await findLoads(subject, pages, pages.flatMap(placeClues), (loader, mention, page) =>
        isProse(loader.path) ? reachOf(mention, page) === 'name' : loadsPage(loader, mention, page),
      )),
    ];
    pages = [];
    for (const load of found) {
      // Templates and prompts are no pages for people, whatever their extension.
      if (!proseFormatOf(load.by)) loaded.add(load.path);
      else if (!seen.has(load.by)) pages.push(load.by);
      loads.push(load);
      seen.add(load.by);
    }
  }
  const included = groupBy(loads, ({ by }) => by);
  for (const page of loaded) for (const { path } of included.get(page) ?? []) loaded.add(path);
  return loaded;
});
