import * as z from 'zod';
import { UserError } from '../core/errors.ts';
import { projectFile, readState, UNSIGNED, withLock, writeState } from './files.ts';
import type { ProjectState } from './project-state.ts';

const MOST_SET_ASIDE = 1024;

const StoredDismissal = z.object({
  id: z.string(),
  reason: z.string(),
  file: z.string().optional(),
  title: z.string().optional(),
  code: z.string().optional(),
  /** When it was made, in ISO 8601. */
  at: z.string().optional(),
  /** Who made it, if not the user at the command line. */
  by: z.string().optional(),
  /** The folder whose `.coldread.json` has it too, or null. Release 0.1 did not record this. */
  sharedIn: z.string().nullish(),
});
export type StoredDismissal = z.infer<typeof StoredDismissal>;

export async function storedDismissals(state: ProjectState): Promise<StoredDismissal[]> {
  const onDamage = (movedTo: string) =>
    state.notes.add(`The damaged list of dismissals was set aside as ${movedTo}, and does not apply.`);
  return (await readState(state, projectFile(state, 'dismissals'), z.array(StoredDismissal), onDamage)) ?? [];
}

export function updateDismissals(
  state: ProjectState,
  update: (stored: StoredDismissal[]) => Promise<StoredDismissal[]>,
): Promise<void> {
  const path = projectFile(state, 'dismissals');
  return withLock(path, async () => {
    const notes = new Set<string>();
    const stored = await storedDismissals({ ...state, notes });
    for (const note of notes) state.notes.add(note);
    if (notes.has(UNSIGNED))
      throw new UserError(
        `${path} is not signed with this run's secret, and would be lost. Remove it, or set COLDREAD_TRUST_HOME=true.`,
      );
    await writeState(state, path, await update(stored));
  });
}

/** The findings that a caller has left out of a review without dismissing them. They only explain, so damage is no loss. */
export const setAsideIds = async (state: ProjectState): Promise<string[]> =>
  (await readState(state, projectFile(state, 'set-aside'), z.array(z.string()), () => {}).catch(() => [])) ?? [];

export function addSetAside(state: ProjectState, ids: string[]): Promise<void> {
  const path = projectFile(state, 'set-aside');
  return withLock(path, async () => {
    const all = new Set([...(await setAsideIds(state)), ...ids]);
    await writeState(state, path, [...all].slice(-MOST_SET_ASIDE), { fsync: false });
  });
}
