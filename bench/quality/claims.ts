import { createHash } from 'node:crypto';
import * as z from 'zod';
import { Claim, type Exchange, type Result, tryParse } from './results.ts';

export const Judgement = z.enum(['bug', 'other-serious', 'minor', 'false']);
export type Judgement = z.infer<typeof Judgement>;

/** Names a claim without its arm, so that one which several arms or stages make is judged once. */
export function keyOf(caseId: string, { file, title }: Claim): string {
  return createHash('sha256').update([caseId, file, title].join('\n')).digest('hex').slice(0, 10);
}

const Answer = z.object({ findings: z.array(Claim) });
const claimsIn = (exchanges: Exchange[]) => exchanges.flatMap(({ answer }) => tryParse(answer, Answer)?.findings ?? []);

/** What a review claimed at each stage. From one to the next is the effect of look-ups, then of checking. */
export function stagesOf({ findings, dropped, exchanges }: Result) {
  // A report keeps only the title of what it dropped. The judge also needs the finder's description.
  const candidates = claimsIn(exchanges);
  const described = dropped.map(({ file, line, title }) => {
    const description = candidates.findLast((claim) => claim.title === title)?.description ?? '';
    return { file, line, title, description };
  });
  return {
    'first call': claimsIn(exchanges.filter(({ round }) => round === 0)),
    unchecked: [...findings, ...described],
    reported: findings,
  };
}
