import type { SourceFile } from '../core/subject.ts';
import { isGuideline } from '../lang/path-roles.ts';
import type { PathTest } from './exclude.ts';
import type { Repository } from './git.ts';
import { isMissingFolder, type Tree } from './objects.ts';
import { treeStore } from './revision.ts';
import { unlistedPart } from './unread.ts';

/**
 * Keeps a review from passing without guidelines that the base has for the changed files and that this clone lacks.
 * Reading them takes one git process, as asking whether they exist would, and leaves them cached for the review.
 */
export async function missingGuidelines(
  repository: Repository,
  base: Tree,
  changed: { path: string }[],
  isExcluded: PathTest,
): Promise<SourceFile[]> {
  const applies = (guideline: string) => changed.some(({ path }) => path.startsWith(guideline.replace(/[^/]+$/, '')));
  const guidelines = [...base.keys()].filter(
    (path) => (isGuideline(path) || isMissingFolder(path)) && !isExcluded(path) && applies(path),
  );
  const missing: string[] = [];
  await treeStore(
    repository,
    async () => base,
    (path) => missing.push(path),
  ).load(guidelines);
  const why = `this clone lacks the base's version of ${missing.join(', ')}; fetch it`;
  return missing.length ? [unlistedPart('missing guidelines', why)] : [];
}
