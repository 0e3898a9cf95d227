import { UserError } from '../../core/errors.ts';
import { once } from '../../core/memoize.ts';
import type { SourceFile, Subject } from '../../core/subject.ts';
import { describeFile, isSubmodule, pathsOf } from '../compare.ts';
import { workTreeConfig, type Repository } from '../git.ts';
import { intentBetween } from '../intent.ts';
import { checkFileCount } from '../limits.ts';
import { readLinks } from '../links.ts';
import { missingGuidelines } from '../missing-guidelines.ts';
import { FOLDER_MODE, isMissingFolder, isRegularMode, readTree, type Tree } from '../objects.ts';
import { findRepository } from '../project-folder.ts';
import { readRef } from '../refs.ts';
import { diskStore, excludedPart, hiding, openRevision, treeStore } from '../revision.ts';
import { newlyExcluded, PRIVATE, unlistedPart } from '../unread.ts';
import { WITHDRAWN, withdrawnSecrets } from '../withdrawn.ts';
import { findBounds, type GitInput } from './bounds.ts';
import { listChanges, listSteps, stagedChanges, type Change } from './list.ts';
import { readChanges } from './read.ts';
import { readSettings, screenChanges } from './screen.ts';
import { earlierVersions, unsearchedCommits } from './steps.ts';

const STAGED_ONLY =
  'a change is staged that the working tree takes back, and a commit would keep it; review it with --staged, or run "git add" on it';

const MISSING_CONTEXT =
  'This clone lacks the content of some unchanged files, so they were not searched for callers and definitions.';

/** Reads a range, the staged changes or the work in progress. */
export async function loadChanges(input: GitInput, root: string, signal?: AbortSignal): Promise<Subject> {
  const repository = openRepository(root);
  const [bounds, head] = await Promise.all([
    findBounds(repository, input),
    readRef(repository, 'HEAD'),
    input.kind === 'work' && workTreeConfig(repository),
  ]);
  const { from, to } = bounds;
  const isWork = to === 'work';
  const newest = typeof to === 'string' ? head?.commit : to.commit;
  const baseTree = once(async (): Promise<Tree> => (from ? readTree(repository, from) : new Map()));
  let hasUnsearched = false;
  const onUnread = () => void (hasUnsearched = true);
  const [listed, staged, settings, intent, steps] = await Promise.all([
    listChanges(repository, bounds, signal),
    isWork && !bounds.adjust ? stagedChanges(repository, signal) : [],
    readSettings(repository, bounds, newest, baseTree),
    newest && intentBetween(repository, from, newest, signal),
    newest && newest !== from ? listSteps(repository, from, newest, signal, onUnread) : [],
  ]);
  checkFileCount(listed.length);
  const changes = (await bounds.adjust?.(listed)) ?? listed;
  const { config, base } = settings;
  const screen = await screenChanges(repository, bounds, changes, settings);
  const { toRead, isHidden, isNoContext } = screen;

  const options = { encoding: config.encoding, signal };
  const files = [...screen.unread];
  for (const file of await readChanges(repository, toRead, { ...options, isWork }))
    files.push(screen.isWithheld(file.path) && file.unread?.status !== 'skipped' ? newlyExcluded(file) : file);
  for (const change of takenBack(staged, files, await baseTree()))
    if (!screen.isKeptBack(change.path))
      files.push({ ...describeFile(change), unread: { status: 'unreviewed', why: STAGED_ONLY } });
  const earlier = earlierVersions(repository, { steps, net: listed }, isHidden, { ...options, onUnread });
  const withdrawn = await withdrawnSecrets(earlier, files, signal);
  files.push(...withdrawn);
  if (bounds.ifEmpty && files.every(({ unread }) => unread?.why === PRIVATE)) throw new UserError(bounds.ifEmpty);
  if (bounds.gap) files.push(unlistedPart('earlier commits', bounds.gap));
  if (hasUnsearched) files.push(unsearchedCommits());
  files.push(...(await missingGuidelines(repository, await baseTree(), toRead, settings.isExcluded)));

  const note = bounds.note ?? (isWork && !files.length ? 'Nothing differs from the base.' : undefined);
  const notes = [...(note ? [note] : []), ...(withdrawn.length ? [WITHDRAWN] : [])];
  const noteMissing = once(() => notes.push(MISSING_CONTEXT));
  if (!isWork && [...(await baseTree()).keys()].some(isMissingFolder)) noteMissing();
  const changedTree = once(async () => withChanges(await baseTree(), changes));
  const store = isWork ? diskStore(repository.top) : treeStore(repository, changedTree, noteMissing);
  return {
    project: repository.top,
    show: (path) => path,
    mode: 'change',
    files,
    revision: openRevision(hiding(store, isNoContext), config),
    excluded: excludedPart(store, isNoContext),
    base: openRevision(hiding(base, isHidden), config),
    links: from ? once(() => readLinks(repository, from)) : undefined,
    config,
    intent,
    notes,
  };
}

/** Staged changes to files that are, on disk, just as the base has them. */
function takenBack(staged: Change[], files: SourceFile[], base: Tree): Change[] {
  const listed = new Set(files.flatMap(pathsOf));
  return staged.filter(
    (change) => !listed.has(change.path) && !isSubmodule(change) && change.afterId !== base.get(change.path),
  );
}

function openRepository(root: string): Repository {
  const repository = findRepository(root);
  if (repository) return repository;
  throw new UserError(
    `${root} is not in a project's git repository, so it has no changes to review. Set the root to the project's folder, name the paths to review, or give a diff.`,
  );
}

/** The tree after the change, without asking git to list it. */
function withChanges(base: Tree, changes: Change[]): Tree {
  const tree = new Map(base);
  for (const { path, oldPath, change } of changes) tree.delete(change === 'renamed' && oldPath ? oldPath : path);
  for (const { path, afterId, afterMode } of changes)
    if (afterId && (isRegularMode(afterMode) || afterMode === FOLDER_MODE)) tree.set(path, afterId);
  return tree;
}
