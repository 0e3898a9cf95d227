import type { Edit } from '../core/subject.ts';

export type Decision =
  | { kind: 'inert'; why: string }
  /** Audio, video or a document. It is named in the report, and does not keep a review from passing. */
  | { kind: 'skipped'; why: string }
  /** No one can read it. `why` says how to exclude it. */
  | { kind: 'unreadable'; why: string }
  /**
   * The model reads these edits. The others are proved inert. None is left for a mere rename or mode change.
   * With `why`, some of their lines cannot be shown, so the file stays unreviewed.
   */
  | { kind: 'read'; edits: Edit[]; why?: string }
  /** The model reads this text in place of the file's lines. `why` says so in the file's status. */
  | { kind: 'summary'; summary: string; why: string };
