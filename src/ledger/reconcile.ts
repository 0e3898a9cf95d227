import type { Job } from '../job.ts';
import type { Model } from '../model/model.ts';
import { isDismissed } from './dismissals.ts';
import { type Entry, idOf } from './entry.ts';
import { identify } from './identity.ts';
import { knownAmong } from './known-issues.ts';
import { merge } from './merge.ts';
import type { Outcome } from './outcome.ts';
import { recentFindings, storedDismissals } from './project-state.ts';
import { carryOver, weighChanges } from './rounds.ts';
import { readSession } from './sessions.ts';
import { sightingsOf } from './sightings.ts';

/** Merges by root cause, gives ids, applies dismissals and follows up the session. Without `model`, it makes no call. */
export async function reconcile(job: Job, model?: Model): Promise<Outcome> {
  const { sessionId, knownIssues = [] } = job.options;
  const session = sessionId === undefined ? undefined : await readSession(job.state, sessionId);
  const merged = merge(await sightingsOf(job));
  const current = await identify(
    job.library,
    merged,
    session?.entries ?? [],
    merged.length ? await recentFindings(job.state) : [],
  );
  const { carried = [], fixed = [] } = session ? await carryOver(job, session, current) : {};

  const standing = [...current, ...carried];
  const live = await notDismissed(job, standing);
  const given = knownIssues.map((issue) => ({
    ...issue,
    description_fragment: job.mask(issue.description_fragment ?? ''),
  }));
  const known = await knownAmong(
    job,
    model,
    live.map(({ finding }) => finding),
    [...(session?.known ?? []), ...given],
  );
  const open = new Set(live.filter((entry) => !known.has(idOf(entry))));

  const outcome: Outcome = {
    open: [...open],
    fixed,
    dismissed: standing.filter((entry) => !open.has(entry)),
    withdrawn: [],
    // What has matched once stays matched, however the model words it later.
    known: [...given, ...[...known].map((id) => ({ id }))],
    session,
    seen: [],
  };
  return session ? weighChanges(job, model, session, outcome, current) : outcome;
}

async function notDismissed(job: Job, entries: Entry[]): Promise<Entry[]> {
  if (!entries.length) return [];
  const dismissals = [...job.subject.config.dismissed, ...(await storedDismissals(job.state))];
  const live: Entry[] = [];
  for (const entry of entries) {
    if (!job.options.dismissedIds?.includes(idOf(entry)) && !(await isDismissed(entry, dismissals, job.library)))
      live.push(entry);
  }
  return live;
}
