// Decides, before any changed file is read, which of them must stay on the machine.
import { PROJECT_CONFIG_FILE } from '../../config/project.ts';
import { once } from '../../core/memoize.ts';
import type { ProjectConfig, SourceFile } from '../../core/subject.ts';
import { ENCRYPTED, isSubmodule, pathsOf } from '../compare.ts';
import { locator } from '../disk.ts';
import { encryptedAmong, encryptionTest } from '../encryption.ts';
import { anyExcluder, crossesExclusion, excluder, type PathTest } from '../exclude.ts';
import { FILTERED, filteredTest } from '../filters.ts';
import type { Repository } from '../git.ts';
import type { Tree } from '../objects.ts';
import { isPrivateFile } from '../private-files.ts';
import { readRef } from '../refs.ts';
import { treeStore, type Store } from '../revision.ts';
import { exclusionsIn, exclusionsOnDisk, settingsFrom } from '../settings.ts';
import { EXCLUDED, NESTED_REPOSITORY, PRIVATE, skipped, unreviewed } from '../unread.ts';
import type { Bounds } from './bounds.ts';
import { split, type Change } from './list.ts';
import { exclusionsAt, targetExclusions } from './targets.ts';

interface BaseSettings {
  base: Store;
  config: ProjectConfig;
  /** By the base, or by a branch that the change is bound for. */
  isExcluded: PathTest;
  /** The `exclude` patterns that the change's own commits add. */
  ownPatterns: () => Promise<string[]>;
}

/** The settings that a change is reviewed with. `newest` is its last commit. */
export async function readSettings(
  repository: Repository,
  { from, trusted, targets }: Bounds,
  newest: string | undefined,
  baseTree: () => Promise<Tree>,
): Promise<BaseSettings> {
  const base = treeStore(repository, baseTree);
  const settings = base
    .load([PROJECT_CONFIG_FILE])
    .then(async ([bytes]) => settingsFrom(bytes, (await baseTree()).has(PROJECT_CONFIG_FILE)));
  const ownPatterns = once(async () => {
    const { exclude } = await settings;
    return newest ? (await exclusionsAt(repository, newest)).filter((pattern) => !exclude.includes(pattern)) : [];
  });
  const [config, later] = await Promise.all([
    settings,
    targetExclusions(repository, { from, to: newest, trusted, ownPatterns }, targets),
  ]);
  return { base, config, isExcluded: anyExcluder([config.exclude, ...later]), ownPatterns };
}

interface Screen {
  toRead: Change[];
  /** The other changes, each with the reason why it is not read. */
  unread: SourceFile[];
  /** Excluded by the working copy of the settings alone. It is read, to learn whether it changed, but never sent. */
  isWithheld: PathTest;
  /** Of the changed files: excluded in any way, or encrypted. */
  isKeptBack: PathTest;
  /** The same of any file. No version of it is sent. */
  isHidden: (path: string) => Promise<boolean>;
  /** Hidden, or a working file that git stores through a filter. */
  isNoContext: (path: string) => Promise<boolean>;
}

export async function screenChanges(
  repository: Repository,
  bounds: Bounds,
  changes: Change[],
  settings: BaseSettings,
): Promise<Screen> {
  const { base, isExcluded } = settings;
  const isWithheld = excluder(await workingExclusions(repository, bounds, changes, settings));
  const isEncrypted = encryptionTest(repository.top, repository, base);
  const encrypted = await encryptedAmong(changes.flatMap(pathsOf), isEncrypted);
  const isFiltered = filteredTest(repository.top, bounds.to === 'work' ? repository : undefined, base);
  const isKeptBack = (path: string) => encrypted.has(path) || isExcluded(path) || isWithheld(path);
  const isHidden = async (path: string) => isExcluded(path) || isWithheld(path) || isEncrypted(path);
  const isNoContext = async (path: string) => (await isHidden(path)) || isFiltered(path);

  const locate = locator(repository.top);
  const unread: SourceFile[] = [];
  const toRead: Change[] = [];
  for (const change of changes.flatMap((each) => (crossesExclusion(each, isKeptBack) ? split(each) : [each]))) {
    const { path, isRepository, isUntracked } = change;
    if (isExcluded(isRepository || isSubmodule(change) ? `${path}/` : path)) unread.push(skipped(change, EXCLUDED));
    else if (encrypted.has(path)) unread.push(skipped(change, ENCRYPTED));
    else if (isRepository) unread.push(unreviewed(change, NESTED_REPOSITORY));
    else if (isUntracked && (await isPrivateFile(path, locate(path)))) unread.push(skipped(change, PRIVATE));
    else if (change.change !== 'deleted' && (await isFiltered(path))) unread.push(unreviewed(change, FILTERED));
    else toRead.push(change);
  }
  return { toRead, unread, isWithheld, isKeptBack, isHidden, isNoContext };
}

/**
 * The patterns in the working copy that the user wrote. Those that the commits of a range or a detached HEAD bring may
 * be anyone's, and so may those that appear during an agent's session.
 */
async function workingExclusions(
  repository: Repository,
  { to, settingsAtStart: start }: Bounds,
  changes: Change[],
  { ownPatterns }: BaseSettings,
): Promise<string[]> {
  const atStart = (start?.bytes ?? changes.some(({ path }) => path === PROJECT_CONFIG_FILE)) && start;
  const patterns = atStart
    ? await exclusionsIn({ load: async () => [atStart.bytes] })
    : await exclusionsOnDisk(repository.top);
  if (!patterns.length) return [];
  const isAnyones = typeof to !== 'string' || (await readRef(repository, 'HEAD'))?.name === 'HEAD';
  const foreign = isAnyones ? await ownPatterns() : [];
  return patterns.filter((pattern) => !foreign.includes(pattern));
}
