import { estimateTokenCount } from 'tokenx';

const SAMPLE = { pieces: 40, length: 400 };

/** An estimate that needs no vocabulary, and holds for Japanese and Chinese too. A long text is judged by an even sample. */
export function countTokens(text: string): number {
  const { pieces, length } = SAMPLE;
  const step = text.length / pieces;
  if (step < 2 * length) return estimateTokenCount(text);
  const sample = Array.from({ length: pieces }, (_, piece) => text.slice(piece * step, piece * step + length));
  return Math.ceil((estimateTokenCount(sample.join('')) * step) / length);
}
