// Some servers, such as Ollama, drop what does not fit their window and say nothing. Two things give that away: the
// token count that they report, and check words spread over the prompt, which the model is asked to repeat.
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import { countTokens } from '../core/tokens.ts';
import { jsonIn, wireSchema } from './answer.ts';
import type { Prompt, Reply, Tokens } from './backends/backend.ts';

/** No server's default window cuts a smaller prompt, so it goes without check words. */
export const SAFE_TOKENS = 1500;
/** Tokenizers differ, but none needs less than this share of our lower estimate. */
const SURELY_CUT = 0.7;
const PERHAPS_CUT = 0.85;
const PADDING_WORDS = 120;

const Echo = z.strictObject({ checkWords: z.array(z.string()) });
const EchoOnly = z.looseObject(Echo.shape);
const ObjectSchema = z.looseObject({ properties: z.looseObject({}), required: z.array(z.string()) });
export const CHECK_WORD = /\bcw-[\da-f]{4}\b/g;

/** The words follow from the system prompt alone, so that a repeated prefix stays the same. */
const checkWordsOf = (system: string): string[] =>
  [0, 1, 2, 3].map((place) => `cw-${digest(system, place).slice(0, 4)}`);

/** The prompt with a word at the start of its instructions, one before the code, one at its centre and one at its end. */
export function withCheckWords(prompt: Prompt): { prompt: Prompt; words: string[] } {
  const { data: schema } = ObjectSchema.safeParse(prompt.schema);
  if (!schema) return { prompt, words: [] };
  const words = checkWordsOf(prompt.system);
  const task = 'List in "checkWords" every check word that you can see, from the first line on.';
  const [opening = '', middle = ''] = [words[1], words[2]].map((word) => `Check word: ${word}\n`);
  const first = prompt.messages[0]?.content ?? '';
  // The start of the line nearest the centre, which is what OpenRouter and LM Studio drop. Where there is a prefix
  // it alone decides, so that it stays the same in every question.
  const centre = first.lastIndexOf('\n', ((prompt.prefixLength || first.length) - prompt.system.length) / 2) + 1;
  const marked = opening + first.slice(0, centre) + middle + first.slice(centre);
  const messages = prompt.messages.map(({ role, content }, index, { length }) => ({
    role,
    content: `${index ? content : marked}${index === length - 1 ? `\nCheck word: ${words[3]}. ${task}` : ''}`,
  }));
  const addedToPrefix = opening.length + (centre <= prompt.prefixLength ? middle.length : 0);
  const { properties } = ObjectSchema.parse(wireSchema(Echo));
  return {
    words,
    prompt: {
      ...prompt,
      system: `Check word: ${words[0]}. ${task}\n${prompt.system}`,
      messages,
      prefixLength: prompt.prefixLength && prompt.prefixLength + addedToPrefix,
      schema: {
        ...prompt.schema,
        properties: { ...schema.properties, ...properties },
        required: [...schema.required, 'checkWords'],
      },
    },
  };
}

/** The answer as it would be had no check words been asked for. */
export function withoutEcho(text: string): string {
  const { data } = EchoOnly.safeParse(jsonIn(text));
  return data ? JSON.stringify({ ...data, checkWords: undefined }) : text;
}

/** Nothing when the answer lists no word: a weak model, or a mock, leaves the list empty though it saw them all. */
export function wordsSeen({ text }: Reply, words: string[]): 'all' | 'some' | undefined {
  const listed = EchoOnly.safeParse(jsonIn(text)).data?.checkWords.join(' ');
  if (!listed || !words.length) return undefined;
  return words.every((word) => listed.includes(word.slice(3))) ? 'all' : 'some';
}

/** Gateways that do not count report nothing, zeros or round constants, all below any real window. */
export const isPlaceholder = ({ inputTokens, outputTokens }: Tokens): boolean =>
  inputTokens < 256 || (inputTokens < 2000 && inputTokens % 100 === 0 && outputTokens % 10 === 0);

const countOf = ({ tokens }: Reply) => (tokens && !isPlaceholder(tokens) ? tokens.inputTokens : undefined);

/** People set windows to round numbers, and a server that cuts keeps a few tokens more or fewer. */
const isWindowLike = (count: number) => [500, 512].some((step) => (count + 4) % step <= 8);

/** Some servers only divide characters by four, so the lower figure is taken. */
const fewestTokens = (text: string) => Math.min(countTokens(text), text.length / 4);

/** Whether the server read the whole prompt, as far as its reply shows. */
export function judgeReading(
  prompt: Prompt,
  words: string[],
  reply: Reply,
  listsWords = false,
): 'whole' | 'cut' | 'unsure' {
  const seen = wordsSeen(reply, words);
  const read = countOf(reply);
  const byLength = (reply.requestLength ?? 0) / 4;
  // A count that is the request's length over four comes from a gateway, and says no more than none.
  if (!read || Math.abs(read - byLength) < 1) {
    return seen === 'some' || (!seen && listsWords && words.length) ? 'unsure' : 'whole';
  }
  // Some servers do not count what they have cached: the system prompt, or all of a repeated prefix.
  const text = prompt.messages.map(({ content }) => content).join('\n');
  const isRestAlone =
    prompt.prefixLength > 0 && read < Math.min(text.length - prompt.prefixLength, text.length / 2) / 2;
  if (seen === 'all' && isRestAlone && !isWindowLike(read)) return 'whole';
  const fewest = fewestTokens(text);
  if (read < fewest * SURELY_CUT) return 'cut';
  if (seen === 'some') return 'unsure';
  if (isWindowLike(read) && read < byLength * 2) return 'unsure';
  // With every word seen, only a stretch between two of them can be missing. With none listed, any count that a
  // wasteful tokenizer could give may be the window's.
  const least = seen ? (fewest + fewestTokens(prompt.system)) * PERHAPS_CUT : byLength * 2;
  return read < least && (words.length || isWindowLike(read)) ? 'unsure' : 'whole';
}

/** The same prompt made a little longer, and asking for the check words alone, which a weak model can manage too. */
export function probeOf(prompt: Prompt): Prompt {
  const padding = `Padding:${' word'.repeat(PADDING_WORDS)}\nThis time, leave every list but "checkWords" empty.`;
  const messages = prompt.messages.map(({ role, content }, index, { length }) => ({
    role,
    content: index === length - 1 ? `${content}\n${padding}` : content,
  }));
  return { ...prompt, messages };
}

/** A count that does not grow with the prompt has met the window, whatever the tokenizer. */
export function probeShowsCut(words: string[], first: Reply, probe: Reply, listsWords = false): boolean {
  const [before, after] = [countOf(first), countOf(probe)];
  if (before && after && after - before < PADDING_WORDS / 2) return true;
  const seen = wordsSeen(probe, words) ?? wordsSeen(first, words);
  // Asked for nothing else, a model that can list the words lists none only if it did not see the request.
  return seen ? seen === 'some' : listsWords && words.length > 0;
}
