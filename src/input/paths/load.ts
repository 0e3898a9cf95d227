import { dirname, extname, join, posix, relative } from 'node:path';
import { isInside } from '../../core/real-path.ts';
import { pace } from '../../core/pace.ts';
import { Shelf } from '../../core/shelf.ts';
import type { SourceFile, Subject } from '../../core/subject.ts';
import { languageOf } from '../../lang/languages.ts';
import { isDataFile } from '../../lang/path-roles.ts';
import { gainedExclusions } from '../changes/targets.ts';
import { compareVersions, ENCRYPTED, describeFile, LINK_MODE, type FileEntry } from '../compare.ts';
import { isProjectPath, locator, statOf, toPosix, passesLinkIn } from '../disk.ts';
import { encryptionTest } from '../encryption.ts';
import { anyExcluder } from '../exclude.ts';
import { FILTERED, filteredTest } from '../filters.ts';
import { checkFileCount, checkTotalSize, MAX_FILE_BYTES } from '../limits.ts';
import { ignoreTest, listFolder, listRepository, type Listing } from '../listing.ts';
import { mediaOrUnreviewed } from '../media.ts';
import { hasPrivateName, isPrivateFile } from '../private-files.ts';
import { canBeProject, findRepository, NO_PROJECT, repositoryAt } from '../project-folder.ts';
import { diskStore, hiding, openRevision } from '../revision.ts';
import { settingsFrom, settingsOnDisk } from '../settings.ts';
import { isMarkedUtf16, isText, mayBeShellScript } from '../text.ts';
import { EXCLUDED, NESTED_REPOSITORY, PRIVATE, skipped, unreviewed } from '../unread.ts';
import { readWorkingFile } from '../working-file.ts';
import { chooseProject, isSpelledAbsolute, nothingFound, resolveTarget, type Target } from './targets.ts';

/** A file that a target led to. */
interface Found extends FileEntry {
  shownPath: string;
  isNamed: boolean;
  /** Untracked, and not asked for by its name or its kind. */
  mayBePrivate?: boolean;
  /** Set when it is already clear that it will not be read. */
  unread?: SourceFile['unread'];
}

/** Reads files, folders and wildcards whole. */
export async function loadPaths(paths: string[], root: string, signal?: AbortSignal): Promise<Subject> {
  if (!paths.length) throw nothingFound([''], root);
  const targets = await Promise.all(paths.map((given) => resolveTarget(given, root)));
  const { folder: project, open } = chooseProject(targets, root);
  const config = await (open ? settingsOnDisk(project) : settingsFrom(undefined));
  const repository = repositoryAt(project);
  const isEncrypted = encryptionTest(project, repository);
  const isFiltered = filteredTest(project, repository);
  const isExcluded = anyExcluder([config.exclude, ...(repository ? await gainedExclusions(repository) : [])]);
  const list = lister(signal);

  const found = new Map<string, Found>();
  for (const target of targets) {
    const files = target.kind === 'folder' ? await walk(target, project, root, list) : [named(target, project, root)];
    if (!files.length) throw nothingFound([target.given], root);
    for (const file of files) if (!found.get(file.path)?.isNamed) found.set(file.path, file);
    checkFileCount(found.size);
  }

  const locate = locator(project);
  const code = [...found.values()].filter(
    ({ path, unread }) => !unread && languageOf(path) && !hasPrivateName(path) && !isExcluded(path),
  );
  await checkSizeEarly(
    code.flatMap(({ path }) => locate(path) ?? []),
    signal,
  );
  const files: SourceFile[] = [];
  const shelf = new Shelf();
  let total = 0;
  for (const entry of found.values()) {
    await pace(signal);
    const { path, unread, mayBePrivate } = entry;
    let file: SourceFile | undefined;
    if (isExcluded(path) || (unread && isExcluded(`${path}/`))) file = skipped(entry, EXCLUDED);
    else if (await isEncrypted(path)) file = skipped(entry, ENCRYPTED);
    else if (mayBePrivate && (await isPrivateFile(path, locate(path)))) file = skipped(entry, PRIVATE);
    else if ((await isFiltered(path)) && statOf(locate(path) ?? '')) file = unreviewed(entry, FILTERED);
    else file = await read(entry, locate(path), config.encoding);
    checkTotalSize((total += file?.after?.text.length ?? 0));
    if (file) files.push(shelf.file(file));
  }
  if (files.every(({ unread }) => unread?.status === 'skipped' && ![EXCLUDED, ENCRYPTED].includes(unread.why)))
    throw nothingFound(paths, root);

  const revision = open
    ? openRevision(
        hiding(
          diskStore(project, () => list(project, '')),
          async (path) => isExcluded(path) || (await isEncrypted(path)) || isFiltered(path),
        ),
        config,
      )
    : undefined;
  const isAbsolute = targets.every(isSpelledAbsolute);
  const show = (path: string) => found.get(path)?.shownPath ?? shown(join(project, path), isAbsolute, root);
  const name = open || canBeProject(project) ? project : NO_PROJECT;
  return { project: name, show, mode: 'whole', files, revision, base: revision, config, notes: [] };
}

