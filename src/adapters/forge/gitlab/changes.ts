import * as z from 'zod';
import type { Patch } from '../../../input/diff/patch.ts';
import { FOLDER_MODE } from '../../../input/objects.ts';
import { ForgeError, optional } from '../errors.ts';
import type { Facts, Source, TreeEntry } from '../forge.ts';
import { listedPatch } from '../history.ts';
import type { Api } from './client.ts';

const MOST_FOLDERS = 1000;
/** Where a self-managed server cuts a commit's list by default. It does not say that it did. */
const MOST_FILES = 1000;

/** A side that does not exist has the mode "0". */
const Mode = z
  .string()
  .nullish()
  .transform((mode) => (mode && Number(mode) ? mode : undefined));
const Diff = z.object({
  old_path: z.string(),
  new_path: z.string(),
  a_mode: Mode,
  b_mode: Mode,
  diff: z.string().nullish(),
  new_file: z.boolean().nullish(),
  deleted_file: z.boolean().nullish(),
  collapsed: z.boolean().nullish(),
  too_large: z.boolean().nullish(),
});

/** The changed files. Those that GitLab's limits leave out of its list are found by comparing the commits' trees. */
export async function listPatches(
  api: Api,
  route: string,
  facts: Facts,
  source: Pick<Source, 'listTree'>,
): ReturnType<Source['listPatches']> {
  const patches = await Promise.all((await api.list(`${route}/diffs`, Diff)).items.map(patchOf));
  const missing = facts.changedFiles - patches.length;
  // An empty list may also be one that GitLab has not filled yet.
  if (patches.length && missing <= 0) return { patches, missing };
  const all = await optional(compareTrees(source, facts));
  if (!all) return { patches, missing };
  const listed = new Set(patches.flatMap(({ path, oldPath }) => [path, oldPath]));
  return { patches: [...patches, ...all.filter(({ path }) => !listed.has(path))], missing: 0 };
}

export async function listCommitPatches(api: Api, commit: string): ReturnType<Source['listCommitPatches']> {
  const route = `${api.project}/repository/commits/${encodeURIComponent(commit)}/diff`;
  const { items } = await api.list(route, Diff, {}, MOST_FILES);
  // A file that only moved has no diff. Older servers do not tell it from one whose diff is withheld.
  const edited = items.filter(
    (file) => file.diff || file.old_path === file.new_path || (file.collapsed || file.too_large) !== false,
  );
  return { patches: await Promise.all(edited.map(patchOf)), isAll: items.length < MOST_FILES };
}

function patchOf(file: z.infer<typeof Diff>): Promise<Patch> {
  const { old_path, new_path, new_file, deleted_file } = file;
  const change = new_file ? 'added' : deleted_file ? 'deleted' : old_path === new_path ? 'modified' : 'renamed';
  const facts: Partial<Patch> = {
    change,
    oldPath: change === 'renamed' ? old_path : undefined,
    beforeMode: new_file ? undefined : file.a_mode,
    afterMode: deleted_file ? undefined : file.b_mode,
  };
  const hunks = file.collapsed || file.too_large ? undefined : file.diff?.replace(/^--- .*\n\+\+\+ .*\n/, '');
  return listedPatch(new_path, facts, hunks);
}

/** Opens only the folders that differ. */
function compareTrees(source: Pick<Source, 'listTree'>, { base, mergeBase = base, head }: Facts): Promise<Patch[]> {
  let opened = 0;
  const open = async (folder?: TreeEntry): Promise<Map<string, TreeEntry>> => {
    if (folder?.mode !== FOLDER_MODE) return new Map();
    const entries = ++opened <= MOST_FOLDERS && (await source.listTree(folder.commit, folder));
    if (!entries) throw new ForgeError(0, 'The change is too large to list.');
    return new Map(entries.map((entry) => [entry.path, entry]));
  };
  async function compare(path: string, old?: TreeEntry, now?: TreeEntry): Promise<Patch[]> {
    if (old?.sha === now?.sha && old?.mode === now?.mode) return [];
    const [beforeMode, afterMode] = [old?.mode, now?.mode].map((mode) => (mode === FOLDER_MODE ? undefined : mode));
    const change = beforeMode && afterMode ? 'modified' : afterMode ? 'added' : 'deleted';
    const own = beforeMode || afterMode ? [await listedPatch(path, { change, beforeMode, afterMode })] : [];
    const [before, after] = await Promise.all([open(old), open(now)]);
    const names = [...new Set([...before.keys(), ...after.keys()])];
    return [own, ...(await Promise.all(names.map((name) => compare(name, before.get(name), after.get(name)))))].flat();
  }
  const top = (commit: string) => ({ commit, path: '', mode: FOLDER_MODE, sha: commit, size: 0 });
  return compare('', top(mergeBase), top(head));
}
