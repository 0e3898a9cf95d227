import ignore from 'ignore';
import type { FileEntry } from './compare.ts';
import { isProjectPath } from './disk.ts';

export type PathTest = (path: string) => boolean;

/** Matches gitignore patterns, however accents are composed. A folder's path may end in a slash. */
export function excluder(patterns: string[]): PathTest {
  if (!patterns.length) return () => false;
  // People write "./dist", which gitignore would match with nothing.
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.normalize().replace(/^(!?)\.\//, '$1/')),
  );
  return (path) => isProjectPath(path) && rules.ignores(path.normalize());
}

/** Whether a rename or copy moves content into or out of what is excluded. */
export const crossesExclusion = ({ path, oldPath }: FileEntry, isExcluded: PathTest): boolean =>
  oldPath !== undefined && isExcluded(oldPath) !== isExcluded(path);
