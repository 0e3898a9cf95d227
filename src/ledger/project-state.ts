import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Dismissal } from '../config/project.ts';
import { digest } from '../digest.ts';
import { Entry, idOf } from './entry.ts';
import { evict, readState, withLock, writeState } from './store.ts';

const MOST_RECENT_FINDINGS = 1024;
const MOST_PROJECTS = 256;

export interface ProjectState {
  home: string;
  project: string;
  /** Told when a file is damaged. */
  notes: Set<string>;
}

const Dismissals = z.array(
  z.object({
    id: z.string(),
    reason: z.string(),
    file: z.string().optional(),
    title: z.string().optional(),
    code: z.string().optional(),
  }),
);

const pathOf = ({ home, project }: ProjectState, folder: string) =>
  join(home, folder, `${digest(project).slice(0, 32)}.json`);

/** The project's latest findings, newest first. They keep ids steady without a session, and let `dismiss` take an id. */
export async function recentFindings(state: ProjectState): Promise<Entry[]> {
  const onDamage = (movedTo: string) =>
    state.notes.add(`The damaged list of recent findings was set aside as ${movedTo}.`);
  return (await readState(pathOf(state, 'findings'), z.array(Entry), onDamage)) ?? [];
}

export async function rememberFindings(state: ProjectState, entries: Entry[]): Promise<void> {
  const path = pathOf(state, 'findings');
  const latest = entries.slice(0, MOST_RECENT_FINDINGS).map((entry) => Entry.parse(entry));
  const ids = new Set(latest.map(idOf));
  await withLock(path, async () => {
    const older = (await recentFindings(state)).filter((entry) => !ids.has(idOf(entry)));
    await writeState(path, [...latest, ...older].slice(0, MOST_RECENT_FINDINGS), { fsync: false });
  });
  await evict(dirname(path), { files: MOST_PROJECTS });
}

export async function storedDismissals(state: ProjectState): Promise<Dismissal[]> {
  const onDamage = (movedTo: string) =>
    state.notes.add(`The damaged list of dismissals was set aside as ${movedTo}, and does not apply.`);
  return (await readState(pathOf(state, 'dismissals'), Dismissals, onDamage)) ?? [];
}

export function storeDismissal(state: ProjectState, dismissal: Dismissal): Promise<void> {
  const path = pathOf(state, 'dismissals');
  return withLock(path, async () => {
    const others = (await storedDismissals(state)).filter(({ id }) => id !== dismissal.id);
    await writeState(path, [...others, dismissal]);
  });
}
