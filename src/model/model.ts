import type * as z from 'zod';
import type { Usage } from '../core/report.ts';
import type { ModelFailure } from './backends/faults.ts';

export interface Question<Answer> {
  /** Names the response schema and the traced run. */
  name: string;
  /** Byte-identical from call to call, so that providers can cache it. */
  system: string;
  /** Opens the first message. Questions about one pack repeat it exactly, so that providers can cache it. */
  prefix?: string;
  user: string;
  /** The conversation since: each earlier answer, and what was said to it. */
  followUps?: { answer: string; user: string }[];
  /** It finishes work that an earlier answer began, so it goes before new work. `followUps` imply it. */
  continues?: boolean;
  /** Sent as a strict JSON schema: every field required, nothing else allowed. */
  wire: z.ZodType;
  /** One schema for all the questions that share the prefix. It is sent where the prompt cache needs that. */
  sharedWire?: z.ZodType;
  /** Validates the reply. It may forgive more than `wire` asks for. */
  answer: z.ZodType<Answer>;
}

/** One review's access to the model: it masks what it sends, and keeps the review's budget and usage. */
export interface Model {
  /** Rejects with a `ModelError`, or with the signal's reason when the review is cancelled. */
  ask<Answer>(question: Question<Answer>): Promise<Answer>;
  /** Set once the budget has run out or the server is given up on. */
  refusal(): ModelError | undefined;
  /** The tokens that a new prompt should stay within, once a setting or the server has shown a bound. */
  largestPrompt(): number | undefined;
  usage(): Usage;
}

export class ModelError extends Error {
  override name = 'ModelError';

  constructor(
    readonly failure: ModelFailure,
    message: string,
  ) {
    super(message);
  }
}
