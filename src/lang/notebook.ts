// Finds the source of a Jupyter notebook's cells. The rest of the file, outputs above all, holds users' data.
import { createScanner } from 'jsonc-parser';
import { linesOf, splitLines } from '../core/lines.ts';
import type { Content, LineRange } from '../core/subject.ts';
import type { Definition } from './outline.ts';

/** A Jupyter notebook as its author sees it, by the lines of its file. */
export interface Notebook {
  /** What each line holds of the cells. That is several lines of source where the JSON has them on one. */
  sources: Map<number, string>;
  /** Lines of hunks or of broken JSON that cannot be told to be source or output, and so are not shown. */
  doubtful: Set<number>;
  /** Known only for a whole, valid notebook. */
  cells?: Definition[];
}

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** A cell's type says whether its text is run, so it is shown, in the form that editors give it. */
const heading = (type: string) => `# %% [${type}]\n`;

export const startsCell = (line: string): boolean => line.startsWith('# %% [');

/** The same on both sides of a diff, so it tells a line that stays in its hunk from one that moves to another. */
export const unknownLinesAbove = ({ known = [] }: Content, line: number): number =>
  known.reduce((sum, { start }, at) => (start > line ? sum : sum + start - (known[at - 1]?.end ?? 0) - 1), 0);

interface Key {
  name: string;
  line: number;
  /** The keys that lead to it, as far as they are in sight. */
  above: string[];
  /** The object that it belongs to. */
  owner?: object;
}

/** A string value, or with `isForeign` a line that is no JSON. */
interface Piece {
  text: string;
  line: number;
  /** Absent when the list that holds it starts out of sight. */
  key?: Key;
  isForeign?: boolean;
}

const CELL_KEYS = ['source', 'input', 'cell_type'];
const CELL_LISTS = ['cells', 'worksheets cells'];
const CELL_DEPTH = 3;
const SOURCE_DEPTH = 4;

export function readNotebook({ text, known }: Content): Notebook {
  const lines = splitLines(text);
  const runs = known ?? [{ start: 1, end: lines.length }];
  const isValid = !known && isValidNotebook(text);
  const doubtful = new Set<number>();
  const pieces = runs.flatMap((run) => piecesOf(lines, run, doubtful));

  // Editors indent by 1, 2 or 4, and a width that does not divide every line's indentation is ruled out.
  const indentOf = (line: number) => Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
  const indents = isValid ? [] : runs.flatMap(linesOf).map(indentOf);
  const widths = [1, 2, 4].filter((width) => indents.every((indent) => indent % width === 0));
  const isAtDepth = (line: number, depth: number) => widths.some((width) => indentOf(line) === depth * width);

  /** An output's place is proved by its key. Indentation can be forged, so it only ever lets a line be shown. */
  function isSource({ text: value, line, key, isForeign }: Piece): boolean {
    if (isForeign) return true;
    if (key && !CELL_KEYS.includes(key.name)) return false;
    if (key && CELL_LISTS.includes(key.above.join(' '))) return true;
    if (isValid) return false;
    const isLine = value.endsWith('\n') || !lines[line - 1]?.trimEnd().endsWith(',');
    if (key ? !key.above.length && isAtDepth(key.line, CELL_DEPTH) : isLine && isAtDepth(line, SOURCE_DEPTH))
      return true;
    doubtful.add(line);
    return false;
  }
  const shown = pieces.filter(isSource);
  // Text without a cell is no notebook, and nothing is known of it.
  if (!known && !isValid && !shown.length) for (const line of runs.flatMap(linesOf)) doubtful.add(line);
  return { sources: sourcesOf(shown), doubtful, cells: isValid ? outlineOf(shown) : undefined };
}

function isValidNotebook(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && ('cells' in value || 'worksheets' in value);
  } catch {
    return false;
  }
}

