/** Offsets into a text; `end` is the first one past it. */
export interface Span {
  start: number;
  end: number;
}

/** Every secret is masked. Only one with evidence is reported. */
export interface Secret extends Span {
  /** What it is, such as "GitHub token". */
  kind: string;
  /**
   * `checksum` and `format`: it is a vendor's token. `context`: it is a secret, unless it was made up for a test or a
   * manual, which would look the same.
   */
  evidence: 'checksum' | 'format' | 'context' | false;
  /** It opens something by itself, as a private key or a remote database's password does. */
  isCritical?: boolean;
  /** It has a known format, and a wrong checksum or a sign of being a sample. */
  failedCheck?: boolean;
  /** What to mask, where that is not the whole span. No part holds a line break. */
  parts?: Span[];
}

/** Matches a sticky or global pattern from an offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export const textAt = (text: string, { start, end }: Span): string => text.slice(start, end);

/** Where the first group that took part stands, in a match of a pattern with the `d` flag. */
export function groupSpan(match: RegExpMatchArray | null): Span | undefined {
  const [start, end] = match?.indices?.slice(1).find(Boolean) ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

/** What the line holds before an offset, as far as `reach`. */
export function lineBefore(text: string, offset: number, reach = 200): string {
  const before = text.slice(Math.max(0, offset - reach), offset);
  return before.slice(before.lastIndexOf('\n') + 1);
}

export const around = (text: string, { start, end }: Span, reach: number): string =>
  text.slice(Math.max(0, start - reach), end + reach);

export const shifted = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });
