import { PROJECT_CONFIG_FILE } from '../../config/project.ts';
import type { Content, ProjectConfig } from '../../core/subject.ts';
import { isGuideline } from '../../lang/path-roles.ts';
import { targetExclusions } from '../changes/targets.ts';
import { anyExcluder, excluder, type PathTest } from '../exclude.ts';
import { git, unlessGitFails } from '../git.ts';
import { overlay, type Store } from '../revision.ts';
import { exclusionsIn, exclusionsOnDisk, settingsFrom, settingsOnDisk } from '../settings.ts';
import { decode } from '../text.ts';
import type { Checkout } from './checkout.ts';
import { completeText } from './complete.ts';
import { hasId } from './content.ts';
import type { Patch, Side } from './patch.ts';

export interface Instructions {
  base?: Store;
  config: ProjectConfig;
  isExcluded: PathTest;
  /** Excluded by the user in the working copy, and not yet committed. */
  isWithheld: PathTest;
}

const isInstruction = (path: string): boolean =>
  path === PROJECT_CONFIG_FILE || isGuideline(path) || /(^|\/)\.gitattributes$/.test(path);

/** The settings that diff text is reviewed with: those of HEAD, or of the folder outside git, before this change. */
export async function readInstructions(checkout: Checkout | undefined, patches: Patch[]): Promise<Instructions> {
  if (!checkout) return { config: await settingsFrom(undefined), isExcluded: () => false, isWithheld: () => false };
  const { repository, commit } = checkout;
  const store = checkout.head ?? checkout.disk;
  const earlier = await versionsBefore(checkout, store, patches);
  const base = overlay(store, earlier);
  const config = await settingsOf(checkout, base, earlier.has(PROJECT_CONFIG_FILE));

  const current = earlier.has(PROJECT_CONFIG_FILE) ? await exclusionsIn(store) : [];
  const isKnown = earlier.get(PROJECT_CONFIG_FILE) !== undefined;
  // Without the earlier settings, a pattern holds unless this change is what brings it.
  const held = isKnown ? config.exclude : await withoutAdded(current, patches);
  const ownPatterns = async () => current.filter((pattern) => !held.includes(pattern));
  const later = repository ? await targetExclusions(repository, { from: commit, to: commit, ownPatterns }) : [];
  const uncommitted = (await exclusionsOnDisk(checkout.folder)).filter((pattern) => !current.includes(pattern));
  return { base, config, isExcluded: anyExcluder([config.exclude, held, ...later]), isWithheld: excluder(uncommitted) };
}

async function settingsOf(checkout: Checkout, base: Store, isChanged: boolean): Promise<ProjectConfig> {
  if (!checkout.head && !isChanged) return settingsOnDisk(checkout.folder);
  const [bytes] = await base.load([PROJECT_CONFIG_FILE]);
  return settingsFrom(bytes, checkout.tree.has(PROJECT_CONFIG_FILE) && !isChanged);
}

async function withoutAdded(patterns: string[], patches: Patch[]): Promise<string[]> {
  const patch = patches.find(({ path }) => path === PROJECT_CONFIG_FILE);
  if (!patterns.length || patch?.change !== 'modified' || !patch.hunks.length) return [];
  const { stringsIn } = await import('../../config/project-schema.ts');
  const linesOf = (side: Side) => patch.hunks.flatMap((hunk) => hunk[side]).join('');
  const [before, after] = [stringsIn(linesOf('before')), stringsIn(linesOf('after'))];
  return patterns.filter((pattern) => before.has(pattern) || !after.has(pattern));
}

/** For each instruction file that may already hold this very change, its earlier text if git has that. */
async function versionsBefore(checkout: Checkout, store: Store, patches: Patch[]) {
  const touched = patches.filter(({ path, oldPath = path }) => isInstruction(path) || isInstruction(oldPath));
  const earlier = new Map<string, Content | undefined>();
  for (const patch of touched) {
    const { path, oldPath = path } = patch;
    const [bytes, atOldPath] = await store.load([path, oldPath]);
    const isRemoved = !atOldPath && patch.change !== 'added';
    if (isRemoved || (bytes && (await holdsChange(checkout, patch, bytes)))) {
      earlier.set(path, undefined);
      if (patch.change !== 'copied') earlier.set(oldPath, await storedText(checkout, patch));
    }
  }
  return earlier;
}

async function holdsChange({ head }: Checkout, patch: Patch, bytes: Uint8Array): Promise<boolean> {
  if (patch.change === 'deleted' || hasId(bytes, patch.beforeId)) return false;
  const file = await completeText(patch, bytes);
  if (!file) return !head || hasId(bytes, patch.afterId);
  const { text } = await decode(bytes);
  return [text, text.replaceAll('\r\n', '\n')].some((version) => version === file.after?.text);
}

/** The lines that a diff gives for the earlier version could be made up, and so could its id, so only the file's own history counts. */
async function storedText({ repository, commit }: Checkout, patch: Patch): Promise<Content | undefined> {
  const { path, oldPath = path, change, beforeId = '' } = patch;
  if (!repository || !commit || change === 'added') return undefined;
  const lastEdit = async () => (await git(repository, ['rev-list', '--max-count=1', commit, '--', oldPath])).trim();
  const id = /^[\da-f]{7,64}$/.test(beforeId) ? beforeId : `${await lastEdit()}^:${oldPath}`;
  const chunks: Buffer[] = [];
  const search = ['log', '-1', '--format=%H', `--find-object=${id}`, commit, '--', oldPath];
  if (!(await unlessGitFails(git(repository, search)))) return undefined;
  const read = await unlessGitFails(
    git(repository, ['cat-file', 'blob', id], { onData: (chunk) => chunks.push(chunk) }),
  );
  return read === undefined ? undefined : decode(Buffer.concat(chunks));
}