/** Reads an unbroken run of lines, which may start and end anywhere in the JSON. */
function piecesOf(lines: string[], run: LineRange, doubtful: Set<number>): Piece[] {
  const pieces: Piece[] = [];
  const open: { key?: Key; isList: boolean }[] = [];
  let key: Key | undefined;
  let last: Piece | undefined;
  const keyHere = () => key ?? (open.at(-1)?.isList ? open.at(-1)?.key : undefined);
  for (const line of linesOf(run)) {
    const text = lines[line - 1] ?? '';
    const tokens = tokensOf(text);
    // A marker of a merge conflict is shown. JSON that was cut or mangled may be an output.
    if (!tokens && /^\s*["[{]/.test(text)) doubtful.add(line);
    else if (!tokens) pieces.push({ text, line, isForeign: true });
    for (const { sign, value } of tokens ?? []) {
      if (sign === ':' && last) {
        pieces.pop();
        const owner = open.at(-1);
        const above = owner?.key ? [...owner.key.above, owner.key.name] : [];
        key = { name: last.text, line: last.line, above, owner };
      } else {
        if (sign === '"') pieces.push({ text: value, line, key: keyHere() });
        else if (sign === '{' || sign === '[') open.push({ key: keyHere(), isList: sign === '[' });
        else if (sign === '}' || sign === ']') open.pop();
        key = undefined;
      }
      last = sign === '"' ? pieces.at(-1) : undefined;
    }
    if (!tokens) last = undefined;
  }
  // What is left open decides what the unseen lines below are.
  if (open.length) doubtful.add(run.end);
  return pieces;
}

/** Python also writes `NaN` and `Infinity`, which JSON does not have. */
const TOKEN = /^(?:["{}[\]:,\d-]|(?:true|false|null|NaN|Infinity)$)/;

/** Each token's first character, and a string's value. Nothing for a line that is no JSON. */
function tokensOf(line: string): { sign: string; value: string }[] | undefined {
  const scanner = createScanner(line);
  const tokens = [];
  while (scanner.getPosition() < line.length) {
    scanner.scan();
    const text = line.slice(scanner.getTokenOffset(), scanner.getPosition()).trim();
    if (scanner.getTokenError() || (text && !TOKEN.test(text))) return undefined;
    if (text) tokens.push({ sign: text.charAt(0), value: scanner.getTokenValue() });
  }
  return tokens;
}

const isUnended = (piece?: Piece) => piece && piece.key?.name !== 'cell_type' && !piece.text.endsWith('\n');

/** Jupyter joins a cell's strings as they are, so one without a line break runs on into the next. */
function runTogether(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const [index, piece] of pieces.entries()) {
    const [previous, last] = [pieces[index - 1], joined.at(-1)];
    const runsOn =
      previous &&
      isUnended(previous) &&
      !previous.isForeign &&
      !piece.isForeign &&
      previous.key === piece.key &&
      (piece.key || piece.line <= previous.line + 1);
    if (runsOn && last) last.text += piece.text;
    else joined.push({ ...piece });
  }
  return joined;
}

function sourcesOf(pieces: Piece[]): Map<number, string> {
  const sources = new Map<number, string>();
  const joined = runTogether(pieces);
  for (const [index, piece] of joined.entries()) {
    const before = sources.get(piece.line) ?? '';
    // A comment that looks like a heading must not pass for one.
    const text = piece.key?.name === 'cell_type' ? heading(piece.text) : piece.text.replace(/^(?=# %% \[)/gm, ' ');
    sources.set(piece.line, before + (before && isUnended(joined[index - 1]) ? '\n' : '') + text);
  }
  for (const [at, source] of sources) sources.set(at, splitLines(source).join('\n'));
  return sources;
}

function outlineOf(pieces: Piece[]): Definition[] {
  const cells = new Map<object | undefined, { type?: number; source?: LineRange }>();
  for (const { key, line } of pieces) {
    const cell = cells.get(key?.owner) ?? {};
    if (key?.name === 'cell_type') cell.type = line;
    else cell.source = { start: cell.source?.start ?? line, end: line };
    cells.set(key?.owner, cell);
  }
  const outline: Definition[] = [];
  for (const { type, source } of cells.values()) {
    if (!source) continue;
    const start = Math.min(type ?? source.start, source.start);
    if (start <= (outline.at(-1)?.end ?? 0)) continue;
    // The outputs lie between the type and the source, and must not count towards the cell's length.
    const cell = { name: '', symbol: 'cell', children: [] };
    const code: Definition = { ...cell, kind: 'function', ...source, header: source.start };
    outline.push({ ...cell, kind: 'container', start, header: start, end: source.end, children: [code] });
  }
  return outline;
}
