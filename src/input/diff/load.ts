import { PROJECT_CONFIG_FILE, readProjectConfig } from '../../config/project.ts';
import { kindOf } from '../compare.ts';
import { isProjectPath } from '../disk.ts';
import { crossesExclusion, excluder } from '../exclude.ts';
import { breathe, checkTotalSize, overLimit } from '../limits.ts';
import { NO_PROJECT } from '../project-folder.ts';
import { openRevision, overlay, type Store } from '../revision.ts';
import type { SourceFile, Subject } from '../subject.ts';
import { countLines, decode } from '../text.ts';
import { EXCLUDED, skipped, unreviewed } from '../unread.ts';
import { openCheckout, type Checkout } from './checkout.ts';
import { completeBinary, completeText, hasId } from './complete.ts';
import { layOut, sparseFile } from './content.ts';
import { parseDiff, type Diff } from './parse.ts';
import { REGENERATE, type Patch } from './patch.ts';
import { netPatches } from './series.ts';

/** Lines that a diff skips still take memory, as empty ones. */
const MAX_SKIPPED_LINES = 50_000_000;
const INSTRUCTIONS = /(^|\/)(REVIEW|AGENTS)\.md$/;

/** Reads diff text, and completes its files from the project at `root` where they match. */
export async function loadDiff(text: string, root: string, signal?: AbortSignal): Promise<Subject> {
  const [diff, checkout] = await Promise.all([parseDiff(text, signal), openCheckout(root, signal)]);
  const reach = ({ hunks }: Patch) =>
    hunks.reduce((most, hunk) => Math.max(most, hunk.beforeStart, hunk.afterStart), 0);
  if (diff.patches.reduce((sum, patch) => sum + reach(patch), 0) > MAX_SKIPPED_LINES) {
    throw overLimit(`The files of the diff have more than ${MAX_SKIPPED_LINES} lines`);
  }
  const net = await netPatches(diff, signal);
  const prefix = checkout?.prefixFor(net.map(({ path, oldPath }) => oldPath ?? path).filter(isProjectPath)) ?? '';
  const patches = net.map((patch) =>
    layOut({
      ...patch,
      path: prefix + patch.path,
      oldPath: patch.oldPath && prefix + patch.oldPath,
      shownPath: patch.path,
    }),
  );

  const baseStore = checkout && (await untouchedBase(checkout, patches));
  const config = await readProjectConfig(baseStore && openRevision(baseStore));
  const isExcluded = excluder(config.exclude);
  const isSkipped = (patch: Patch) => isExcluded(patch.path) && !crossesExclusion(patch, isExcluded);
  const toRead = patches.filter((patch) => !isSkipped(patch));
  const completed = await completeAll(
    toRead.filter((patch) => !patch.gap),
    checkout,
    config.encoding,
    signal,
  );

  const cut = diff.cut && !isMerelyMiscounted(diff.cut.patch, patches, completed) ? diff.cut : undefined;
  const files = patches.filter(isSkipped).map((patch) => skipped(patch, EXCLUDED));
  for (const patch of toRead) {
    await breathe(signal);
    const file = patch.gap
      ? unreviewed(patch, patch.gap)
      : (completed.get(patch) ?? sparseFile(patch, cut?.patch.path === patch.shownPath));
    files.push(crossesExclusion(patch, isExcluded) ? acrossExclusion(file, isExcluded(file.path)) : file);
  }
  if (cut) files.push(missingRest(cut));

  const belongs =
    checkout && (completed.size > 0 || (checkout.head && patches.every(({ change }) => change === 'added')));
  const patchwork = patches.filter(({ isPatchwork }) => isPatchwork).length;
  return {
    project: checkout?.folder ?? NO_PROJECT,
    show: (path) =>
      path.startsWith(prefix) ? path.slice(prefix.length) : '../'.repeat(prefix.split('/').length - 1) + path,
    mode: 'change',
    files,
    revision: belongs ? openRevision(overlay(checkout.disk, afterTexts(files)), config) : undefined,
    base: baseStore && openRevision(baseStore, config),
    config,
    notes: patchwork
      ? [
          `The patches to ${patchwork} file(s) do not follow from each other. All were read, but line numbers there may be off.`,
        ]
      : [],
  };
}

/** HEAD, or the folder outside git, without any instructions that may already hold this very change. */
async function untouchedBase(checkout: Checkout, patches: Patch[]): Promise<Store> {
  const touched = patches.filter(({ path }) => path === PROJECT_CONFIG_FILE || INSTRUCTIONS.test(path));
  const store = checkout.head ?? checkout.disk;
  const versions = await store.load(touched.map(({ path }) => path));
  const hidden = new Map<string, undefined>();
  for (const [index, patch] of touched.entries()) {
    const bytes = versions[index];
    if (!bytes || patch.change === 'deleted' || hasId(bytes, patch.beforeId)) continue;
    const file = await completeText(patch, bytes);
    const isApplied = file ? file.after?.text === (await decode(bytes)).text : hasId(bytes, patch.afterId);
    if (isApplied || (!file && !checkout.head)) hidden.set(patch.path, undefined);
  }
  return overlay(store, hidden);
}