/** Source files alone may be over the limit, and their sizes tell that before any is read. */
async function checkSizeEarly(places: string[], signal?: AbortSignal): Promise<void> {
  let total = 0;
  for (const place of places) {
    await pace(signal);
    const size = statOf(place)?.size ?? 0;
    if (size <= MAX_FILE_BYTES) checkTotalSize((total += size));
  }
}

const shown = (place: string, isAbsolute: boolean, root: string): string =>
  isAbsolute ? place : toPosix(relative(root, place));

type List = (top: string, folder: string) => Promise<Listing>;

/** Lists a repository once, however many targets lie in it. */
function lister(signal?: AbortSignal): List {
  const listings = new Map<string, Promise<Listing>>();
  return (top, folder) => {
    const repository = repositoryAt(top);
    const key = repository ? top : `${top}\0${folder}`;
    const listing = listings.get(key) ?? (repository ? listRepository(repository) : listFolder(top, folder, signal));
    listings.set(key, listing);
    return listing;
  };
}

function named(target: Target, project: string, root: string, isIgnored = false): Found {
  const { kind, real, spelled } = target;
  const path = toPosix(relative(project, real));
  const entry: Found = {
    path,
    shownPath: shown(spelled, isSpelledAbsolute(target), root),
    change: 'whole',
    isNamed: true,
  };
  const refuse = (cause: string) => ({ ...entry, unread: unreviewed(entry, cause).unread });
  if (kind === 'broken-link') return refuse('a link that leads outside the project, or nowhere');
  if (!isProjectPath(path)) return refuse("one of git's own files");
  // Whoever named the link did not name what it leads to.
  const isHidden = passesLinkIn(project, spelled) && (isIgnored || hasPrivateName(path) || ignoreTest(project)(path));
  return isHidden ? refuse('a link to an ignored, credential or data file') : entry;
}

async function walk(target: Target, project: string, root: string, list: List): Promise<Found[]> {
  const { given, real, spelled, matches } = target;
  const top = findRepository(real)?.top ?? (isInside(project, real) && canBeProject(project) ? project : real);
  const prefixIn = (folder: string) => (folder === real ? '' : `${toPosix(relative(folder, real))}/`);
  const prefix = prefixIn(top);
  let entries = [...(await list(top, prefix.slice(0, -1)))]
    .filter(([path]) => path.startsWith(prefix))
    .map(([path, state]) => ({ name: path.slice(prefix.length), state }));
  // A folder that is itself ignored was still asked for by name.
  if (!entries.length && !matches && isProjectPath(prefix)) {
    if (passesLinkIn(project, spelled)) return [named(target, project, root, true)];
    entries = [...(await list(real, ''))].map(([name, state]) => ({ name, state }));
  }

  const projectPrefix = prefixIn(project);
  const isAbsolute = isSpelledAbsolute(target);
  const shownFolder = shown(spelled, isAbsolute, root);
  // A wildcard could match inside a folder that was not entered, unless it stays at one level.
  const isDeep = given.includes('**') || dirname(given) === '.';
  return entries.flatMap(({ name, state }) => {
    const isClosed = state === 'repository' || state === 'unreadable';
    if (matches && !matches(name) && !(isClosed && isDeep)) return [];
    const shownPath = isAbsolute ? join(shownFolder, name) : posix.join(shownFolder, name);
    const entry: Found = { path: projectPrefix + name, shownPath, change: 'whole', isNamed: false };
    if (isClosed) {
      entry.unread = unreviewed(
        entry,
        state === 'repository' ? NESTED_REPOSITORY : 'a folder that cannot be listed',
      ).unread;
    } else if (state === 'untracked') {
      // "*.csv" asks for data files, where "*" does not.
      const isAskedFor = matches && isDataFile(name) && given.endsWith(`*${extname(name)}`);
      entry.mayBePrivate = !isAskedFor;
    }
    return [entry];
  });
}

async function read(entry: Found, place: string | undefined, encoding?: string): Promise<SourceFile | undefined> {
  if (entry.unread) return { ...describeFile(entry), unread: entry.unread };
  const leaveOut = entry.isNamed ? unreviewed : skipped;
  const file = readWorkingFile(place);
  // git still lists a tracked file that has been deleted.
  if (file.state === 'absent' && !entry.isNamed) return undefined;
  if (file.state === 'special') return leaveOut(entry, file.cause);
  if (file.state === 'read' && file.mode === LINK_MODE)
    return leaveOut({ ...entry, afterMode: LINK_MODE }, 'a link, which is not followed');
  if ('bytes' in file && !isText(file.bytes, entry.path)) {
    // Source code that does not look like text would otherwise pass unseen.
    const mustBeRead =
      entry.isNamed || languageOf(entry.path) || (mayBeShellScript(entry.path) && isMarkedUtf16(file.bytes));
    const cause = 'not a text file';
    return {
      ...(mustBeRead ? await mediaOrUnreviewed(entry, file.bytes, cause) : skipped(entry, cause)),
      kind: 'binary',
    };
  }
  if (file.state !== 'read') return unreviewed(entry, file.cause);
  return compareVersions({ ...entry, afterMode: file.mode }, { after: file.bytes }, encoding);
}
