import * as z from 'zod';
import { Claim, type Grounds, LookUps } from '../core/claim.ts';
import { short } from '../core/digest.ts';
import { groupBy } from '../core/group.ts';
import { Dropped } from '../core/report.ts';
import { flatten } from '../lang/outline.ts';
import type { Document } from '../project/document.ts';
import { lookUp } from '../project/look-up.ts';
import type { Project } from '../project/project.ts';
import { useSnippet } from '../project/snippets.ts';
import type { Unit } from './unit.ts';

/** Lines on each side of a claim that a model is shown, where no unit holds it. */
export const CLAIM_MARGIN = 12;

/** What a model has said about one unit. */
export const Answer = z.object({
  claims: z.array(Claim),
  /** Claims whose file and quote match nothing. */
  unplaced: z.array(Dropped),
  lookUps: LookUps,
  /** A claim on untouched code may have any of several units as its cause. Their answers hold only together. */
  bonds: z.array(z.object({ id: z.string(), size: z.number() })),
  /** How many looks were finished. An answer with none holds the claims of a look that broke off. */
  looks: z.number(),
  /** Of its unit, as stored. */
  ownDigest: z.string().optional(),
});
export type Answer = z.infer<typeof Answer>;

export type Answers = Map<Unit, Answer>;

/** It holds no claim, and no share in one. */
export const isClean = ({ claims, unplaced, bonds }: Answer): boolean =>
  !(claims.length + unplaced.length + bonds.length);

/** A stored answer with today's line numbers, or nothing if code that it relied on has changed. */
export async function revive(answer: Answer, unit: Unit, project: Project): Promise<Answer | undefined> {
  if (!(await lookUpsHold(answer.lookUps, project))) return undefined;
  const claims: Claim[] = [];
  for (const stored of answer.claims) {
    const claim = await retie(stored, unit, project);
    if (!claim) return undefined;
    claims.push((await groundsHold(claim.ruling?.grounds, project)) ? claim : { ...claim, ruling: undefined });
  }
  return { ...answer, claims };
}

export function dropBrokenBonds(answers: Answers): void {
  const bonds = groupBy(
    [...answers.values()].flatMap((answer) => answer.bonds),
    ({ id }) => id,
  );
  const broken = [...answers].filter(([, answer]) =>
    answer.bonds.some(({ id, size }) => (bonds.get(id)?.length ?? 0) < size),
  );
  for (const [unit] of broken) answers.delete(unit);
  if (broken.length) dropBrokenBonds(answers);
}

/** The lines of a claim that is tied to these rows of its unit. */
export function linesAt({ rows }: Unit, first: number, last: number): Pick<Claim, 'line' | 'endLine' | 'tie'> {
  const lineOf = (index: number) => rows[index]?.oldLine ?? rows[index]?.line ?? 1;
  return { line: lineOf(first), endLine: lineOf(last), tie: { first, last } };
}

/** The tie of a claim on a line that no unit holds. */
export const tieAt = async (document: Document, line: number): Promise<[string, string]> => [
  short(document.unmaskedLines[line - 1]),
  (await useSnippet(document, line, CLAIM_MARGIN)).digest,
];

async function retie(claim: Claim, unit: Unit, project: Project): Promise<Claim | undefined> {
  const { tie, line, endLine = line } = claim;
  if (!tie) return claim;
  if ('first' in tie) return { ...claim, ...linesAt(unit, tie.first, tie.last) };
  const document = await project.open(claim.file ?? unit.file.path);
  const copies = document?.unmaskedLines.flatMap((text, index) => (short(text) === tie[0] ? index + 1 : [])) ?? [];
  for (const now of copies.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))) {
    if (document && (await tieAt(document, now))[1] === tie[1])
      return { ...claim, line: now, endLine: endLine + now - line };
  }
  return undefined;
}

export async function lookUpsHold(lookUps: LookUps, project: Project): Promise<boolean> {
  for (const { query, digest } of lookUps) if ((await lookUp(query, project)).digest !== digest) return false;
  return true;
}

export const groundsOf = (units: Unit[], project: Project): Promise<Grounds> =>
  Promise.all(
    units.map(async ({ file: { path }, symbol: name }) => {
      const symbol = short(name);
      return { path, symbol, version: await versionAt(path, symbol, project) };
    }),
  );

export async function groundsHold(grounds: Grounds | undefined, project: Project): Promise<boolean> {
  for (const { path, symbol, version } of grounds ?? [])
    if ((await versionAt(path, symbol, project)) !== version) return false;
  return true;
}

/** A digest of one definition with its decorators, or of its file where there is no such definition. */
async function versionAt(path: string, symbol: string, project: Project): Promise<string> {
  const document = await project.open(path);
  const own = flatten((await document?.outline()) ?? []).filter((definition) => short(definition.symbol) === symbol);
  const lines = document?.unmaskedLines ?? [];
  return short(own.length ? own.map(({ start, end }) => lines.slice(start - 1, end)) : lines);
}
