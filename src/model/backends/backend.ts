// What the gate needs of a back end. Masking, budget, repair, pacing and time-outs are the gate's, not a back end's.
import * as z from 'zod';
import type { Fault } from './faults.ts';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export interface Prompt {
  name: string;
  system: string;
  messages: Message[];
  /** How many characters at the start of the first message later prompts will repeat. */
  prefixLength: number;
  /** Its schema differs from the one that the prefix was cached with. Caching the prefix anew would only cost more. */
  missesCache?: boolean;
  schema: object;
}

export interface Tokens {
  /** Cached ones included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

export interface Reply {
  text: string;
  /** Absent when no model ran. Zero where one did, and the server reports nothing. */
  tokens?: Tokens;
  costUsd?: number | null;
  /** Why there is no whole answer. */
  fault?: Fault;
  /** The characters of the request as it was sent. */
  requestLength?: number;
}

/** How a request is put to one server, which may reject parts of it. */
export interface RequestForm {
  outputLimit: number;
  /** Keys of the back end's `optionalParts`. */
  without: string[];
}

export interface Backend {
  /** Parts of a request that some server rejects, in the order to give them up, each with how a complaint names it. */
  optionalParts: Record<string, RegExp>;
  /** Its prompt cache starts with the schema, so a question with another schema misses it. */
  cachesSchema?: boolean;
  /** Rejects only with the signal's reason. */
  send(prompt: Prompt, form: RequestForm, signal: AbortSignal): Promise<Reply>;
}

/** The optional part without which the schema has to be spelled out in the prompt. */
export const NATIVE_SCHEMA = 'json_schema';

/** A token count as servers report it, if they do. */
export const Count = z.int().nonnegative().catch(0);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
