import type { Entry } from '../core/entry.ts';
import type { SourceFile, Subject } from '../core/subject.ts';
import type { Document } from '../project/document.ts';
import type { Passage } from '../project/rows.ts';
import type { Sides } from './entry.ts';

/** All that the ledger may know of the code. It has been read beforehand, so the ledger reads no disk. */
export interface Evidence extends Pick<Subject, 'files' | 'answersFor' | 'isWholeChange'> {
  /** False for diff text that matches no folder, where nothing is known of a file outside the diff. */
  hasProject: boolean;
  /** The file under review that has this path, or had it before a rename. */
  fileAt(path: string): SourceFile | undefined;
  sides(file: SourceFile): Sides;
  /**
   * The files outside the review that earlier findings are in, or may have moved to. One that is gone has no document,
   * and one that cannot be read has no entry.
   */
  outside: Map<string, Document | undefined>;
  /** When a file that causes a finding was last written. */
  writtenAt(path: string): number | undefined;
  /** The free stage has been over this file. */
  isClassified(file: SourceFile): boolean;
  /** Its edits were cut into passages, so `changedSince` has all that is new in it. */
  isCut(file: SourceFile): boolean;
  /** The passages that no model had weighed when it last judged this entry. */
  changedSince(entry: Entry): Passage[];
  /** Whether a rule, asked about the whole file, no longer makes this entry's claim. Unknown counts as no. */
  isRuleSatisfied(entry: Entry): Promise<boolean>;
}

/** A file as it stands now, under whatever name. */
export function documentAt(path: string, evidence: Evidence): Document | undefined {
  const file = evidence.fileAt(path);
  return file ? evidence.sides(file).after : evidence.outside.get(path);
}

/** Whether a file is known to exist no more. Without a project, that is known only of those that a diff deletes. */
export function isGone(path: string, evidence: Evidence): boolean {
  const file = evidence.fileAt(path);
  if (file) return !file.unread && file.change === 'deleted';
  return evidence.hasProject && evidence.outside.has(path) && !documentAt(path, evidence);
}
