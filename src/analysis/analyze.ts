import { short } from '../core/digest.ts';
import { countTokens } from '../core/tokens.ts';
import { wordsOf } from '../core/words.ts';
import { type Model, ModelError, type Question } from '../model/model.ts';
import type { Answer, Answers } from '../plan/answer.ts';
import type { Pack } from '../plan/packs.ts';
import type { Unit } from '../plan/unit.ts';
import type { LookUp } from '../project/look-up.ts';
import { textOf } from '../project/rows.ts';
import type { Analyst } from './briefing.ts';
import { challenge } from './challenge.ts';
import { claimedIn, find, findQuestion, type Found } from './find.ts';
import { placer } from './place.ts';
import { renderPack } from './render.ts';

/** If this many units fail however they are split, the fault is not in their size, and more calls would be wasted. */
const HOPELESS_UNITS = 4;

export interface Assignment {
  pack: Pack;
  /** The units of the review's other calls. */
  rest: Unit[];
  /** What is known of these units so far. */
  answers: Answers;
  looks: number;
  /** Called after each step, so that an interrupted run keeps what it paid for. */
  keep: (answers: Answers) => Promise<void>;
}

export interface Analysis {
  answers: Answers;
  /** Why a unit's looks, or only its challenge, could not be finished. */
  failures: Map<Unit, ModelError>;
}

/** Finds, places and challenges the claims of one pack. A pack that does not fit, or is refused, is halved. */
export async function analyze(analyst: Analyst, assignment: Assignment): Promise<Analysis> {
  const { pack, rest } = assignment;
  const answers: Answers = new Map(
    pack.map((unit) => [
      unit,
      structuredClone(assignment.answers.get(unit)) ?? { claims: [], unplaced: [], lookUps: [], bonds: [], looks: 0 },
    ]),
  );
  const error = await finish(analyst, { ...assignment, answers });
  if (!error) return { answers, failures: new Map() };
  const failed = (units: Unit[]) => units.map((unit) => [unit, error] as const);
  if (!isSplittable(error) || pack.length === 1) return { answers, failures: new Map(failed(pack)) };

  const [first, second] = [pack.slice(0, pack.length >> 1), pack.slice(pack.length >> 1)];
  const one = await analyze(analyst, { ...assignment, answers, pack: first, rest: [...second, ...rest] });
  const other =
    first.length >= HOPELESS_UNITS && one.failures.size === first.length
      ? { answers: [], failures: failed(second) }
      : await analyze(analyst, { ...assignment, answers, pack: second, rest: [...first, ...rest] });
  return {
    answers: new Map([...answers, ...one.answers, ...other.answers]),
    failures: new Map([...one.failures, ...other.failures]),
  };
}

const isSplittable = ({ failure }: ModelError) => failure === 'too_large' || failure === 'refused';

/** Once the server has shown what it takes, a larger pack is halved without a call. */
function isTooLarge(model: Model, { system, prefix, user }: Question<Found>): boolean {
  const largest = model.largestPrompt();
  return largest !== undefined && countTokens(system + prefix + user) > largest;
}

/** Takes the steps that are still due, and gives the error that stopped one. */
async function finish(
  analyst: Analyst,
  { pack, rest, answers, looks, keep }: Assignment,
): Promise<ModelError | undefined> {
  const all = [...answers.values()];
  const prefix = await renderPack(analyst, pack, rest);
  if (pack.length > 1 && isTooLarge(analyst.model, findQuestion(analyst, prefix)))
    return new ModelError('too_large', 'The prompt is larger than the model server takes.');
  let failure: ModelError | undefined;
  for (let look = Math.min(...all.map((answer) => answer.looks)); look < looks && !failure; look++) {
    const earlier = look ? claimedIn(pack, answers) : undefined;
    const { findings, lookUps, error } = await find(analyst, findQuestion(analyst, prefix, earlier));
    await record(analyst, answers, findings, lookUps);
    failure = error;
    if (!error) for (const answer of all) answer.looks = Math.max(answer.looks, look + 1);
    if (!error || findings.length) await keep(answers);
  }
  if ((failure && isSplittable(failure)) || all.every(({ claims }) => claims.every(({ ruling }) => ruling)))
    return failure;
  try {
    await challenge(analyst, answers, prefix);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    failure ??= error;
  }
  await keep(new Map([...answers].filter(([, { claims }]) => claims.length)));
  return failure;
}

/** Enters what one look claimed, and what it looked up, in the answers of the units that it concerns. */
async function record(
  analyst: Analyst,
  answers: Answers,
  findings: Found['findings'],
  lookUps: LookUp[],
): Promise<void> {
  const pack = [...answers.keys()];
  const answersOf = (units: Unit[]): Answer[] => units.flatMap((unit) => answers.get(unit) ?? []);
  const place = placer(
    analyst,
    pack,
    lookUps.flatMap(({ snippets }) => snippets),
  );
  for (const said of findings) {
    const { claim, causes = pack.slice(0, 1) } = (await place(said)) ?? {};
    const [owner] = answersOf(causes);
    if (!claim) {
      const [file = '', title = ''] = [said.file, said.title].map(analyst.mask);
      const line = Math.max(0, Math.min(Math.trunc(said.line), Number.MAX_SAFE_INTEGER));
      if (!owner?.unplaced.some((other) => other.file === file && other.title === title))
        owner?.unplaced.push({
          file,
          line,
          title,
          reason: 'its file and its quote match nothing that the model was shown',
        });
    } else if (owner && !owner.claims.some(({ key }) => key === claim.key)) {
      owner.claims.push(claim);
      const bond = { id: short([claim.key, causes.map(({ digest }) => digest)]), size: causes.length };
      for (const answer of causes.length > 1 ? answersOf(causes) : []) answer.bonds.push(bond);
    }
  }
  for (const { query, digest } of lookUps) {
    const relying = new Set(relyingOn(query, pack));
    for (const [unit, answer] of answers) {
      const relies = answer.claims.length > 0 || relying.has(unit);
      if (relies && !answer.lookUps.some((other) => other.query === query)) answer.lookUps.push({ query, digest });
    }
  }
}

/** The units that mention the symbol that was looked up. A file or a search may have served any of them. */
function relyingOn(query: string, pack: Pack): Unit[] {
  const name = [...wordsOf(query)].at(-1) ?? '';
  const mentioning = /[/ ]|\.\w{1,4}$/.test(query) ? [] : pack.filter(({ rows }) => wordsOf(textOf(rows)).has(name));
  return mentioning.length ? mentioning : pack;
}
