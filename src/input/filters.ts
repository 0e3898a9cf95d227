// A clean filter may encrypt a file or take private values out of it. Filters never run here, so the working file
// stays on the machine unless git is seen to store it as it is.
import { memoize } from '../core/memoize.ts';
import { languageOf } from '../lang/languages.ts';
import { isProjectPath, locator, readIfPresent } from './disk.ts';
import { storedDrivers, workingDrivers } from './encryption.ts';
import { git, workTreeConfig, type Repository } from './git.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { readBlobs } from './objects.ts';
import type { Store } from './revision.ts';

export const FILTERED =
  'not sent, as git stores it through a filter that may hide its text; stage it and use --staged to review what git stores';

/** Programs that move large files, strip a notebook's output or change layout. */
const HARMLESS =
  /^(?:\S*[/\\]|\S*python\S* -m |jupyter[ -])?(?:git[- ](?:lfs|annex|fat)|nbstripout|nbconvert|nb-clean|prettier|clang-format|gofmt|rustfmt|black|(?:un)?expand|dos2unix|cat)(?: [^|;&]*)?$/;

const REDACTS =
  /\b(?:g?sed|g?awk|perl|grep|[jy]q)\b|redact|scrub|saniti[sz]|strip|clean|remov|mask|hide|ignore|private|passw|token/i;
const SETTINGS = /conf|setting|env|local|cred|secret|key|const/i;

/** A filter that strips secrets leaves a file alone until it holds one, so having left it alone so far proves nothing. */
const mayRedact = (filter: string, path: string) =>
  REDACTS.test(filter) || SETTINGS.test(path) || !languageOf(path)?.functions.length;

/** Tells the working files that the user's git config may store as something else. */
export function filteredTest(
  project: string,
  repository: Repository | undefined,
  base?: Store,
): (path: string) => Promise<boolean> {
  if (!repository) return async () => false;
  const marks = [workingDrivers(project, repository), ...(base ? [storedDrivers(base)] : [])];
  const locate = locator(project);

  const unknownFilterOf = async (path: string) => {
    for (const driversOf of marks) {
      const { filter } = await driversOf(path);
      if (!filter || filter === 'lfs') continue;
      const config = await workTreeConfig(repository);
      const command = config.get(`filter.${filter}.process`) ?? config.get(`filter.${filter}.clean`);
      if (command && !HARMLESS.test(command.replace(/["']/g, ''))) return `${filter} ${command}`;
    }
    return undefined;
  };

  return memoize(async (path: string) => {
    const filter = isProjectPath(path) && (await unknownFilterOf(path));
    if (!filter) return false;
    const place = locate(path);
    const onDisk = place && readIfPresent(place, MAX_FILE_BYTES);
    return !onDisk || !(await isStoredAsItIs(repository, path, onDisk, mayRedact(filter, path)));
  });
}

/** For a file that was edited since, the index still has the size that it had on disk when it went through the filter. */
async function isStoredAsItIs(
  repository: Repository,
  path: string,
  onDisk: Buffer,
  redacts: boolean,
): Promise<boolean> {
  const entry = await git(repository, ['ls-files', '--stage', '--debug', '--', path]);
  const [, id = '', sizeOnDisk] = /^\d+ (\w+)[^]*\n +size: (\d+)/.exec(entry) ?? [];
  const stored = id && (await readBlobs(repository, [id], MAX_FILE_BYTES)).get(id);
  if (!stored) return false;
  if (stored.equals(onDisk)) return true;
  const [old, now] = [wordsIn(stored), wordsIn(onDisk)];
  const shared = [...old].filter((word) => now.has(word)).length;
  return !redacts && stored.length === Number(sizeOnDisk) && shared >= old.size / 2 && (old.size > 0 || now.size === 0);
}

const wordsIn = (bytes: Buffer) => new Set(bytes.toString().match(/\p{L}{2,}/gu));
