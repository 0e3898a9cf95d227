import type { Dismissal } from '../config/project.ts';
import type { Library } from '../plan/library.ts';
import type { Anchor } from './anchor.ts';
import type { Entry } from './entry.ts';

/** What a dismissal is bound to: the quoted statement and, where it is known and short, its function. */
export const codeOf = ({ statements, body }: Anchor): string =>
  [statements.toSorted()[0], body].filter(Boolean).join('-');

export async function isDismissed(
  { finding, anchor }: Entry,
  dismissals: Dismissal[],
  library: Library,
): Promise<boolean> {
  const code = codeOf(anchor);
  for (const { file = finding.file, code: bound = '' } of dismissals.filter(({ id }) => id === finding.id)) {
    if (!code.startsWith(bound) && !bound.startsWith(code)) continue;
    // It follows a rename, but does not cover a copy of the code in another file.
    if (file === finding.file || !(await library.open(file))) return true;
  }
  return false;
}
