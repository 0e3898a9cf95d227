// Whether a change takes away a name that the rest of the project still uses: a file's, or one inside a style sheet.
import { posix } from 'node:path';
import { memoizeWeakly } from '../../core/memoize.ts';
import { pace } from '../../core/pace.ts';
import type { SourceFile, Subject } from '../../core/subject.ts';
import { escapeRegExp } from '../../core/words.ts';
import { isProse, isStyleSheet } from '../../lang/path-roles.ts';
import { styleNamesOf } from '../styles/names.ts';
import { findLoads } from './find-loads.ts';
import { loadsByPattern } from './loading.ts';
import { type FileText, textsHolding } from './texts.ts';

/** Sass names "_card.scss" as "card", and sites link to a page without its extension. */
const nameOf = (path: string) =>
  posix.basename(path).replace(/^_?(.+)\.(?:s[ac]ss|less|mdx?|markdown|rst|adoc)$/, '$1');

const isGone = ({ change }: SourceFile) => change === 'deleted' || change === 'renamed';
const canSearch = ({ revision }: Subject) => revision !== undefined && !revision.isPartial;

const gonePaths = ({ files }: Subject) => files.filter(isGone).map(({ path, oldPath = path }) => oldPath);

const namersOfGoneFiles = memoizeWeakly((subject: Subject) => textsHolding(subject, gonePaths(subject).map(nameOf)));

const goneFromPatterns = memoizeWeakly(async (subject: Subject) => {
  const paths = gonePaths(subject).filter((path) => !isProse(path));
  const extensions = paths.map((path) => posix.extname(path));
  return new Set((await findLoads(subject, paths, extensions, loadsByPattern)).map(({ path }) => path));
});

/** Whether the file is gone from a path that another still names. `countsPages`: a broken link in prose counts too. */
export async function leavesDanglingPath(file: SourceFile, subject: Subject, countsPages: boolean): Promise<boolean> {
  if (!isGone(file)) return false;
  const { path, oldPath = path, before } = file;
  // A folder that never held the file is not the diff's project, and cannot tell.
  if (!canSearch(subject) || (before && (await subject.base?.read(oldPath)) === undefined)) return true;
  if ((await goneFromPatterns(subject)).has(oldPath)) return true;
  const namers = await namersOfGoneFiles(subject);
  return namers.some((namer) => (countsPages || !isProse(namer.path)) && namer.text.includes(nameOf(oldPath)));
}

/** A sheet that loses more names is read without a search, which would be slow and would find a use. */
const MOST_NAMES = 100;

const styleChangeOf = memoizeWeakly(({ path, before, after }: SourceFile) => {
  const [old, now] = [styleNamesOf(path, before?.text ?? ''), styleNamesOf(path, after?.text ?? '')];
  return {
    losesDirective: [...old.directives].some((directive) => !now.directives.has(directive)),
    lost: [...old.defined].flatMap(([key, name]) => (now.defined.has(key) ? [] : name)),
    /** Newly used, and not defined in this file. */
    needed: [...now.used].filter((name) => !old.used.has(name) && ![...now.defined.values()].includes(name)),
  };
});

const hasStyleNames = ({ path }: SourceFile) => isStyleSheet(path) || path.endsWith('.svg');

/** The ways in which a use may spell a name: Sass takes `_` for `-`, and CSS modules give classes in camel case. */
function spellingsOf(name: string): string[] {
  const camel = name.replace(/(?<=\w)[-_]+(\w)/g, (_, letter: string) => letter.toUpperCase());
  const spellings = [name, name.replaceAll('_', '-'), name.replace(/(?<=\w)-/g, '_'), camel];
  // Code may put the last part on at run time, as in `btn-${kind}`, and Sass may nest it, as in `&-primary`.
  const stem = /^\w.*[-_]/.exec(name)?.[0];
  return [...new Set([...spellings, ...(stem ? ['$', '{', '#', '<', '%', '"', "'"].map((mark) => stem + mark) : [])])];
}

const usersOfStyleNames = memoizeWeakly((subject: Subject): Promise<FileText[]> => {
  const changes = subject.files.filter(hasStyleNames).map(styleChangeOf);
  const names = changes.flatMap(({ lost, needed }) =>
    lost.length + needed.length > MOST_NAMES ? [] : [...lost, ...needed],
  );
  return textsHolding(subject, names.flatMap(spellingsOf));
});

/** Whether a style sheet loses a directive or a name in use, or starts to use a name that nothing else knows. */
export async function breaksStyleName(file: SourceFile, subject: Subject): Promise<boolean> {
  if (!hasStyleNames(file)) return false;
  const { losesDirective, lost, needed } = styleChangeOf(file);
  if (losesDirective || lost.length + needed.length > MOST_NAMES) return true;
  if (!lost.length && !needed.length) return false;
  // The search covers the subject's own changes, and not what differs from an earlier round.
  if (!canSearch(subject) || file.after?.known || !subject.files.includes(file)) return true;

  const users = await usersOfStyleNames(subject);
  const isFound = (name: string, among: FileText[]) => {
    const whole = spellingsOf(name).map((each) => escapeRegExp(each) + (/\w$/.test(each) ? '(?![a-zA-Z\\d])' : ''));
    const pattern = RegExp(`${/^[a-z]/i.test(name) ? '(?<![a-zA-Z\\d])' : ''}(?:${whole.join('|')})`);
    // Of a page, only its markup can use a style.
    return among.some(({ path, text }) => pattern.test(isProse(path) ? (text.match(/<.*|\{.*/g)?.join() ?? '') : text));
  };
  for (const name of lost) {
    await pace();
    if (isFound(name, users)) return true;
  }
  const others = users.filter(({ path }) => path !== file.path);
  return needed.some((name) => !isFound(name, others));
}
