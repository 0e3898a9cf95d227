import { pace } from '../../core/pace.ts';
import { copyOf, Shelf } from '../../core/shelf.ts';
import type { Content, SourceFile, Subject } from '../../core/subject.ts';
import { isSubmodule, ENCRYPTED, unlessHashesAlone, pathsOf } from '../compare.ts';
import { isProjectPath } from '../disk.ts';
import { encryptedAmong, encryptionTest } from '../encryption.ts';
import { crossesExclusion } from '../exclude.ts';
import { FILTERED, filteredTest } from '../filters.ts';
import { intentOf } from '../intent.ts';
import { overLimit } from '../limits.ts';
import { missingGuidelines } from '../missing-guidelines.ts';
import { NO_PROJECT } from '../project-folder.ts';
import { excludedPart, hiding, openRevision, overlay, type Store } from '../revision.ts';
import { readBump } from '../submodule.ts';
import { countLines } from '../text.ts';
import { EXCLUDED, newlyExcluded, skipped, unreviewed } from '../unread.ts';
import { WITHDRAWN, withdrawnSecrets } from '../withdrawn.ts';
import { openCheckout, type Checkout } from './checkout.ts';
import { commitMessage } from './commits.ts';
import { layOut, sparseFile } from './content.ts';
import { isWhole, missingRest } from './cut.ts';
import { decryptionTest } from './decrypted.ts';
import { type Instructions, readInstructions } from './instructions.ts';
import { hiddenMerges } from './merges.ts';
import { parseDiff } from './parse.ts';
import type { Patch } from './patch.ts';
import { isNewestFirst, netPatches } from './series.ts';
import { completeAll } from './versions.ts';

/** Lines that a diff skips still take memory, as empty ones. */
const MAX_SKIPPED_LINES = 50_000_000;
const PATCHWORK = 'Some patches to one file do not follow from each other. All were read, but their lines may be off.';
const MAY_BE_DECRYPTED =
  'its diff driver may have decrypted it, as it matches no version in the project; make the diff with --no-textconv';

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
      path: copyOf(prefix + patch.path),
      oldPath: patch.oldPath && copyOf(prefix + patch.oldPath),
      shownPath: copyOf(patch.path),
    }),
  );

  const instructions = await readInstructions(checkout, patches);
  const { base, config, isExcluded, isWithheld } = instructions;
  const isEncrypted = checkout ? encryptionTest(checkout.folder, checkout.repository, base) : async () => false;
  const isFiltered = filteredTest(checkout?.folder ?? root, checkout?.repository, base);
  const standing = new Set(net);
  const steps = diff.patches.filter((patch) => !standing.has(patch));
  const touched = [...patches, ...steps.map((step) => ({ ...step, path: prefix + step.path, oldPath: undefined }))];
  const encrypted = await encryptedAmong(touched.flatMap(pathsOf), isEncrypted);
  const decryptionOf = checkout && decryptionTest(checkout);

  /** What stands in the report for a patch that must not be sent. */
  async function keptBack(patch: Patch): Promise<SourceFile | undefined> {
    const { path, oldPath = path } = patch;
    const isLeftOut = isExcluded(isSubmodule(patch) ? `${path}/` : path) && !crossesExclusion(patch, isExcluded);
    if (isLeftOut) return skipped(patch, EXCLUDED);
    if ([path, oldPath].some((name) => isWithheld(name) && !isExcluded(name))) return newlyExcluded(patch);
    if (encrypted.has(path) !== encrypted.has(oldPath))
      return unreviewed(patch, `moved from ${oldPath}, into or out of what git stores encrypted`);
    const decryption = encrypted.has(path) ? 'sure' : await decryptionOf?.(patch);
    if (decryption) return decryption === 'sure' ? skipped(patch, ENCRYPTED) : unreviewed(patch, MAY_BE_DECRYPTED);
    return (await isFiltered(path)) || (await isFiltered(oldPath)) ? unreviewed(patch, FILTERED) : undefined;
  }
  const files: SourceFile[] = [];
  const toRead: Patch[] = [];
  for (const patch of patches) {
    const file = await keptBack(patch);
    if (file) files.push(file);
    else toRead.push(patch);
  }
  const withheld = new Set(files.map(({ path }) => path));
  const completed = await completeAll(
    toRead.filter((patch) => !patch.gap),
    checkout,
    config.encoding,
    signal,
  );

  const short = patches.find(({ shownPath }) => shownPath === diff.cut?.patch.path);
  const isMiscount = short && (await isWhole(short, completed.get(short) ?? sparseFile(short, false), checkout));
  const cut = isMiscount ? undefined : diff.cut;
  const paths = new Set(patches.map(({ path }) => path));
  const shelf = new Shelf();
  for (const patch of toRead) {
    await pace(signal);
    const shown = patch.gap
      ? unreviewed(patch, patch.gap)
      : (completed.get(patch) ?? sparseFile(patch, !!cut && patch === short));
    const file = shelf.file(await withSubmoduleCommits(shown, checkout));
    files.push(crossesExclusion(patch, isExcluded) ? acrossExclusion(file, isExcluded(file.path), paths) : file);
  }
  const openSteps: Patch[] = [];
  for (const step of steps) {
    const path = prefix + step.path;
    // A step cannot match the project, so its file's net change decides where there is one.
    const isOpen = paths.has(path) ? !withheld.has(path) : !(await keptBack({ ...step, path, oldPath: undefined }));
    if (isOpen) openSteps.push(step);
  }
  const withdrawn = (await withdrawnSecrets(asFiles(openSteps), files, signal)).map((file) => ({
    ...file,
    path: prefix + file.path,
  }));
  if (cut) files.push(missingRest(cut));

  if (checkout?.repository)
    files.push(...(await missingGuidelines(checkout.repository, checkout.tree, toRead, isExcluded)));

  const merges = await hiddenMerges(diff.commits, checkout?.repository);
  const messages = diff.commits.filter(({ hasPatch }) => hasPatch).map(commitMessage);

  const isMatched = [...completed].some(([{ binary }]) => !binary);
  const belongs = Boolean(isMatched || (checkout?.head && patches.every(({ change }) => change === 'added')));
  return {
    ...surroundingsOf(files, checkout, { ...instructions, prefix, belongs, isEncrypted, isFiltered }),
    mode: 'change',
    files: [...files, ...withdrawn, ...merges],
    config,
    intent: intentOf((isNewestFirst(diff) ? messages.reverse() : messages).map(copyOf)),
    notes: [
      ...(patches.some(({ isPatchwork }) => isPatchwork) ? [PATCHWORK] : []),
      ...(withdrawn.length ? [WITHDRAWN] : []),
    ],
  };
}

