import { createHash } from 'node:crypto';
import { copyOf } from '../core/shelf.ts';
import { randomBits } from './randomness.ts';

/** A placeholder without its number, as it is stored. */
export const MASK = '[REDACTED_BY_REVIEWER]';

/** Matches whatever stands for a masked value. */
export const PLACEHOLDER = /\[REDACTED_BY_REVIEWER(?:_\d+)?\]/;

const NUMBERS = 10_000;
/** Nobody can list the candidates for a value this random, so a few bits of its hash confirm no guess. */
const UNGUESSABLE_BITS = 30;

/**
 * Gives equal values equal placeholders, and different values different ones. Counting from 1 would renumber a whole
 * review when one value is added, and earlier quotes would no longer match. So a number comes from a hash: of the
 * value if it cannot be guessed, and otherwise of `lead`, the readable text before it.
 */
export function createPlaceholders(): (value: string, lead: string) => string {
  const numbers = new Map<string, number>();
  const taken = new Set<number>();
  let spare = NUMBERS;
  return (value, lead) => {
    let number = numbers.get(value);
    if (number === undefined) {
      const seed = randomBits(value) >= UNGUESSABLE_BITS ? value : lead;
      number = createHash('sha256').update(seed).digest().readUInt32BE() % NUMBERS;
      // The old and the new value of one setting have the same lead.
      if (taken.has(number)) number = taken.has(number + 1) || number + 1 === NUMBERS ? spare++ : number + 1;
      numbers.set(copyOf(value), number);
      taken.add(number);
    }
    // It says who hid the value, so that a model does not take it for the code's own mistake.
    return `[REDACTED_BY_REVIEWER_${number}]`;
  };
}
