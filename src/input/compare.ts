import { findEdits } from '../core/edits.ts';
import type { Content, Edit, SourceFile } from '../core/subject.ts';
import { countLines, decode, isText, rawLines } from './text.ts';

/** What is known of a file before its content is read. */
export type FileEntry = Pick<SourceFile, 'path' | 'oldPath' | 'change' | 'beforeMode' | 'afterMode'> & {
  shownPath?: string;
};

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
export const ENCRYPTED = 'stored encrypted by git, so it is never sent';

export function kindOf({ beforeMode, afterMode }: FileEntry): SourceFile['kind'] {
  const mode = afterMode ?? beforeMode;
  if (mode === LINK_MODE) return 'symlink';
  return mode === SUBMODULE_MODE ? 'submodule' : 'text';
}

export const isSubmodule = (entry: FileEntry): boolean => kindOf(entry) === 'submodule';

/** A file with no content yet. */
export function describeFile(entry: FileEntry): SourceFile {
  const { path, shownPath = path, oldPath, change, beforeMode, afterMode } = entry;
  return { path, shownPath, oldPath, change, beforeMode, afterMode, kind: kindOf(entry), edits: [] };
}

const HASHES_ALONE =
  'a submodule whose commits are not at hand, so only their hashes were seen; run "git submodule update --init" and review the range, or add it to "exclude" in .coldread.json';

export const pathsOf = ({ path, oldPath }: Pick<FileEntry, 'path' | 'oldPath'>): string[] =>
  oldPath ? [path, oldPath] : [path];

/** Two hashes say nothing of what a submodule brings in, so a file that shows no more is unreviewed. */
export const unlessHashesAlone = (file: SourceFile): SourceFile =>
  file.kind === 'submodule' && file.after && file.after.text !== file.before?.text
    ? { ...describeFile(file), unread: { status: 'unreviewed', why: HASHES_ALONE } }
    : file;

/** Builds a file from the bytes of its two versions. Leave out a side that does not exist. */
export async function compareVersions(
  entry: FileEntry,
  bytes: { before?: Uint8Array; after?: Uint8Array },
  encoding?: string,
): Promise<SourceFile> {
  const file = describeFile(entry);
  const latest = bytes.after ?? bytes.before;
  // Anyone can give a new file this header, so it counts only where the file had it before.
  if (latest && bytes.before && [bytes.before, latest].every(isGitCrypt))
    return { ...file, kind: 'binary', unread: { status: 'skipped', why: ENCRYPTED } };
  if (latest && !isText(latest, bytes.after && entry.path))
    return { ...file, kind: 'binary', beforeBytes: bytes.before, afterBytes: bytes.after };
  // Text that replaces a binary file is all new, and must be read.
  const before: Content | undefined =
    bytes.before && (isText(bytes.before) ? await decode(bytes.before, encoding) : { text: '', lossy: true });
  const after = bytes.after && (await decode(bytes.after, encoding));
  return unlessHashesAlone({ ...file, before, after, edits: editsBetween(before?.text ?? '', after?.text ?? '') });
}

/** As a locked clone or a forge holds it. */
const isGitCrypt = (bytes: Uint8Array): boolean =>
  Buffer.from(bytes.subarray(0, 10)).toString('latin1') === '\0GITCRYPT\0' && !isText(bytes);

function editsBetween(before: string, after: string): Edit[] {
  if (before === after) return [];
  if (before && after) return findEdits(rawLines(before), rawLines(after));
  return [{ beforeStart: 1, beforeCount: countLines(before), afterStart: 1, afterCount: countLines(after) }];
}
