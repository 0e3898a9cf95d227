import type { ModelSettings } from '../config/settings.ts';
import { pace } from '../core/pace.ts';
import type { DryRun } from '../core/report.ts';
import { countTokens } from '../core/tokens.ts';
import { wireSchema } from '../model/answer.ts';
import { priceOf } from '../model/prices.ts';
import type { Answers } from '../plan/answer.ts';
import { type Pack, restOf } from '../plan/packs.ts';
import type { Briefing } from './briefing.ts';
import { claimedIn, findQuestion } from './find.ts';
import { renderPack } from './render.ts';

/** The first request of each look that is due. A second look also lists what the first finds, which is not known yet. */
export async function dryRun(
  briefing: Briefing,
  packs: Pack[],
  answers: Answers,
  looks: number,
  model?: ModelSettings,
): Promise<DryRun> {
  const requests: DryRun['requests'] = [];
  for (const pack of packs) {
    const taken = Math.min(...pack.map((unit) => answers.get(unit)?.looks ?? 0));
    if (taken >= looks) continue;
    await pace();
    const prefix = await renderPack(briefing, pack, restOf(pack, packs));
    const masked = briefing.mask(prefix);
    for (let look = taken; look < looks; look++) {
      const { system, user: task, wire } = findQuestion(briefing, prefix, look ? claimedIn(pack, answers) : undefined);
      const user = masked + briefing.mask(task);
      requests.push({ system, user, tokens: countTokens(system + user + JSON.stringify(wireSchema(wire))) });
    }
  }
  const inputTokens = requests.reduce((sum, { tokens }) => sum + tokens, 0);
  return { requests, inputTokens, costUsd: model ? await priceOf(model, { inputTokens, outputTokens: 0 }) : null };
}
