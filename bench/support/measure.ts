import { join } from 'node:path';
import * as z from 'zod';
import { load, save } from '../quality/results.ts';
import { Call, inputTokens, withEndpoint } from './endpoint.ts';
import { inEmptyFolder, timed } from './programs.ts';
import type { Change, Reviewer } from './reviewer.ts';

const Measure = z.object({
  tokens: z.number(),
  wallMs: z.number(),
  cpuMs: z.number(),
  problems: z.array(z.string()),
  calls: z.array(Call),
});
export type Measure = z.infer<typeof Measure>;

/** One review, with whatever state `home` holds. */
export async function measure(reviewer: Reviewer, change: Change, home: string, script = reviewer.silence) {
  const { result, calls } = await withEndpoint(script, async (url) => timed(await reviewer.launch(change, url, home)));
  const tokens = calls.reduce((sum, call) => sum + inputTokens(call), 0);
  return { ...result, tokens, calls, problems: reviewer.problems(result) };
}

/** A review with no earlier state. It is kept in `out` with its requests, and `reuse` takes it from there. */
export async function firstReview(reviewer: Reviewer, change: Change, out: string, reuse: boolean): Promise<Measure> {
  const path = join(out, reviewer.name, `${change.head.slice(0, 12)}-${change.base.slice(0, 12)}.json`);
  const kept = reuse ? load(path, Measure) : undefined;
  if (kept) return kept;
  const measured = Measure.parse(await inEmptyFolder((home) => measure(reviewer, change, home)));
  save(path, measured);
  return measured;
}
