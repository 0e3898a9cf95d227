import type { SourceFile, Subject } from '../input/subject.ts';
import { lockChanges } from '../lockfiles/changes.ts';
import type { Decision } from './decision.ts';
import { summarizeLockfile } from './lockfile-summary.ts';
import { unreadable } from './wording.ts';

export async function triage(file: SourceFile, _subject: Subject): Promise<Decision> {
  if (file.kind === 'binary') return unreadable('a binary file');
  const changes = lockChanges(file);
  return changes ? summarizeLockfile(file, changes) : { kind: 'read', edits: file.edits };
}
