// Finds the words of a text that may be paths. It parses no language, so it errs towards finding too many.
import { posix } from 'node:path';
import { escapeRegExp } from '../../core/words.ts';

/** A word that may stand for a file, a folder or a set of files. */
export interface Mention {
  /** Its steps. Whatever a program fills in is a `*`, and steps that only say where to start are left out. */
  steps: string[];
  /** It is a whole quoted string or has a slash, so it is no variable and no word of a sentence. */
  isLiteral: boolean;
  /** The word as it is written, with the character before it. */
  spelling: string;
  /** The text before it, from the line that opens its call or list. */
  lead: string;
  /** The rest of its line. */
  trail: string;
}

/** Addresses lead outside the project, except those of a repository's raw files. */
const ADDRESS = /\b[a-z]+:\/\/(?!raw\.|\/|\$)[^\s"'`)>]*/g;
const FILLED_IN = /[$#]?\{\{?[^{}\n"'`]{0,80}\}\}?|\\\(\w+\)|\$\w+|%[sdv]/g;
const SEPARATOR = /[\s"'`()[\]{}<>,;:=|?#!+&$%]/;
const WORD = RegExp(`[^${SEPARATOR.source.slice(1)}+`, 'g');
const NEARBY = 200;

const SEPARATORS = RegExp(SEPARATOR, 'g');
const plain = (name: string) => name.replace(SEPARATORS, '_').normalize();
/** macOS and Windows find a file whatever its case. Without an extension, that would match every ordinary word. */
const fold = (step: string) => (step.includes('.') ? step.toLowerCase() : step);

/** A path's steps as a mention would spell them. */
export const stepsOf = (path: string): string[] => path.split('/').map(plain).map(fold);

/** Gives a function that finds mentions. It knows the names in `paths` even where they hold spaces or brackets. */
export function mentionFinder(paths: string[]): (line: string, opener?: string) => Mention[] {
  const odd = [...new Set(paths.flatMap((path) => path.split('/')))].filter((name) => SEPARATOR.test(name));
  const spellings = odd.flatMap((name) => [name, name.replaceAll(' ', '%20'), name.replaceAll(' ', '\\ ')]);
  const oddName = RegExp(spellings.map(escapeRegExp).join('|') || '(?!)', 'g');
  return (written, opener = '') => {
    const line = written
      .replace(oddName, (name) => plain(name.replace(/%20|\\ /g, ' ')))
      .replace(ADDRESS, '')
      .replace(FILLED_IN, (all) => (/[./]/.test(all) && !/^[$#]|^\{\w+\.\w+\}/.test(all) ? all : '*'));
    return [...line.matchAll(WORD)].flatMap(({ 0: word, index }) => {
      const steps = plain(word.replace(/^@|(?<=\w)\.+$/g, '').replace(/^(\*\*?)(\w.*\w)\1$/, '$2'))
        .split(/[\\/]+/)
        .filter((step) => !/^(?:\.{0,2}|~)$/.test(step))
        .map(fold);
      if (!steps.length) return [];
      const [before, end] = [line[index - 1] ?? '', index + word.length];
      const isQuoted = /["'`]/.test(before) && line[end] === before;
      return {
        steps,
        isLiteral: isQuoted || /[\\/]/.test(word),
        spelling: before + word,
        lead: `${opener.slice(-NEARBY)} ${line.slice(Math.max(0, index - NEARBY), index)}`,
        trail: line.slice(end, end + NEARBY),
      };
    });
  };
}

export const isWild = (step: string): boolean => step.includes('*');

/** Gives a quick way to the paths that a mention may stand for: those that hold its last spelled-out step. */
export function pathsByMention(paths: string[]): (mention: Mention) => string[] {
  const index = new Map<string, string[]>();
  for (const path of paths) {
    const { name, ext } = posix.parse(plain(path));
    for (const key of new Set([...stepsOf(path), name, ext.toLowerCase(), ''])) {
      if (!index.get(key)?.push(path)) index.set(key, [path]);
    }
  }
  return ({ steps }) => index.get(steps.findLast((step) => !isWild(step)) ?? '') ?? [];
}

/** The wildcards between the first and the last are taken as one, so that no pattern is slow. */
function fits(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  return parts.length > 1 ? name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '') : pattern === name;
}

/** Only the last two steps must agree: a build or a container may put the rest of a path anywhere. */
function endsAlike(mention: string[], path: string[]): boolean {
  const [folder, actual] = [mention.at(-2), path.at(-2)];
  return mention.at(-1) === path.at(-1) && (!folder || !actual || isWild(folder) || folder === actual);
}

/**
 * How a mention stands for a path, if it does.
 * - `name`: `rules/tone.md`
 * - `stem`: `rules/tone`
 * - `folder`: `rules`, or `rules/*.md`
 * - `kind`: `*.md` or `.md`, which says nothing of the place
 */
export function reachOf({ steps }: Mention, path: string): 'name' | 'stem' | 'folder' | 'kind' | undefined {
  const target = stepsOf(path);
  const [folders, file = '', last = ''] = [target.slice(0, -1), target.at(-1), steps.at(-1)];
  const { name, ext } = posix.parse(file);
  if (endsAlike(steps, target)) return 'name';
  if (isWild(last) && !fits(last, file)) return undefined;
  const spelled = steps.slice(0, steps.findLastIndex((step) => !isWild(step)) + 1);
  if (!spelled.length) return /\w/.test(last) ? 'kind' : undefined;
  if (folders.some((_, depth) => endsAlike(spelled, folders.slice(0, depth + 1)))) return 'folder';
  if (endsAlike([...steps.slice(0, -1), last.toLowerCase()], [...folders, name])) return 'stem';
  return last === ext ? 'kind' : undefined;
}
