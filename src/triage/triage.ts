import { posix } from 'node:path';
import type { Edit, Focus, SourceFile, Subject } from '../core/subject.ts';
import { whySkippedAsMedia } from '../input/media.ts';
import { isMarkedUtf16, rawLines } from '../input/text.ts';
import { lockChanges } from '../lang/lockfiles/changes.ts';
import { lockFormatOf } from '../lang/lockfiles/formats.ts';
import { isMinified } from '../lang/minified.ts';
import { isNotebook } from '../lang/notebook.ts';
import { proseFormatOf } from '../lang/path-roles.ts';
import type { Decision } from './decision.ts';
import { type Excerpt, excerptsOf } from './excerpts.ts';
import { imageOrFontOf } from './images.ts';
import { summarizeLockfile } from './lockfile-summary.ts';
import { triageNotebook } from './notebook.ts';
import { type FormatReader, unprovedEdits } from './proof.ts';
import { readerFor } from './readers/registry.ts';
import { isLoaded } from './users/loaded.ts';
import { breaksStyleName, leavesDanglingPath } from './users/names.ts';
import { ownVersionTest } from './version-bump.ts';
import { unreadable } from './wording.ts';

const OWN_VERSION = "the project's own version number";

/** Proves a file's change inert, or says how it is to be read. Doubt lets it through. */
export async function triage(file: SourceFile, subject: Subject, focus: Focus, kept: Kept = {}): Promise<Decision> {
  if (file.kind === 'binary') return triageBinary(file, subject, focus);
  if (file.kind !== 'text') return { kind: 'read', edits: file.edits };

  const excerpts = excerptsOf(file);
  if (isNotebook(file.path))
    return triageNotebook(file, file.change === 'modified' && isProvable(file, excerpts) && !changesMode(file));
  const changed = (side: 'before' | 'after') =>
    excerpts.flatMap((excerpt) => excerpt.edits.flatMap((spans) => excerpt[side].slice(...spans[side])));
  if (isMinified(file.path, changed('after'))) return unreadable('minified code');
  if (!file.after && isMinified(file.path, changed('before'))) {
    return {
      kind: 'summary',
      summary: 'This minified file is deleted.',
      why: 'the model read only that this minified file is deleted',
    };
  }

  const { edits, why } = isProvable(file, excerpts)
    ? await prove(file, excerpts, subject, focus, kept)
    : { edits: file.edits };
  if (why && !changesMode(file)) return { kind: 'inert', why };
  const locked = lockChanges(file);
  return locked ? summarizeLockfile(file, locked) : { kind: 'read', edits };
}

const changesMode = ({ beforeMode, afterMode }: SourceFile) =>
  afterMode !== undefined && afterMode !== (beforeMode ?? '100644');

function isProvable({ path, change, before, after, beforeMode = '100' }: SourceFile, [first]: Excerpt[]): boolean {
  if (change === 'whole' || before?.lossy || after?.lossy || !beforeMode.startsWith('100')) return false;
  if (proseFormatOf(path, '')) return true;
  // A byte order mark breaks a shebang or an opening tag.
  if (before && after && before.mark !== after.mark) return false;
  // A diff may not tell of the mark. A first line that changed and still reads the same has gained or lost one.
  const edit = first?.edits[0]?.edit;
  const replacesFirstLine = edit?.beforeStart === 1 && edit.beforeCount > 0 && edit.afterCount > 0;
  return !replacesFirstLine || first?.before[0] !== first?.after[0];
}

/** The edits that are left, and a reason when the whole change is inert. */
interface Proof {
  edits: Edit[];
  why?: string;
}

/** What the file's own text proves under this focus. Triage fills it in, and a caller may give it back to save parsing. */
interface Kept {
  proof?: Proof;
}

