import type { Change } from '../input/changes/list.ts';
import type { Store } from '../input/revision.ts';

export interface Commits {
  /** The tip of the target branch. Instructions come from here, since an author can choose any merge base. */
  base: string;
  mergeBase: string;
  head: string;
}

/** A pull request's commits, in a clone or on GitHub. */
export interface History {
  changes: Change[];
  /** Those that are too large are left out. */
  blobs(ids: string[]): Promise<Map<string, Buffer>>;
  base: Store;
  head: Store;
  /** The part of `head` that a search may read, when that is not all of it. */
  searchable?: Store;
  notes: string[];
}
