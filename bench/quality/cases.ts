import * as z from 'zod';
import cases from './cases.json' with { type: 'json' };

const Change = z.object({
  id: z.string(),
  repository: z.string(),
  base: z.string(),
  head: z.string(),
  language: z.string(),
  /** Set for the third of each kind with the lowest SHA-256 of the id. Never tune on these. */
  heldOut: z.boolean(),
});

const Case = z.discriminatedUnion('kind', [
  Change.extend({ kind: z.literal('clean') }),
  Change.extend({
    /** Seeing a `cross-file` bug takes a definition or caller in another file, outside the diff. */
    kind: z.enum(['logic', 'security', 'cross-file']),
    file: z.string(),
    /** First and last, at `head`. */
    lines: z.tuple([z.number(), z.number()]),
    bug: z.string(),
    fixedBy: z.string(),
  }),
]);
export type Case = z.infer<typeof Case>;

export const CaseSet = z.enum(['dev', 'held-out', 'all']);

/** Real commits, model-labelled by reading each with the commit that fixed it. */
export function casesOf(set: z.infer<typeof CaseSet>): Case[] {
  const all = z.array(Case).parse(cases);
  return all.filter(({ heldOut }) => set === 'all' || heldOut === (set === 'held-out'));
}
