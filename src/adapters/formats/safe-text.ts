/** What moves a cursor, reorders a line or hides words: controls but tab and newline, bidi marks, and tag characters. */
const HIDDEN = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029\u{E0000}-\u{E007F}]/gu;

const hex = (code = 0): string => code.toString(16).padStart(4, '0');

/** Spells out hidden characters, as `<U+202E>`. */
export const visible = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(HIDDEN, (char) => `<U+${hex(char.codePointAt(0)).toUpperCase()}>`);

export const oneLine = (text: string): string => visible(text).replace(/[\t\n]+/g, ' ');

/**
 * CI runners obey `::` at the start of a line, and `##[`, `##vso[` or `##teamcity[` anywhere. The break is a real
 * space because .NET, which the runners are written in, can skip zero-width characters when it compares text.
 */
export const logSafe = (text: string): string =>
  text.replace(/##(?=(?:vso|teamcity)?\[)/gi, '## ').replace(/^((?:[^\S\n\uFEFF]|\p{Cf})*:\p{Cf}*)(?=:)/gmu, '$1 ');

/** Safe to show on a terminal and in a CI log. */
export const printable = (text: string): string => logSafe(visible(text));

/** JSON that is safe to print, and that parses back to exactly `value`. */
export function printableJson(value: unknown): string {
  const escape = (text: string): string => text.replace(/[^]/g, (unit) => `\\u${hex(unit.charCodeAt(0))}`);
  const json = JSON.stringify(value, null, 2).replace(HIDDEN, escape);
  return `${json.replace(/#(?=(?:vso|teamcity)?\[)/gi, escape)}\n`;
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
