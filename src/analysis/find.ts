import * as z from 'zod';
import { ModelError, type Question } from '../model/model.ts';
import type { Answers } from '../plan/answer.ts';
import type { Pack } from '../plan/packs.ts';
import { type LookUp, lookUp } from '../project/look-up.ts';
import type { Analyst, Briefing } from './briefing.ts';
import { AFTER_LOOK_UP, FIND, FIND_IN_A_CHANGE, MAY_LOOK_UP, METHOD, SECOND_LOOK, SYSTEM } from './prompts.ts';
import { renderLookUps } from './render.ts';
import { FindWire, SharedWire } from './schemas.ts';

const MOST_ROUNDS = 2;
const MOST_NEEDS = 5;
const LONGEST_NEED = 200;
const CHARACTERS_WORTH_A_METHOD = 3000;

const Found = z.object({
  findings: z.array(
    z.object({
      ...FindWire.shape.findings.element.shape,
      line: z.coerce.number().catch(0),
      quote: z.string().catch(''),
      suggestion: z.string().catch(''),
      fix: z.string().nullish().catch(null),
    }),
  ),
  need: z.array(z.string()).or(z.literal(false)).nullish(),
});
export type Found = z.infer<typeof Found>;

/** The place and title of each claim that has been made about a pack. */
export const claimedIn = (pack: Pack, answers: Answers): string[] =>
  pack.flatMap((unit) =>
    (answers.get(unit)?.claims ?? []).map(({ file = unit.file.path, line, title }) =>
      JSON.stringify(`${file}:${line} ${title}`),
    ),
  );

/** With `earlier`, which is what a first look claimed, it asks for a second look. */
export function findQuestion(briefing: Briefing, prefix: string, earlier?: string[]): Question<Found> {
  const { project, instructions } = briefing;
  const task = [
    ...(earlier ? [SECOND_LOOK, ...(earlier.length ? earlier : ['(nothing)'])] : []),
    FIND,
    project.subject.mode === 'change' && FIND_IN_A_CHANGE,
    project.subject.mode === 'change' && prefix.length > CHARACTERS_WORTH_A_METHOD && METHOD,
    project.subject.revision ? MAY_LOOK_UP : 'No look-up is possible.',
    instructions.language &&
      `Write title, description and suggestion in this language: ${JSON.stringify(instructions.language)}.`,
  ];
  const name = earlier ? 'second_look' : 'find';
  return {
    name,
    system: SYSTEM,
    prefix,
    user: task.filter(Boolean).join('\n'),
    wire: FindWire,
    sharedWire: SharedWire,
    answer: Found,
  };
}

/** Asks, and goes on at most twice with the code that the model needs. What any answer claims is kept, come what may. */
export async function find({ model, project, mask }: Analyst, question: Question<Found>) {
  const findings: Found['findings'] = [];
  const lookUps: LookUp[] = [];
  const followUps: NonNullable<Question<Found>['followUps']> = [];
  for (let roundsLeft = project.subject.revision ? MOST_ROUNDS : 0; ; roundsLeft--) {
    let found: Found;
    try {
      found = await model.ask({ ...question, followUps: [...followUps] });
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      return { findings, lookUps, error };
    }
    findings.push(...found.findings);
    const queries = [...new Set((found.need || []).map((query) => mask(query).trim().slice(0, LONGEST_NEED)))]
      .filter((query) => query && !/\p{Cc}/u.test(query) && !lookUps.some((earlier) => earlier.query === query))
      .slice(0, MOST_NEEDS);
    if (!roundsLeft || !queries.length) return { findings, lookUps };
    const results = await Promise.all(queries.map((query) => lookUp(query, project)));
    lookUps.push(...results);
    const closing = roundsLeft === 1 ? `${AFTER_LOOK_UP} No look-up is possible.` : AFTER_LOOK_UP;
    followUps.push({ answer: JSON.stringify(found), user: [...renderLookUps(results), closing].join('\n') });
  }
}
