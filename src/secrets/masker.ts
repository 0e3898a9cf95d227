import { copyOf } from '../core/shelf.ts';
import { encodedText } from './base64.ts';
import { KnownValues } from './known-values.ts';
import { looksChosen } from './passwords.ts';
import { createPlaceholders } from './placeholders.ts';
import { findRandomStrings } from './random-strings.ts';
import { looksRandom } from './randomness.ts';
import { findSecrets } from './scan.ts';
import { lineBefore, type Span, textAt } from './secret.ts';
import { findSpots, outsidePlaceholders, type Spots } from './spots.ts';

export { MASK, PLACEHOLDER } from './placeholders.ts';

/** Both methods keep line numbers, and also mask every secret that this masker has met before. */
export interface Masker {
  /** A whole file. Its path tells how values are written in it, and whether it exists to hold secrets. */
  file(path: string, text: string, spots?: Spots): string;
  /** Any other text. Masking it again changes nothing. */
  text(text: string): string;
  /** Masks only the secrets met so far. It brings up to date a text that was masked before they were. */
  again(text: string): string;
  /** Whether this file has shown a value to be a secret, which is then masked in other files too. */
  learnedFrom(path: string): boolean;
}

/** The last is a string inside JSON, which is how a model is shown claims. */
const QUOTES: [string, string][] = [
  ['"', '"'],
  ["'", "'"],
  ['`', '`'],
  ['"', '\\'],
];

/** One for each review. */
export function createMasker(): Masker {
  const known = new KnownValues();
  const quotedWords = new KnownValues();
  const placeholderOf = createPlaceholders();
  /** The random parts of files' names. A model has to name a file to report on it. */
  const inPaths = new Set<string>();
  const teachers = new Set<string>();
  let lessons = 0;

  function remember(value: string): void {
    const isDistinct = looksChosen(value) || (value.length >= 10 && !/\s/.test(value) && looksRandom(value));
    if (!isDistinct) return;
    for (const form of [value, JSON.stringify(value).slice(1, -1)]) known.add(copyOf(form));
    lessons++;
  }

  /** A password that is a plain word is masked elsewhere only as a whole string, or code that has the word would go too. */
  function rememberWord(value: string): void {
    if (!/^[a-z]{8,}$/i.test(value)) return;
    for (const [open, close] of QUOTES) quotedWords.add(copyOf(open + value + close));
    lessons++;
  }

  const findKnown = (text: string): Span[] => [
    ...known.find(text),
    ...quotedWords.find(text).map(({ start, end }) => ({ start: start + 1, end: end - 1 })),
  ];

  /** What a value holds in base64 is as secret as the value. */
  function rememberInside(value: string, isSecret: boolean): void {
    const inner = encodedText(value)?.trim() ?? '';
    if (isSecret) remember(inner);
    if (inner) for (const secret of findSecrets(inner)) remember(textAt(inner, secret));
  }

  function maskOnce(text: string, spots: Spots): string {
    const { secrets } = spots;
    const random = spots.random.filter((span) => !inPaths.has(textAt(text, span)));
    for (const span of secrets) {
      remember(textAt(text, span));
      rememberInside(textAt(text, span), true);
      if (span.kind?.endsWith('password')) rememberWord(textAt(text, span));
    }
    for (const span of random) rememberInside(textAt(text, span), false);
    return hide(text, [...secrets, ...outsidePlaceholders(text, [...random, ...findKnown(text)])]);
  }

  function hide(text: string, spans: Span[]): string {
    let [masked, shown] = ['', 0];
    for (const span of joined(spans)) {
      const between = text.slice(shown, span.start);
      masked += between + placeholderOf(textAt(text, span), lineBefore(between, between.length).trim());
      shown = span.end;
    }
    return masked + text.slice(shown);
  }

  /** Hiding one secret can give its neighbour the edge that a pattern needs. */
  function mask(text: string, path: string, spots = findSpots(text, path)): string {
    for (let masked; (masked = maskOnce(text, spots)) !== text; spots = findSpots(text, path)) text = masked;
    return text;
  }

  return {
    text: (text) => mask(text, ''),
    file(path, text, spots) {
      for (const span of findRandomStrings(path)) inPaths.add(textAt(path, span));
      const [before, masked] = [lessons, mask(text, path, spots)];
      if (lessons > before) teachers.add(path);
      return masked;
    },
    again: (text) => hide(text, outsidePlaceholders(text, findKnown(text))),
    learnedFrom: (path) => teachers.has(path),
  };
}

/** In order, with those that touch made one. */
function joined(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else all.push({ start, end });
  }
  return all;
}
