import { posix } from 'node:path';
import type { Claim } from '../core/claim.ts';
import { short } from '../core/digest.ts';
import { wordsOf } from '../core/words.ts';
import { quoteAt } from '../ledger/entry.ts';
import { type Answers, CLAIM_MARGIN, groundsOf } from '../plan/answer.ts';
import { nameOf, type Unit } from '../plan/unit.ts';
import { lookUp } from '../project/look-up.ts';
import { tokensOf } from '../project/rows.ts';
import { useSnippet } from '../project/snippets.ts';
import type { Analyst } from './briefing.ts';
import { placeOf } from './place.ts';
import { CHALLENGE } from './prompts.ts';
import { renderPack, renderLookUps, renderSnippets } from './render.ts';
import { askVerdicts, cites, inBatches, rulingOf } from './verdicts.ts';

const MOST_UNCITED_GROUNDS = 40;
/** Claims about less of a pack than this are sent with that part alone, which costs about as much as a cached whole. */
const SMALL_SHARE = 0.15;

/** Has a fresh call sort the claims that have no ruling yet, and gives each its ruling. It adds and removes none. */
export async function challenge(analyst: Analyst, answers: Answers, prefix: string): Promise<void> {
  const { model, project, mask } = analyst;
  const due = [...answers].flatMap(([unit, { claims, lookUps }]) =>
    claims.flatMap((claim) => (claim.ruling ? [] : { unit, claim, lookUps })),
  );
  for (const batch of inBatches(due)) {
    const places = await Promise.all(batch.map(({ unit, claim }) => placeOf(claim, unit.file, project)));
    const outside = places.flatMap(({ document, line }, index) =>
      document && Array.isArray(batch[index]?.claim.tie) ? useSnippet(document, line, CLAIM_MARGIN) : [],
    );
    const queries = new Set(batch.flatMap(({ lookUps }) => lookUps.map(({ query }) => query)));
    const part = concerned(batch, [...answers.keys()]);
    const material = [
      ...(part ? [await renderPack(analyst, part)] : []),
      ...renderSnippets(await Promise.all(outside)),
      ...renderLookUps(await Promise.all([...queries].map((query) => lookUp(query, project)))),
      CHALLENGE,
    ];
    const candidates = batch.flatMap(({ claim }, index) => {
      const place = places[index];
      return place ? { ...claim, ...quoteAt(place, claim.quote), ...(claim.gone && { quote: `- ${claim.gone}` }) } : [];
    });
    const verdicts = await askVerdicts(model, material, candidates, part ? undefined : prefix);

    const call = short(batch.map(({ claim }) => claim.key));
    for (const [index, { unit, claim }] of batch.entries()) {
      const verdict = verdicts[index];
      claim.ruling = { ...rulingOf(verdict, claim.severity, mask(verdict?.reason ?? '')), call };
      if (claim.ruling.sort === 'false')
        claim.ruling.grounds = await groundsOf(
          reliedOn(claim.ruling.reason, unit, part ?? [...answers.keys()]),
          project,
        );
      const original: Claim | undefined = batch[(verdict?.sameAs ?? 0) - 1]?.claim;
      if (original && original !== claim) claim.sameAs = original.key;
    }
  }
}

/** The units that the claims are in or speak of, if they are a small share of the pack. */
function concerned(claims: { unit: Unit; claim: Claim }[], pack: Unit[]): Unit[] | undefined {
  const said = claims.map(({ claim }) => `${claim.title} ${claim.description}`).join(' ');
  const owners = new Set(claims.map(({ unit }) => unit));
  const words = wordsOf(said);
  const part = pack.filter(
    (unit) => owners.has(unit) || words.has(nameOf(unit)) || said.includes(posix.basename(unit.file.path)),
  );
  const sizeOf = (units: Unit[]) => tokensOf(units.flatMap(({ rows }) => rows));
  return sizeOf(part) < SMALL_SHARE * sizeOf(pack) ? part : undefined;
}

/** What a refutation rests on, beside the claim's own unit. If its reason points nowhere, it could be any other. */
function reliedOn(reason: string, own: Unit, pack: Unit[]): Unit[] {
  const cited = pack.filter((unit) => cites(reason, unit, own.file.path));
  const nearestFirst = pack.toSorted((a, b) => Number(b.file === own.file) - Number(a.file === own.file));
  return (cited.length ? cited : nearestFirst.slice(0, MOST_UNCITED_GROUNDS)).filter((unit) => unit !== own);
}
