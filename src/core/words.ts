export const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu));

const FILLER = wordsOf(
  'a an the is are be to of in on for and or not no it its this that when with by as at so can from if',
);

/** Scripts that put no spaces between words count by the character. */
const stems = (text: string) =>
  new Set(
    [...wordsOf(text.toLowerCase().replace(/[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Thai}]/gu, ' $& '))]
      .filter((word) => !FILLER.has(word))
      .map((word) => word.replace(/(?<=\w{4})(?:ing|ed|es|s)$/, '')),
  );

const shareInCommon = (a: Set<string>, b: Set<string>) =>
  (2 * [...a].filter((part) => b.has(part)).length) / (a.size + b.size || 1);

/** The share of their words that two texts have in common, from 0 to 1. */
export const likeness = (a: string, b: string): number => (a === b ? 1 : shareInCommon(stems(a), stems(b)));

const tokensIn = (code: string) => new Set(code.slice(0, 1000).match(/[\p{L}\p{N}_]+|[^\s\p{L}\p{N}_(),;{}]/gu));

/** The same for code, whose numbers and operators count too. */
export const codeLikeness = (a: string, b: string): number => shareInCommon(tokensIn(a), tokensIn(b));

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Matches any of these literal strings. */
export const anyOf = (strings: string[]): RegExp => new RegExp(strings.map(escapeRegExp).join('|'));
