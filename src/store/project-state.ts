import { dirname } from 'node:path';
import * as z from 'zod';
import { byId, Entry, idOf } from '../core/entry.ts';
import { UserError } from '../core/errors.ts';
import { evict, projectFile, readState, type StateFolder, withLock, writeState } from './files.ts';

const MOST_RECENT_FINDINGS = 20_000;
const MOST_PROJECTS = 256;

export interface ProjectState extends Required<StateFolder> {
  project: string;
}

/** The project's latest findings, newest first. They keep ids steady without a session, and let `dismiss` take an id. */
export async function recentFindings(state: ProjectState): Promise<Entry[]> {
  const onDamage = (movedTo: string) =>
    state.notes.add(`The damaged list of recent findings was set aside as ${movedTo}.`);
  return (await readState(state, projectFile(state, 'findings'), z.array(Entry), onDamage)) ?? [];
}

/**
 * Gives `update` the recent findings, and remembers those that it gives back as `latest`. It holds a lock, so that
 * parallel reviews never give one id to two findings. A review goes on where nothing can be stored.
 */
export async function updateRecentFindings<Result extends { latest: Entry[] }>(
  state: ProjectState,
  update: (recent: Entry[]) => Promise<Result>,
): Promise<Result> {
  const path = projectFile(state, 'findings');
  let result: Result | undefined;
  try {
    return await withLock(path, async () => {
      const recent = await recentFindings(state);
      result = await update(recent);
      const latest = byId(result.latest.slice(0, MOST_RECENT_FINDINGS));
      const entries = [...latest.values(), ...recent.filter((entry) => !latest.has(idOf(entry)))];
      await writeState(state, path, entries.slice(0, MOST_RECENT_FINDINGS), { fsync: false });
      await evict(dirname(path), { files: MOST_PROJECTS });
      return result;
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    state.notes.add(`These findings cannot be dismissed by id. ${error.message}`);
    return result ?? update(await recentFindings(state).catch(() => []));
  }
}
