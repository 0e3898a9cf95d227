import type { Claim } from '../core/claim.ts';
import type { Entry } from '../core/entry.ts';
import { groupBy } from '../core/group.ts';
import { overlaps } from '../core/lines.ts';
import { likeness } from '../core/words.ts';
import { unformatted } from '../lang/statements.ts';
import { sharesCode } from './anchor.ts';
import { rangeOf } from './entry.ts';
import { presumedSame, SAME_WORDING, type Sameness, wordingOf } from './sameness.ts';

const LONGEST_STATEMENT_LINES = 8;

/**
 * Keeps one entry for each cause: a rule's before a model's, and the graver before the rest. Gives the others, each
 * with the entry that tells of it. A link holds only while the claim that it points at stands.
 */
export function merge(claims: Map<Entry, Claim>, sameness: Sameness): Map<Entry, Entry> {
  const repeats = new Map<Entry, Entry>();
  const originalOf = (entry: Entry): Entry => {
    const next = repeats.get(entry);
    return next ? originalOf(next) : entry;
  };
  const rank = ({ finding }: Entry) => (finding.rule ? 0 : finding.severity === 'critical' ? 1 : 2);
  const byKey = new Map([...claims].map(([entry, { key }]) => [key, entry]));
  for (const [entry, { sameAs }] of claims) {
    const target = sameAs ? byKey.get(sameAs) : undefined;
    if (!target) continue;
    const [own, other] = [originalOf(entry), originalOf(target)];
    if (rank(own) < rank(other)) repeats.set(other, own);
    else if (own !== other) repeats.set(own, other);
  }

  const isSame = (kept: Entry, other: Entry) => {
    const [a, b] = [kept.finding, other.finding];
    if (b.rule) return a.rule === b.rule && a.line === b.line;
    // A graver claim on the way to a rule's sink may be about another sink.
    const steps = b.severity === 'critical' && a.severity !== 'critical' ? a.trace?.slice(-1) : a.trace;
    if (a.category === b.category && steps?.some(({ line }) => b.line <= line && line <= b.endLine)) return true;
    if (!atOnePlace(kept, other)) return false;
    if (likeness(wordingOf(a), wordingOf(b)) >= SAME_WORDING) return true;
    // The challenge saw both, and linked neither.
    if (!a.rule && claims.get(kept)?.ruling?.call === claims.get(other)?.ruling?.call) return false;
    return sameness.isSame(wordingOf(a), wordingOf(b), presumedSame(a, b));
  };
  const standing = [...claims.keys()].filter((entry) => !repeats.has(entry));
  for (const inFile of groupBy(standing, ({ finding }) => finding.file).values()) {
    const kept: Entry[] = [];
    for (const entry of inFile.sort((a, b) => rank(a) - rank(b))) {
      const original = kept.find((other) => isSame(other, entry));
      if (original) repeats.set(entry, original);
      else kept.push(entry);
    }
  }
  return new Map([...repeats.keys()].map((entry) => [entry, originalOf(entry)]));
}

function atOnePlace(a: Entry, b: Entry): boolean {
  if (a.anchor.removed !== b.anchor.removed) return false;
  if (overlaps(rangeOf(a), rangeOf(b)))
    return !(a.anchor.crowded && b.anchor.crowded) || sharesCode(a.anchor, b.anchor);
  // Two lines of one statement, and not two copies of one line.
  const isNear = Math.abs(rangeOf(a).start - rangeOf(b).start) <= LONGEST_STATEMENT_LINES;
  return isNear && sharesCode(a.anchor, b.anchor) && a.anchor.lines.join() !== b.anchor.lines.join();
}

/** Whether a claim only repeats an earlier finding about a line that the model saw again in the edit that removes it. */
export const isEcho = ({ gone, title }: Claim, earlier: Entry[]): boolean =>
  gone !== undefined &&
  earlier.some(
    ({ finding }) =>
      finding.title === title &&
      !finding.removedLine &&
      unformatted(finding.quote) !== '' &&
      unformatted(gone).includes(unformatted(finding.quote)),
  );
