import { isCredentialFile } from '../lang/path-roles.ts';
import { findChosenPasswords } from './chosen-passwords.ts';
import { findCredentialValues, findNestedValues } from './credential-values.ts';
import { findUnwrapped } from './escapes.ts';
import { PLACEHOLDER } from './placeholders.ts';
import { findRandomStrings, findSplitStrings } from './random-strings.ts';
import { findSecrets } from './scan.ts';
import { lineBefore, type Span } from './secret.ts';
import { formatOf } from './value-syntax.ts';

/** What a text itself shows to need masking. Finding it is most of the masker's work. */
export interface Spots {
  /** Given away by their format or their place. */
  secrets: (Span & { kind?: string })[];
  /** They only look like secrets. */
  random: Span[];
}

const PLACEHOLDERS = new RegExp(PLACEHOLDER, 'g');

export function findSpots(text: string, path: string): Spots {
  const format = formatOf(path);
  const findByPlace = (written: string): Span[] => [
    ...findSecrets(written, path).flatMap((secret) => secret.parts ?? secret),
    ...findChosenPasswords(written, format),
    ...findNestedValues(written, format === 'config'),
  ];
  const secrets = outsidePlaceholders(text, [
    ...findByPlace(text),
    ...findUnwrapped(text, findByPlace),
    ...(isCredentialFile(path) ? findCredentialValues(text, path) : []),
  ]);
  const random = [...findRandomStrings(text), ...findSplitStrings(text)].filter(
    (span) => !/^<\w+ path="[^"]*$/.test(lineBefore(text, span.start)),
  );
  return { secrets, random };
}

/** Masking a placeholder again would change its number. */
export function outsidePlaceholders(text: string, spans: Span[]): Span[] {
  const filled = spans.filter(({ start, end }) => end > start);
  if (filled.length === 0 || !PLACEHOLDER.test(text)) return filled;
  const isMasked = new Uint8Array(text.length);
  for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDERS))
    isMasked.fill(1, index, index + placeholder.length);
  return filled.filter(({ start, end }) => !isMasked.subarray(start, end).includes(1));
}
