import { PROJECT_CONFIG_FILE } from '../../config/project.ts';
import type { ProjectConfig, Revision, SourceFile, Subject } from '../../core/subject.ts';
import type { Change } from '../../input/changes/list.ts';
import { unsearchedCommits } from '../../input/changes/steps.ts';
import { split } from '../../input/changes/list.ts';
import { ENCRYPTED, isSubmodule, pathsOf } from '../../input/compare.ts';
import { encryptedAmong, type EncryptionTest, markedEncrypted, storedDrivers } from '../../input/encryption.ts';
import { crossesExclusion, excluder } from '../../input/exclude.ts';
import { intentOf } from '../../input/intent.ts';
import { checkFileCount } from '../../input/limits.ts';
import { hiding, openRevision, type Store } from '../../input/revision.ts';
import { settingsFrom } from '../../input/settings.ts';
import { unappliedNotes } from '../../input/unapplied.ts';
import { EXCLUDED, skipped } from '../../input/unread.ts';
import { WITHDRAWN, withdrawnSecrets } from '../../input/withdrawn.ts';
import { GUIDELINE_NAMES } from '../../lang/path-roles.ts';
import { cloneAt, localHistory } from './clone.ts';
import { optional, unlessMissing } from './errors.ts';
import type { Facts, Forge, PullRequest } from './forge.ts';
import { type History, LARGEST_UPLOAD } from './history.ts';
import { patchHistory } from './patches.ts';
import { readSteps, type Steps } from './steps.ts';
import { readSnapshot } from './trees.ts';

interface Circumstances {
  /** A folder that may be in a clone of the repository. */
  root?: string;
  signal?: AbortSignal;
  /** If they have been read already. */
  facts?: Facts;
}

/** Reads a pull request with whole files on both sides: from the clone if that has the commits, or else from its forge. */
export async function loadPullRequest(
  forge: Forge,
  { root, signal, facts: known }: Circumstances = {},
): Promise<PullRequest> {
  const clone = cloneAt(root);
  const given = known ?? (await forge.readFacts());
  const [log, tip] = await Promise.all([forge.readLog(given), given.targetBranch && forge.tipOf(given.targetBranch)]);
  const facts = { ...given, mergeBase: given.mergeBase ?? log.mergeBase };
  const commits = { ...facts, tip: tip || facts.base };
  const exact =
    (clone && (await localHistory(clone, commits, signal))) ??
    (forge.readHistory && (await optional(forge.readHistory(commits))));
  // Once the base holds the head, the commits show no change, but the pull request still has its diff.
  const history =
    exact && (exact.changes.length || facts.changedFiles === 0) ? exact : await patchHistory(forge, facts);
  checkFileCount(history.changes.length);

  const named = tip ? undefined : await readableByName(forge, facts.targetBranch);
  const target =
    (!named && history.target) || (await readSnapshot(forge, named ?? commits.tip, history.changes.flatMap(pathsOf)));
  const [settings] = await target.load([PROJECT_CONFIG_FILE]);
  const config = await settingsFrom(settings, !settings && (await target.has(PROJECT_CONFIG_FILE)));
  const isEncrypted = markedEncrypted(storedDrivers(target));
  const open = (store: Store) => openRevision(hiding(store, isEncrypted), config);
  const files = await readFiles(history, config, isEncrypted);
  const isExcluded = excluder(config.exclude);
  const isHidden = async (path: string) => isExcluded(path) || isEncrypted(path);
  const steps: Steps = history.earlierVersions
    ? { versions: history.earlierVersions(isHidden, config.encoding, () => (steps.unlisted = unsearchedCommits())) }
    : await readSteps(forge, { head: facts.head, net: history.changes }, isHidden, config.encoding);
  const withdrawn = await withdrawnSecrets(steps.versions, files, signal);
  const noTip = `${forge.name} does not have the target branch, so settings come from where it stood at the last push.`;
  const subject: Subject = {
    project: forge.project,
    show: (path) => path,
    mode: 'change',
    files: [...files, ...withdrawn, ...(steps.unlisted ? [steps.unlisted] : [])].sort((a, b) =>
      a.path < b.path ? -1 : 1,
    ),
    revision: headRevision(history, open),
    base: open(target),
    links: target.links,
    config,
    intent: intentOf([facts.title, withoutComments(facts.description), ...log.messages.slice(-98)]),
    answersFor: () => true,
    isWholeChange: !history.unlisted,
    notes: [
      history.unsearched,
      facts.targetBranch && !tip && !named && noTip,
      steps.note,
      withdrawn.length > 0 && WITHDRAWN,
    ].flatMap((note) => note || []),
  };
  return { forge, facts, subject: { ...subject, notes: [...subject.notes, ...(await unappliedNotes(subject))] } };
}

/** A server that does not tell a branch's tip may still give its files by the branch's name. */
async function readableByName(forge: Forge, branch?: string): Promise<string | undefined> {
  if (!branch) return undefined;
  const names = [PROJECT_CONFIG_FILE, '.gitattributes', ...GUIDELINE_NAMES];
  const files = await Promise.all(names.map((name) => unlessMissing(forge.readFile(branch, name, LARGEST_UPLOAD))));
  return files.some(Boolean) ? branch : undefined;
}

/** They hold a template's hints, or words that no person reading the page would see. */
const withoutComments = (markdown = ''): string => markdown.replace(/<!--[^]*?(?:-->|$)/g, '');

function headRevision({ head, searchable, unsearched }: History, open: (store: Store) => Revision): Revision {
  const revision = open(head);
  const searched = searchable ? open(searchable) : revision;
  return { ...revision, search: (strings, among) => searched.search(strings, among), isPartial: Boolean(unsearched) };
}

async function readFiles(
  history: History,
  { exclude, encoding }: ProjectConfig,
  isEncrypted: EncryptionTest,
): Promise<SourceFile[]> {
  const isExcluded = excluder(exclude);
  const encrypted = await encryptedAmong(history.changes.flatMap(pathsOf), isEncrypted);
  const isKeptBack = (path: string) => encrypted.has(path) || isExcluded(path);
  const leftOut: SourceFile[] = history.unlisted ? [history.unlisted] : [];
  const toRead: Change[] = [];
  for (const change of history.changes.flatMap((each) => (crossesExclusion(each, isKeptBack) ? split(each) : [each]))) {
    if (isExcluded(isSubmodule(change) ? `${change.path}/` : change.path)) leftOut.push(skipped(change, EXCLUDED));
    else if (encrypted.has(change.path)) leftOut.push(skipped(change, ENCRYPTED));
    else toRead.push(change);
  }
  return [...leftOut, ...(await history.read(toRead, encoding))];
}