/** Tries the disk first, so that git is asked only about what is left. */
async function completeAll(
  patches: Patch[],
  checkout: Checkout | undefined,
  encoding?: string,
  signal?: AbortSignal,
): Promise<Map<Patch, SourceFile>> {
  const completed = new Map<Patch, SourceFile>();
  const pathsOf = ({ path, oldPath }: Patch) => (oldPath ? [path, oldPath] : [path]);
  const isPartial = (patch: Patch) =>
    kindOf(patch) === 'text' && !patch.isPatchwork && patch.change !== 'added' && patch.change !== 'deleted';
  const texts = patches.filter((patch) => !patch.binary && isPartial(patch));
  const binaries = patches.filter(({ binary }) => binary);
  let total = 0;

  const tryVersions = async (read: (path: string) => Promise<Buffer | undefined> | Buffer | undefined) => {
    for (const patch of texts) {
      await breathe(signal);
      for (const path of pathsOf(patch)) {
        const bytes = completed.has(patch) ? undefined : await read(path);
        const file = bytes && (await completeText(patch, bytes, encoding));
        if (file) completed.set(patch, file);
        if (file) checkTotalSize((total += bytes.length));
      }
    }
  };
  if (checkout) await tryVersions((path) => checkout.onDisk(path));
  const atHead = await checkout?.atHead(
    [...texts.filter((patch) => !completed.has(patch)), ...binaries].flatMap(pathsOf),
  );
  await tryVersions((path) => atHead?.get(path));

  for (const patch of binaries) {
    await breathe(signal);
    const versions = [await checkout?.onDisk(patch.path), ...pathsOf(patch).map((path) => atHead?.get(path))];
    const file = await completeBinary(
      patch,
      versions.filter((bytes) => bytes !== undefined),
      encoding,
    );
    checkTotalSize((total += file.afterBytes?.length ?? 0));
    completed.set(patch, file);
  }
  return completed;
}

/**
 * A last hunk that is shorter than its header says was either cut off or miscounted. It is whole if the completed
 * sides have the blob ids that the diff gives, and all that it lacks of git's three lines of context is empty.
 */
function isMerelyMiscounted(short: Patch, patches: Patch[], completed: Map<Patch, SourceFile>): boolean {
  const patch = patches.find(({ shownPath }) => shownPath === short.path);
  const hunk = patch?.hunks.at(-1);
  if (!patch || !hunk) return false;
  const { before, after, edits } = completed.get(patch) ?? sparseFile(patch, false);
  const edit = edits.at(-1);
  const isProved = (content: SourceFile['after'], id?: string) =>
    !content || (!content.known && hasId(Buffer.from(content.text), id));
  if (!edit || !isProved(before, patch.beforeId) || !isProved(after, patch.afterId)) return false;
  const unseen = after?.text
    .split('\n')
    .slice(hunk.afterStart - 1 + hunk.after.length, edit.afterStart + edit.afterCount + 2);
  return !unseen?.join('').trim();
}

/** What is there is still reviewed, but the verdict cannot be a pass. */
function missingRest({ patch, line }: NonNullable<Diff['cut']>): SourceFile {
  const path = '(rest of the diff)';
  const why = `the diff is cut short after line ${line}, in ${patch.path}, or the counts of that hunk are too high. ${REGENERATE}`;
  return { path, shownPath: path, change: 'modified', kind: 'text', edits: [], unread: { status: 'unreviewed', why } };
}

/** A file that moves into an excluded path is removed from what is reviewed, and one that moves out is all new. */
function acrossExclusion(file: SourceFile, isEntering: boolean): SourceFile {
  const { oldPath = file.path, before, after } = file;
  if (isEntering && file.change === 'copied') return skipped(file, EXCLUDED);
  const content = isEntering ? before : after;
  if (!content || content.known)
    return unreviewed(file, `moved from ${oldPath} across an excluded path, and the diff does not show all of it`);
  const count = countLines(content.text);
  const edits = [
    { beforeStart: 1, beforeCount: isEntering ? count : 0, afterStart: 1, afterCount: isEntering ? 0 : count },
  ];
  const moved = { ...file, oldPath: undefined, edits };
  if (!isEntering) return { ...moved, change: 'added', before: undefined, beforeMode: undefined };
  return { ...moved, path: oldPath, shownPath: oldPath, change: 'deleted', after: undefined, afterMode: undefined };
}

/** The disk may hold either side, so each changed file is replaced by its new text, or hidden if that is not known. */
function afterTexts(files: SourceFile[]): Map<string, string | undefined> {
  const texts = new Map<string, string | undefined>();
  for (const { change, oldPath } of files) if (change === 'renamed' && oldPath) texts.set(oldPath, undefined);
  for (const { path, kind, after } of files)
    texts.set(path, kind === 'text' && !after?.known && isProjectPath(path) ? after?.text : undefined);
  return texts;
}