/** A proof from the file's own text, unless something elsewhere in the project depends on what changed. */
async function prove(
  file: SourceFile,
  excerpts: Excerpt[],
  subject: Subject,
  focus: Focus,
  kept: Kept,
): Promise<Proof> {
  const reader = readerOf(file, focus);
  const proof = (kept.proof ??= await proveAlone(file, excerpts, reader));
  if (!proof.why && proof.edits.length === file.edits.length) return proof;
  const isPage = proseFormatOf(file.path) !== undefined;
  const isNeeded =
    (proof.why !== OWN_VERSION && (await isLoaded(file, subject))) ||
    (focus === 'all' && (await breaksStyleName(file, subject))) ||
    (file.oldPath && reader?.isContent && (await movesActiveParts(file))) ||
    ((focus === 'all' || !isPage) && (await leavesDanglingPath(file, subject, focus === 'all')));
  return isNeeded ? { edits: file.edits } : proof;
}

async function proveAlone(file: SourceFile, excerpts: Excerpt[], reader?: FormatReader): Promise<Proof> {
  if (!reader?.isContent && !(file.before && file.after)) return { edits: file.edits };
  const edits: Edit[] = [];
  const reasons = new Set<string>();
  let isProved = true;
  for (const excerpt of excerpts) {
    const left = reader ? await unprovedEdits(reader, excerpt) : excerpt.edits;
    if (reader && (left?.length ?? 0) < excerpt.edits.length) reasons.add(reader.why);
    const isOwnVersion = ownVersionTest(file.path, excerpt);
    const real = left?.filter((spans) => !isOwnVersion(spans)) ?? [];
    if (left && real.length < left.length) reasons.add(OWN_VERSION);
    if (left && (real.length || !left.length)) isProved = false;
    for (const { edit } of real) edits.push(edit);
  }
  if (!isProved) return { edits };
  if (reader?.isContent) return { edits, why: reader.why };
  return { edits, why: file.change === 'modified' ? [...reasons].join('; ') : undefined };
}

/** The reader for both sides of the change. A file that changes its kind has none. */
function readerOf({ path, oldPath = path, before, after }: SourceFile, focus: Focus): FormatReader | undefined {
  if (lockFormatOf(path) || posix.extname(path) !== posix.extname(oldPath)) return undefined;
  const reader = readerFor(path, (after ?? before)?.text ?? '', focus);
  return reader?.why === readerFor(oldPath, (before ?? after)?.text ?? '', focus)?.why ? reader : undefined;
}

/** What a page runs or loads may start to work, or to fail, in a new place. */
async function movesActiveParts({ path, after }: SourceFile): Promise<boolean> {
  if (!after || after.known) return path.endsWith('.mdx');
  const reader = readerFor(path, after.text, 'security');
  const added: Excerpt = { before: [], after: rawLines(after.text), extent: 'whole', edits: [] };
  return !reader || (await unprovedEdits(reader, added)) !== undefined;
}

async function triageBinary(file: SourceFile, subject: Subject, focus: Focus): Promise<Decision> {
  const { change, path, oldPath = path, beforeBytes, afterBytes } = file;
  const kinds = [
    ...(change === 'added' ? [] : [imageOrFontOf(oldPath, beforeBytes)]),
    ...(change === 'deleted' ? [] : [imageOrFontOf(path, afterBytes)]),
  ];
  const isProved = change !== 'whole' && !kinds.includes(undefined);
  const whySkipped = isProved ? undefined : await whySkippedAsMedia(file, afterBytes ?? beforeBytes);
  if (!isProved && !whySkipped) {
    if (afterBytes && isMarkedUtf16(afterBytes))
      return unreadable('a file that is marked as UTF-16, but that a shell or another program may read as other text');
    const isUnseen = !beforeBytes && !afterBytes && change !== 'whole';
    return unreadable(isUnseen ? 'a binary file whose bytes the diff does not show' : 'a binary file');
  }
  if ((isProved && changesMode(file)) || (await leavesDanglingPath(file, subject, focus === 'all')))
    return { kind: 'read', edits: [] };
  if (whySkipped) return { kind: 'skipped', why: whySkipped };
  return { kind: 'inert', why: `${kinds[0] === 'font' ? 'a font' : 'an image'}, by its bytes` };
}
