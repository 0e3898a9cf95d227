import type { Tokens } from './provider.ts';

/** No model's context is this small, so a lower count is made up. */
const SMALLEST_CONTEXT = 256;

/** Proxies that do not count report nothing, zeros or round constants. */
export const isPlaceholder = ({ inputTokens, outputTokens }: Tokens): boolean =>
  inputTokens < SMALLEST_CONTEXT || (inputTokens % 100 === 0 && outputTokens % 10 === 0);

/**
 * Whether the server read less than it was sent, which Ollama does without a word.
 * The system prompt is left out of the comparison, because some servers do not count what they have cached.
 */
export function wasTruncated(reported: Tokens, user: { tokens: number; characters: number }): boolean {
  if (isPlaceholder(reported)) return false;
  const read = reported.inputTokens;
  const fillsWindow = read > 1000 && Math.abs(read - 2 ** Math.round(Math.log2(read))) <= 2;
  // Tokenizers differ, and some servers only divide characters by four, so take the lower figure and leave a margin.
  const fewest = Math.min(user.tokens, user.characters / 4);
  return fillsWindow ? read < user.tokens : read < fewest * 0.7;
}
