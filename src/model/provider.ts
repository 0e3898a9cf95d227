import type { ModelSettings } from '../config/settings.ts';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export interface Prompt {
  name: string;
  system: string;
  messages: Message[];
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
  /** Zero where the server reports nothing. */
  tokens: Tokens;
  /** Why the answer is not whole, in the server's words. */
  stopped?: { kind: 'cut' | 'refused' | 'broken'; detail: string };
}

/** What one server accepts. Each field names a part of the request that some server rejects. */
export interface Dialect {
  limit: { name: string; tokens: number } | null;
  format: 'json_schema' | 'json_object' | null;
  system: 'cached' | 'plain' | 'in_user';
}

/** One wire format. */
export interface Provider {
  /** The values to try for each field, best first. */
  dialects(model: ModelSettings): { [Field in keyof Dialect]: [Dialect[Field], ...Dialect[Field][]] };
  /** The endpoint's path, from the base URL's. */
  path(base: string): string;
  headers: Record<string, string>;
  body(model: string, prompt: Prompt, dialect: Dialect): object;
  /** Absent when the body is not this format's reply. */
  read(body: unknown): Reply | undefined;
}

/** Thinking is paid from it too. */
export const OUTPUT_LIMIT = 16_000;
