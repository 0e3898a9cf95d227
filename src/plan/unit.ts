import type { Lead } from '../core/claim.ts';
import { digest } from '../core/digest.ts';
import type { LineRange, SourceFile } from '../core/subject.ts';
import type { Passage, Row, Snippet } from '../project/rows.ts';

export const LONGEST_SURROUNDING_LINE = 400;

/** The piece of a file that is asked about, and whose answer is stored. */
export interface Unit extends Passage {
  /** Lines shown with the rows for orientation. */
  surroundings: number[];
  /** The rest of its function, or as much as a model can use. It is shown where the call has room. */
  body?: LineRange;
  /** Of everything that the unit says, and of nothing about where it is. Planning adds its context to it. */
  digest: string;
  /** The same without the context. Planning sets it. */
  ownDigest?: string;
  /** A model has read these very rows and claimed nothing. It is due again only because code elsewhere has changed. */
  wasClean?: boolean;
  leads: Lead[];
  /** Most useful first. */
  context: Snippet[];
  /** Its rows are what has changed since the file was last read, so its removed rows need not be in the old file. */
  sinceLastRead?: boolean;
}

/** A unit of rows that belong to no one definition. */
export const looseUnit = (file: SourceFile, rows: Row[]): Unit => ({
  file,
  symbol: '',
  alters: [],
  rows,
  surroundings: [],
  digest: digest(rows.map(({ mark, text }) => [mark, text])),
  leads: [],
  context: [],
});

/** The last part of a unit's symbol: what other code calls it. */
export const nameOf = ({ symbol }: Unit): string => symbol.split('.').at(-1) ?? '';

/** What a session remembers of a unit. */
export const markOf = (unit: Unit): string => unit.digest.slice(0, 12);
