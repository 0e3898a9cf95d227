import * as z from 'zod';
import { LookUps } from '../core/claim.ts';
import { versionOf } from '../ledger/entry.ts';
import type { Project } from '../project/project.ts';
import { type Answers, isClean, lookUpsHold } from './answer.ts';
import { markOf, type Unit } from './unit.ts';

/** Says that a model has read all of a file's units and claimed nothing, so that the file need not even be parsed. */
export const Receipt = z.object({
  /** Of the file and of what triage left of it. */
  version: z.string(),
  looks: z.number(),
  /** The path and version of each other file that gave context. */
  reliesOn: z.array(z.tuple([z.string(), z.string()])),
  lookUps: LookUps,
  marks: z.array(z.string()),
  /** The masker has to see it, in case other files repeat them. */
  hasSecrets: z.boolean(),
  company: z.string(),
});
export type Receipt = z.infer<typeof Receipt>;

/** What a receipt says of these units, if each is answered and none has a claim or a share in one. */
export function receiptFor(
  units: Unit[],
  answers: Answers,
): Pick<Receipt, 'looks' | 'reliesOn' | 'lookUps' | 'marks'> | undefined {
  const own = units.flatMap((unit) => answers.get(unit) ?? []);
  if (!units.length || own.length < units.length || !own.every(isClean)) return undefined;
  const documents = new Set(units.flatMap(({ context }) => context.map(({ document }) => document)));
  return {
    looks: own.reduce((fewest, { looks }) => Math.min(fewest, looks), Infinity),
    reliesOn: [...documents].map(({ path, content }) => [path, versionOf(content)]),
    lookUps: [...new Map(own.flatMap(({ lookUps }) => lookUps).map((found) => [found.query, found])).values()],
    marks: units.map(markOf),
  };
}

export async function receiptHolds({ reliesOn, lookUps }: Receipt, project: Project): Promise<boolean> {
  const documents = await Promise.all(reliesOn.map(([path]) => project.open(path)));
  const isUnchanged = reliesOn.every(([, version], index) => versionOf(documents[index]?.content) === version);
  return isUnchanged && lookUpsHold(lookUps, project);
}
