// Questions about wording alone. Their answers are stored, so that an unchanged review asks none again.
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import type { KnownIssue } from '../core/entry.ts';
import type { Finding } from '../core/report.ts';
import type { Question } from '../model/model.ts';
import type { Analyst } from './briefing.ts';
import { COMPARE, MATCH } from './prompts.ts';

const MOST_ASKED = 50;

const Match = z.strictObject({ finding: z.number(), known: z.number() });
const Pair = z.strictObject({ pair: z.number(), same: z.boolean() });

async function askOnce<Answer>({ model, cache, asked, ignoresStored }: Analyst, question: Question<Answer>) {
  const key = digest(asked, question.name, question.user);
  const stored = ignoresStored ? undefined : await cache.get(key, question.answer);
  const answer = stored ?? (await model.ask(question));
  if (!stored) await cache.set({ [key]: answer });
  return answer;
}

/** The findings that are one of the known issues, in any wording or language. */
export async function matchKnown(analyst: Analyst, allFindings: Finding[], allIssues: KnownIssue[]) {
  const [findings, issues] = [allFindings.slice(0, MOST_ASKED), allIssues.slice(0, MOST_ASKED)];
  const user = [
    ...issues.map(
      ({ file, description_fragment }, index) => `Known ${index + 1}: ${JSON.stringify([file, description_fragment])}`,
    ),
    ...findings.map(
      ({ file, title, description }, index) => `Finding ${index + 1}: ${JSON.stringify([file, title, description])}`,
    ),
  ].join('\n');
  const { matches } = await askOnce(analyst, {
    name: 'match',
    system: MATCH,
    user,
    wire: z.strictObject({ matches: z.array(Match) }),
    answer: z.object({ matches: z.array(z.object(Match.shape)).nullish() }),
  });
  return (matches ?? []).flatMap((match) => {
    const [finding, issue] = [findings[match.finding - 1], issues[match.known - 1]];
    return finding && issue ? { finding, issue } : [];
  });
}

/** Whether each pair of texts tells of one problem. A pair that the model passed over has no answer. */
export async function compare(analyst: Analyst, pairs: [string, string][]): Promise<(boolean | undefined)[]> {
  const answer = await askOnce(analyst, {
    name: 'compare',
    system: COMPARE,
    user: pairs
      .slice(0, MOST_ASKED)
      .map((pair, index) => `Pair ${index + 1}: ${JSON.stringify(pair)}`)
      .join('\n'),
    wire: z.strictObject({ pairs: z.array(Pair) }),
    answer: z.object({ pairs: z.array(z.object(Pair.shape)).nullish() }),
  });
  return pairs.map((_, index) => answer.pairs?.find(({ pair }) => pair === index + 1 && index < MOST_ASKED)?.same);
}