interface Placing extends Instructions {
  /** The folder of the project to which the diff's paths are relative. */
  prefix: string;
  /** The diff is of this project. */
  belongs: boolean;
  isEncrypted: (path: string) => Promise<boolean>;
  isFiltered: (path: string) => Promise<boolean>;
}

/** The project around a diff. Its functions outlive the loading, so they are made where they cannot hold on to the patches. */
function surroundingsOf(files: SourceFile[], checkout: Checkout | undefined, placing: Placing) {
  const { prefix, belongs, base, config, isExcluded, isWithheld, isEncrypted, isFiltered } = placing;
  const isHidden = async (path: string) =>
    isExcluded(path) || isWithheld(path) || (await isEncrypted(path)) || isFiltered(path);
  const open = (store: Store) => openRevision(hiding(store, isHidden), config);
  return {
    project: checkout?.folder ?? NO_PROJECT,
    show: (path: string) =>
      path.startsWith(prefix) ? path.slice(prefix.length) : '../'.repeat(prefix.split('/').length - 1) + path,
    revision: checkout && belongs ? open(overlay(checkout.disk, afterTexts(files))) : undefined,
    excluded: checkout && belongs ? excludedPart(checkout.disk, isHidden) : undefined,
    base: base && open(base),
    links: checkout?.links,
  };
}

function* asFiles(patches: Patch[]): Generator<SourceFile> {
  for (const patch of patches) yield sparseFile(layOut(patch), false);
}

async function withSubmoduleCommits(file: SourceFile, checkout: Checkout | undefined): Promise<SourceFile> {
  const [from, to] = [file.before?.text.trim(), file.after?.text.trim()];
  if (file.kind !== 'submodule' || !to) return file;
  return (checkout && (await readBump(checkout.folder, file, from, to))) ?? unlessHashesAlone(file);
}

/** A file that moves into an excluded path is removed from what is reviewed, and one that moves out is all new. */
function acrossExclusion(file: SourceFile, isEntering: boolean, taken: Set<string>): SourceFile {
  const { oldPath = file.path, before, after } = file;
  if (isEntering && file.change === 'copied') return skipped(file, EXCLUDED);
  const content = isEntering ? before : after;
  if (!content || content.known || (isEntering && taken.has(oldPath))) {
    return unreviewed(file, `moved from ${oldPath} across an excluded path, and the diff does not show all of it`);
  }
  const count = countLines(content.text);
  const edits = [
    { beforeStart: 1, beforeCount: isEntering ? count : 0, afterStart: 1, afterCount: isEntering ? 0 : count },
  ];
  const moved = { ...file, oldPath: undefined, edits };
  if (!isEntering) return { ...moved, change: 'added', before: undefined, beforeMode: undefined };
  return { ...moved, path: oldPath, shownPath: oldPath, change: 'deleted', after: undefined, afterMode: undefined };
}

/** The disk may hold either side, so each changed file is replaced by its new text, or hidden if that is not known. */
function afterTexts(files: SourceFile[]): Map<string, Content | undefined> {
  const texts = new Map<string, Content | undefined>();
  for (const { change, oldPath } of files) if (change === 'renamed' && oldPath) texts.set(oldPath, undefined);
  for (const { path, kind, after } of files) {
    texts.set(path, kind === 'text' && !after?.known && isProjectPath(path) ? after : undefined);
  }
  return texts;
}
