import { createHash } from 'node:crypto';
import type { Script } from './endpoint.ts';

const ONE_SUSPECT_IN = 12;
const SHORTEST_SUSPECT = 25;
const WORDINGS = ['gives a wrong result', 'mishandles empty input', 'breaks an edge case', 'can be incorrect'];

const chance = (...parts: (string | number)[]) => createHash('sha256').update(parts.join('\0')).digest().readUInt32BE();

type Place = ReturnType<typeof addedLines>[number];

/** Reports what `suspect` makes of the added lines, and confirms every finding that it is asked about. */
export const confirmingModel =
  (suspect: (added: Place[]) => (Place & { title: string })[]): Script =>
  ({ messages: [, user = ''], schema }) => {
    if (schema.includes('"verdicts"')) {
      const verdicts = (user.match(/^Candidate \d+:/gm) ?? []).map((_, index) => ({
        candidate: index + 1,
        reason: 'Nothing prevents it.',
        verdict: 'confirmed',
      }));
      return JSON.stringify({ verdicts });
    }
    const findings = suspect(addedLines(user)).map((claim) => ({
      severity: 'high',
      category: 'wrong_result',
      description: 'The caller goes on with a wrong result.',
      suggestion: 'Check the value first.',
      ...claim,
    }));
    return JSON.stringify({ findings });
  };

/**
 * A stand-in for the habits that keep review loops going. It suspects one added line in twelve, reports a different
 * half of those that it is shown in each round, and in other words.
 */
export const fickleModel = (round: number): Script =>
  confirmingModel((added) =>
    added
      .filter(({ quote }) => quote.length >= SHORTEST_SUSPECT && chance(quote) % ONE_SUSPECT_IN === 0)
      .filter(({ quote }) => chance(quote, round) % 2 === 0)
      .map((place) => {
        const wording = WORDINGS[(chance(place.quote) + round) % WORDINGS.length];
        return {
          ...place,
          title: `${place.quote.slice(0, SHORTEST_SUSPECT)} ${wording}`,
          description: `When a caller passes a value that this line does not expect, it ${wording}, and the caller goes on with that result without any error.`,
        };
      }),
  );

/** Reads both coldread's requests and a numbered diff. */
function addedLines(request: string) {
  let file = '';
  return request.split('\n').flatMap((row) => {
    file = /^(?:<file path="|\+\+\+ b\/)([^"\t]+)/.exec(row)?.[1] ?? file;
    const [, line, text] = /^\+(\d+) (.*)/.exec(row) ?? /^(\d+)\t\+(.*)/.exec(row) ?? [];
    return text ? { file, line: Number(line), quote: text.trim() } : [];
  });
}
