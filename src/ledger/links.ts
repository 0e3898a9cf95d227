// A claim with the same cause as a finding is linked to it, and not reported. It is stored with that finding, so that it
// stands again when the finding's code is gone, without a model having to make it again.
import { short } from '../core/digest.ts';
import { type Entry, idOf } from '../core/entry.ts';
import { sharesCode } from './anchor.ts';
import type { Evidence } from './evidence.ts';
import { firstId } from './identity.ts';
import { placesOf } from './whereabouts.ts';

const MOST_LINKED = 16;

const isOnSameCode = (a: Entry, b: Entry) => a.finding.file === b.finding.file && sharesCode(a.anchor, b.anchor);

/** An entry with the model's claims on other code that are linked to it. The first that tells of some code is kept. */
export function withLinked(entry: Entry, repeats: Entry[]): Entry {
  const linked: Entry[] = [];
  for (const repeat of repeats) {
    const isToldOf = [entry, ...linked].some((other) => isOnSameCode(other, repeat));
    if (!repeat.finding.rule && !isToldOf && linked.length < MOST_LINKED) linked.push(repeat);
  }
  return { ...entry, linked: linked.length ? linked : undefined };
}

/** Where a finding's code is gone, its linked claims become entries, unless this review links them again. */
export async function releaseLinked(entries: Entry[], repeats: Entry[], evidence: Evidence): Promise<Entry[]> {
  const all: Entry[] = [];
  const taken = new Set(entries.map(idOf));
  for (const entry of entries) {
    if (!entry.linked || entry.fixedBy || (await placesOf(entry, evidence)).length) {
      all.push(entry);
      continue;
    }
    all.push({ ...entry, linked: undefined });
    for (const claim of entry.linked) {
      if ([...entries, ...repeats].some((other) => isOnSameCode(other, claim))) continue;
      let id = firstId(claim.anchor);
      while (taken.has(id)) id = short([id, claim.finding.file]).slice(0, 8);
      taken.add(id);
      all.push({ ...claim, finding: { ...claim.finding, id } });
    }
  }
  return all;
}
