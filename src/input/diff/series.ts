import { findEdits } from '../edits.ts';
import { breathe } from '../limits.ts';
import type { Diff } from './parse.ts';
import type { Hunk, Patch } from './patch.ts';

/** Gives one patch for each file: the net effect of every commit that touches it. */
export async function netPatches(diff: Diff, signal?: AbortSignal): Promise<Patch[]> {
  const commits = splitCommits(diff.patches);
  if (commits.length <= 1) return diff.patches;
  if (isNewestFirst(diff)) commits.reverse();

  const histories = new Map<string, Patch[]>();
  for (const commit of commits) {
    // A commit's renames happen at once, so every source is taken before any target is set.
    const pasts = commit.map(({ path, oldPath, change }) => {
      const past = histories.get(oldPath ?? path) ?? [];
      if (change === 'renamed' && oldPath) histories.delete(oldPath);
      return oldPath ? [...past] : past;
    });
    for (const [index, patch] of commit.entries()) {
      const past = pasts[index] ?? [];
      const replaced = patch.oldPath ? histories.get(patch.path) : undefined;
      // Unless it was deleted, the file that was there belongs to another branch of the history.
      if (replaced && replaced.at(-1)?.change !== 'deleted') past.unshift(...replaced);
      past.push(patch);
      histories.set(patch.path, past);
    }
  }

  const patches = [];
  for (const history of histories.values()) {
    await breathe(signal);
    const patch = combine(history);
    if (patch) patches.push(patch);
  }
  return patches;
}

/** Diffs that were simply joined have no headers between them, so a repeated path starts a commit too. */
function splitCommits(patches: Patch[]): Patch[][] {
  const commits: Patch[][] = [];
  const seen = new Set<string>();
  let last: Patch | undefined;
  for (const patch of patches) {
    if (patch.commit !== last?.commit || seen.has(patch.path)) {
      commits.push([]);
      seen.clear();
    }
    commits.at(-1)?.push(patch);
    seen.add(patch.path);
    last = patch;
  }
  return commits;
}

function isNewestFirst({ patches, isLog }: Diff): boolean {
  const latest = new Map<string, Patch>();
  let votes = 0;
  for (const patch of patches) {
    const earlier = latest.get(patch.oldPath ?? patch.path);
    if (earlier?.afterId && earlier.afterId === patch.beforeId) votes--;
    if (earlier?.beforeId && earlier.beforeId === patch.afterId) votes++;
    latest.set(patch.path, patch);
  }
  return votes ? votes > 0 : isLog && patches.at(0)?.commit !== patches.at(-1)?.commit;
}

function combine(history: Patch[]): Patch | undefined {
  const [first] = history;
  const last = history.at(-1);
  if (!first || !last || first === last) return first;

  const origin = first.oldPath ?? first.path;
  const isCopy = history.some(({ change }) => change === 'copied');
  const existed = first.change !== 'added';
  const moved = origin === last.path ? 'modified' : isCopy ? 'copied' : 'renamed';
  const change = last.change === 'deleted' ? 'deleted' : existed ? moved : 'added';
  const net: Patch = {
    path: last.path,
    change,
    oldPath: change === 'renamed' || change === 'copied' ? origin : undefined,
    commit: 0,
    hunks: [],
    beforeId: history.find(({ beforeId, afterId }) => beforeId ?? afterId)?.beforeId,
    afterId: history.findLast(({ beforeId, afterId }) => beforeId ?? afterId)?.afterId,
    beforeMode: existed ? history.find(({ beforeMode }) => beforeMode)?.beforeMode : undefined,
    afterMode: change === 'deleted' ? undefined : history.findLast(({ afterMode }) => afterMode)?.afterMode,
    gap: history.find(({ gap }) => gap)?.gap,
  };
  if (history.some(({ binary }) => binary)) {
    const edited = history.filter(({ binary, hunks }) => binary ?? hunks.length);
    if (!existed && change === 'deleted') return undefined;
    return { ...net, binary: { before: edited[0]?.binary?.before, after: edited.at(-1)?.binary?.after } };
  }

  const hunks = compose(history);
  if (hunks) return !existed && change === 'deleted' ? undefined : { ...net, hunks };
  const all = history.flatMap((patch) => patch.hunks);
  return { ...net, change: 'modified', oldPath: undefined, hunks: all, isPatchwork: true };
}

/** Applies the patches in turn to a file whose lines are unknown until a hunk shows them. Nothing if they disagree. */
function compose(history: Patch[]): Hunk[] | undefined {
  const original: (string | undefined)[] = [];
  /** A number stands for that line of the original, and a string for an added line. */
  const current: (number | string)[] = [];
  let isClosed = history[0]?.change === 'added';
  for (const { hunks, change } of history) {
    let shift = 0;
    for (const { beforeStart, before, after, edits } of hunks) {
      const start = beforeStart - 1 + shift;
      while (!isClosed && current.length < start + before.length) current.push(original.push(undefined) - 1);
      if (start < 0 || current.length < start + before.length) return undefined;
      for (const [offset, text] of before.entries()) {
        const line = current[start + offset];
        if ((typeof line === 'number' ? (original[line] ??= text) : line) !== text) return undefined;
      }
      for (const edit of edits) {
        const added = after.slice(edit.afterStart, edit.afterStart + edit.afterCount);
        replace(current, start + edit.afterStart, edit.beforeCount, added);
      }
      shift += after.length - before.length;
    }
    isClosed ||= change === 'deleted';
  }
  return knownRuns(original, current);
}

/** `splice` takes its items as arguments, of which there cannot be very many. */
function replace<T>(list: T[], start: number, count: number, items: T[]): void {
  const STEP = 20_000;
  list.splice(start, count, ...items.slice(0, STEP));
  for (let at = STEP; at < items.length; at += STEP) list.splice(start + at, 0, ...items.slice(at, at + STEP));
}

/** Cuts both versions at the lines that no patch showed, which they have in common. */
function knownRuns(original: (string | undefined)[], current: (number | string)[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [beforeAt, afterAt] = [0, 0];
  for (let index = 0; index <= current.length; index++) {
    const line = current[index] ?? original.length;
    if (typeof line === 'string' || original[line] !== undefined) continue;
    if (line > beforeAt || index > afterAt) {
      const before = original.slice(beforeAt, line).map((text) => text ?? '');
      const after = current
        .slice(afterAt, index)
        .map((each) => (typeof each === 'string' ? each : (original[each] ?? '')));
      const edits = findEdits(before, after).map((edit) => ({
        ...edit,
        beforeStart: edit.beforeStart - 1,
        afterStart: edit.afterStart - 1,
      }));
      hunks.push({ beforeStart: beforeAt + 1, afterStart: afterAt + 1, before, after, edits });
    }
    [beforeAt, afterAt] = [line + 1, index + 1];
  }
  return hunks;
}
