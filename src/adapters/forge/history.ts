import type { SourceFile } from '../../core/subject.ts';
import type { Change } from '../../input/changes/list.ts';
import { newPatch } from '../../input/diff/headers.ts';
import { parseDiff } from '../../input/diff/parse.ts';
import type { Patch } from '../../input/diff/patch.ts';
import { mediaOrUnreviewed } from '../../input/media.ts';
import type { Store } from '../../input/revision.ts';
import { SAMPLE_BYTES } from '../../input/text.ts';
import { TOO_LARGE } from '../../input/working-file.ts';

export const USE_A_CLONE = 'Run coldread in a clone that has its commits.';
/** Forges take no larger file. Up to here, one is fetched to see whether it is media. */
export const LARGEST_UPLOAD = 100 * 2 ** 20;

/** The files of one commit. */
export interface Snapshot extends Store {
  /** Also for a file that cannot be loaded, such as a link. */
  has(path: string): Promise<boolean>;
  /** The target of each symbolic link, where the commit can be listed. */
  links?: () => Promise<Map<string, string>>;
}

/** The files around a change. */
export interface Surroundings {
  head: Store;
  /** The part of `head` that a search may read, when that is not all of it. */
  searchable?: Store;
  /** Says what a search leaves out, if anything. */
  unsearched?: string;
}

/** A pull request's commits, in a clone or on its forge. */
export interface History extends Surroundings {
  changes: Change[];
  read(changes: Change[], encoding?: string): Promise<SourceFile[]>;
  /** What its commits wrote and then replaced. Only a full clone tells at once. */
  earlierVersions?(
    isHidden: (path: string) => Promise<boolean>,
    encoding?: string,
    onUnread?: () => void,
  ): AsyncIterable<SourceFile>;
  /** Stands for the changed files that could not even be listed. */
  unlisted?: SourceFile;
  /** The tip of the target branch, if it is at hand. */
  target?: Snapshot;
}

/** A file with a side that is too large to read. The bytes of its newest side tell whether it is media. */
export const oversized = (change: Change, newest?: Buffer): Promise<SourceFile> =>
  mediaOrUnreviewed(change, newest?.subarray(0, SAMPLE_BYTES), TOO_LARGE);

/** A patch from a forge's list, which has hunks and no header. Without them, its file must be read whole. */
export async function listedPatch(path: string, facts: Partial<Patch>, hunkText?: string): Promise<Patch> {
  const diff = hunkText?.startsWith('@@')
    ? await parseDiff(`--- a/file\n+++ b/file\n${hunkText.replace(/\n?$/, '\n')}`).catch(() => undefined)
    : undefined;
  const hunks = diff?.cut ? undefined : diff?.patches[0]?.hunks;
  return newPatch(path, { ...facts, ...(hunks ? { hunks } : { gap: 'its diff was left out' }) });
}
