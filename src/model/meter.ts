import type { Usage } from '../report.ts';
import { ModelError } from './model.ts';
import type { Tokens } from './provider.ts';

/** Held back for each answer until its real length is known. */
const TYPICAL_ANSWER = 500;

/** One review's usage and token budget. */
export class Meter {
  readonly usage: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: null };
  #committed = 0;

  constructor(private readonly budget: number) {}

  /** Counts a call before it is made, so that parallel calls cannot share what is left. Returns how to settle it. */
  reserve(inputTokens: number): (spent: number) => void {
    if (this.#committed + inputTokens > this.budget) {
      throw new ModelError(
        'budget',
        `The token budget of ${this.budget} is spent. Review again to go on from here, or raise --max-tokens or COLDREAD_MAX_TOKENS.`,
      );
    }
    const reserved = inputTokens + TYPICAL_ANSWER;
    this.#committed += reserved;
    this.usage.calls += 1;
    return (spent) => void (this.#committed += spent - reserved);
  }

  record({ inputTokens, outputTokens }: Tokens, costUsd: number | null): void {
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    if (costUsd !== null) this.usage.costUsd = (this.usage.costUsd ?? 0) + costUsd;
  }
}
