import { linesOf } from '../input/lines.ts';
import type { LineRange, SourceFile } from '../input/subject.ts';
import type { Lead } from '../rules/rule.ts';
import type { Document } from './document.ts';

/** One line as the model sees it. */
export interface Row {
  /** Unchanged, added, removed, or a note of ours about the file. */
  mark: '' | '+' | '-' | '!';
  /** In the new file. For a removed row, the line that follows the place where it was. */
  line: number;
  /** Of a removed row, in the old file. */
  oldLine?: number;
  text: string;
}

/** Lines from outside the review that help to judge a unit. */
export interface Snippet {
  document: Document;
  ranges: LineRange[];
  /** Changes when the code behind the snippet does, and not when it merely moves. */
  digest: string;
  /** For a caller: the line that uses the changed code. A finding may point at it. */
  callLine?: number;
}

/** The piece of a file that is asked about, and whose answer is stored. */
export interface Unit {
  file: SourceFile;
  symbol: string;
  /** Names that existed before and whose meaning the change alters. */
  alters: string[];
  rows: Row[];
  /** Lines shown with the rows for orientation. */
  surroundings: number[];
  /** Of everything that the unit says, and of nothing about where it is. */
  digest: string;
  leads: Lead[];
  /** Most useful first. */
  context: Snippet[];
}

export const isChanged = (row: Row): boolean => row.mark === '+' || row.mark === '-';

export const inReadingOrder = (a: Row, b: Row): number =>
  a.line - b.line || (a.oldLine ?? Number.MAX_SAFE_INTEGER) - (b.oldLine ?? Number.MAX_SAFE_INTEGER);

/** The last part of a unit's symbol: what other code calls it. */
export const nameOf = ({ symbol }: Unit): string => symbol.split('.').at(-1) ?? '';

export const textOf = (rows: Row[]): string => rows.map((row) => row.text).join('\n');

export const rowsAt = (document: Document, lines: number[]): Row[] =>
  lines.map((line) => ({ mark: '', line, text: document.line(line) }));

export const snippetRows = ({ document, ranges }: Snippet): Row[] => rowsAt(document, ranges.flatMap(linesOf));

export const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu));
