import type { Job } from '../job.ts';
import type { Model } from '../model/model.ts';
import { lookUp } from '../plan/look-up.ts';
import { type Entry, idOf, type Sighting } from './entry.ts';
import { followUp } from './follow-up.ts';
import type { Outcome } from './outcome.ts';
import type { Place } from './place.ts';
import { recheck, unitsSeen } from './recheck.ts';
import type { Session } from './sessions.ts';
import { versionOf } from './sightings.ts';

const byId = (entries: Entry[]) => new Map(entries.map((entry) => [idOf(entry), entry]));

/** Sorts the session's findings that nothing claims any more into those that are carried on and those that are fixed. */
export async function carryOver(job: Job, { entries }: Session, current: Sighting[]) {
  const [earlier, claimed] = [byId(entries), byId(current)];
  const carried: Entry[] = [];
  const fixed: Entry[] = [];
  for (const entry of entries.filter((open) => !claimed.has(idOf(open)) && !open.fixedBy)) {
    // A copy of its code that already had a finding of its own is not this one.
    const isTaken = ({ path, line }: Place) =>
      current.some(({ finding, place }) => {
        const was = earlier.get(finding.id)?.finding;
        return (
          place.path === path &&
          place.line === line &&
          was &&
          (was.line !== entry.finding.line || was.file !== entry.finding.file)
        );
      });
    const fate = await followUp(job, entry, isTaken);
    if (fate.kind === 'fixed') fixed.push(entry);
    if (fate.kind === 'open') carried.push(fate.entry);
  }
  return { carried, fixed };
}

/** Settles the model findings of earlier rounds against the code that has changed since. */
export async function weighChanges(
  job: Job,
  model: Model | undefined,
  session: Session,
  outcome: Outcome,
  current: Sighting[],
): Promise<Outcome> {
  const [earlier, claimed] = [byId(session.entries), byId(current)];
  const round = session.round + 1;
  const entries: Entry[] = [];
  const doubtful: Sighting[] = [];
  const open: (Entry | Sighting)[] = outcome.open;
  for (const entry of open) {
    const was = earlier.get(idOf(entry));
    const isClaimed = claimed.has(idOf(entry));
    // A new answer for its unit has just judged it.
    const judged = !was || entry.finding.source === 'rule' || (isClaimed && entry.basis !== was.basis);
    const overruled = !judged && was.fixedBy && (await stillFixed(job, was.fixedBy));
    const next = { ...entry, judgedIn: judged ? round : was.judgedIn, fixedBy: overruled ? was.fixedBy : undefined };
    entries.push(next);
    if (judged || overruled || !('place' in next)) continue;
    // The challenge of a stored answer is retried with that answer, not here.
    doubtful.push(isClaimed ? { ...next, finding: { ...next.finding, unchallenged: undefined } } : next);
  }

  const seen = model ? unitsSeen(job, session) : [];
  const rulings = model && (await recheck(job, model, doubtful, seen));
  const result: Outcome = { ...outcome, open: [], fixed: [...outcome.fixed], seen };
  for (const entry of entries) {
    const { id, file, line, title } = entry.finding;
    const ruling = rulings?.get(id);
    if (!ruling) (entry.fixedBy ? result.fixed : result.open).push(entry);
    else if (ruling.kind === 'fixed')
      result.fixed.push({ ...entry, judgedIn: round, fixedBy: claimed.has(id) ? ruling.by : undefined });
    else if (ruling.kind === 'withdrawn')
      result.withdrawn.push({ id, dropped: { file, line, title, reason: job.mask(ruling.reason) } });
    else
      result.open.push({
        ...entry,
        ...(!claimed.has(id) && (await asJudged(job, entry, ruling.basis))),
        judgedIn: round,
      });
  }
  return result;
}

/** A finding that has been judged on today's code is not judged again until that changes. */
const asJudged = async ({ library }: Job, { finding, lookUps = [] }: Entry, basis?: string) => ({
  finding: { ...finding, unchallenged: undefined },
  basis,
  lookUps: await Promise.all(
    lookUps.map(async ({ query }) => ({ query, digest: (await lookUp(query, library)).digest })),
  ),
});

async function stillFixed({ library }: Job, files: NonNullable<Entry['fixedBy']>): Promise<boolean> {
  for (const { path, version } of files) if (versionOf((await library.open(path))?.content) !== version) return false;
  return true;
}
