import { type Entry, idOf, type KnownIssue, type Session } from '../core/entry.ts';
import type { Balance } from './reconcile.ts';

export const MOST_OPEN_FINDINGS = 512;
const MOST_KNOWN_ISSUES = 1024;

/** The findings of a review, sorted by what its session has been told already. */
export interface News {
  fresh: Entry[];
  stillOpen: Entry[];
  fixed: Entry[];
  elsewhere: Entry[];
  /** A message for the report, if the session has lost its earlier findings. */
  lost?: string;
}

/** `session` may be newer than the balance, when a parallel call has been delivered since. */
export function newsFor({ open, fixed, elsewhere, dismissed, earlier }: Balance, session: Session): News {
  const reported = session.entries.filter(({ fixedBy }) => !fixedBy);
  const reportedIds = new Set(reported.map(idOf));
  const covered = new Set([...open, ...fixed, ...dismissed].map(idOf));
  const wasTold = (entry: Entry) => reportedIds.has(idOf(entry)) || Boolean(entry.brief);
  return {
    fresh: open.filter((entry) => !wasTold(entry)),
    stillOpen: open.filter(wasTold),
    fixed: fixed.filter(
      (entry) =>
        reportedIds.has(idOf(entry)) || (earlier.get(idOf(entry))?.brief && !earlier.get(idOf(entry))?.fixedBy),
    ),
    elsewhere: [
      ...reported.filter((entry) => !covered.has(idOf(entry))),
      ...elsewhere.filter((entry) => entry.brief && !reportedIds.has(idOf(entry))),
    ],
    lost: session.lost,
  };
}

/** The session once this news has been delivered. */
export function nextSession(
  session: Session,
  balance: Balance,
  news: News,
  round: { known: KnownIssue[]; seen: Session['seen'] },
): Session {
  const open = [...news.stillOpen, ...news.elsewhere, ...news.fresh];
  const settled = new Set([...open, ...balance.fixed].map(idOf));
  const overruled = [...balance.fixed, ...session.entries.filter((entry) => !settled.has(idOf(entry)))].filter(
    ({ fixedBy }) => fixedBy,
  );
  const entries = [...open, ...overruled].slice(0, MOST_OPEN_FINDINGS);
  const known = new Map(
    [...session.known, ...round.known].map((issue) => [
      JSON.stringify([issue.id, issue.file, issue.description_fragment]),
      issue,
    ]),
  );
  return {
    round: session.round + 1,
    entries,
    known: [...known.values()].slice(-MOST_KNOWN_ISSUES),
    seen: entries.some(({ finding }) => finding.source === 'model')
      ? [...new Map([...session.seen, ...round.seen])]
      : [],
  };
}
