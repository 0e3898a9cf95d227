import { groupBy } from '../core/group.ts';
import { linesOf } from '../core/lines.ts';
import { memoize } from '../core/memoize.ts';
import { pace } from '../core/pace.ts';
import { wordsOf } from '../core/words.ts';
import type { Project } from '../project/project.ts';
import {
  rowsAt,
  isChanged,
  type Snippet,
  snippetRows,
  textOf,
  tokensOf,
  TOKENS_OF_A_LINE_NUMBER,
} from '../project/rows.ts';
import { LONGEST_SURROUNDING_LINE, type Unit } from './unit.ts';

const CONTEXT_TOKENS = { least: 600, share: 0.25, most: 3500 };
const BODY_TOKENS = { least: 8000, share: 0.2 };
const SHORTEST_TELLING_NAME = 6;
/** A name that the edits of more files use ties none of them together. */
const MOST_FILES_OF_A_TELLING_NAME = 3;

/** The units of one call. */
export type Pack = Unit[];

/** Puts everything into one pack if it fits. Else related files stay together, and others fill the room that is left. */
export async function packsOf(units: Unit[], mostTokens: number): Promise<Pack[]> {
  const sizes = new Map<Unit, number>();
  for (const unit of units) {
    await pace();
    sizes.set(unit, tokensOf(unit.rows));
  }
  const sizeOf = (group: Unit[]) => group.reduce((sum, unit) => sum + (sizes.get(unit) ?? 0), 0);
  if (sizeOf(units) <= mostTokens) return units.length ? [units] : [];
  const fitting = (group: Unit[]): Unit[][] => {
    if (group.length === 1 || sizeOf(group) <= mostTokens) return [group];
    const files = [...groupBy(group, ({ file }) => file).values()];
    return files.length > 1 ? files.flatMap(fitting) : group.map((unit) => [unit]);
  };

  const packs: { units: Unit[]; tokens: number }[] = [];
  for (const part of relatedGroups(units).flatMap(fitting)) {
    const tokens = sizeOf(part);
    // Only the latest packs are tried, so that the pieces of a large file stay together.
    let pack = packs.slice(-2).findLast((open) => open.tokens + tokens <= mostTokens);
    if (!pack) packs.push((pack = { units: [], tokens: 0 }));
    pack.units.push(...part);
    pack.tokens += tokens;
  }
  return packs.map((pack) => pack.units);
}

/** The units of the nearest other packs. */
export function restOf(pack: Pack, packs: Pack[]): Unit[] {
  const index = packs.indexOf(pack);
  return [...packs.slice(index + 1, index + 4), ...packs.slice(Math.max(0, index - 3), index)].flat();
}

/** Files that give each other context or edit the same rare name, each group in the order in which its links lead. */
function relatedGroups(units: Unit[]): Unit[][] {
  const byPath = groupBy(units, ({ file }) => file.path);
  const pairs = [
    ...namesakes(byPath),
    ...units.flatMap(({ file, context }) => context.map(({ document }) => [file.path, document.path] as const)),
  ];
  const links = groupBy([...pairs, ...pairs.map(([from, to]) => [to, from] as const)], ([from]) => from);
  const waiting = new Set(byPath.keys());
  const groups: Unit[][] = [];
  for (const first of waiting) {
    waiting.delete(first);
    const paths = [first];
    for (const path of paths) for (const [, to] of links.get(path) ?? []) if (waiting.delete(to)) paths.push(to);
    groups.push(paths.flatMap((path) => byPath.get(path) ?? []));
  }
  return groups;
}

/** Spelling is left aside, so that a model's `paidAt` meets its migration's `paid_at`. */
function namesakes(byPath: Map<string, Unit[]>): (readonly [string, string])[] {
  const uses = [...byPath].flatMap(([path, units]) => {
    const edited = textOf(units.flatMap(({ rows }) => rows.filter(isChanged)));
    return [...wordsOf(edited.toLowerCase().replaceAll('_', ''))].map((name) => ({ name, path }));
  });
  return [...groupBy(uses, ({ name }) => name)]
    .filter(([name, users]) => name.length >= SHORTEST_TELLING_NAME && users.length <= MOST_FILES_OF_A_TELLING_NAME)
    .sort(([, a], [, b]) => a.length - b.length)
    .flatMap(([, [first, ...rest]]) => rest.map(({ path }) => [first?.path ?? path, path] as const));
}

/** By path, the lines of the new files that these units' rows show. */
function linesOfRows(units: Unit[]): (path: string) => Set<number> {
  const linesIn = memoize((_path: string) => new Set<number>());
  for (const { file, rows } of units) for (const { line, oldLine } of rows) if (!oldLine) linesIn(file.path).add(line);
  return linesIn;
}

/** The units, each shown with the rest of its function while there is room. Those with least left to show go first. */
export function withBodies(units: Unit[], project: Project): Unit[] {
  if (!units.some(({ body }) => body)) return units;
  let room = Math.max(BODY_TOKENS.least, BODY_TOKENS.share * tokensOf(units.flatMap(({ rows }) => rows)));
  const shownIn = linesOfRows(units);
  const hiddenOf = ({ file, body }: Unit) =>
    body ? linesOf(body).filter((line) => !shownIn(file.path).has(line)) : [];
  const widened = new Map<Unit, Unit>();
  for (const { unit } of units.map((unit) => ({ unit, size: hiddenOf(unit).length })).sort((a, b) => a.size - b.size)) {
    const { after } = project.sides(unit.file);
    const lines = hiddenOf(unit).filter(
      (line) => after?.line(line).trim() && after.line(line).length < LONGEST_SURROUNDING_LINE,
    );
    if (!after || (room -= tokensOf(rowsAt(after, lines))) < 0) continue;
    for (const line of lines) shownIn(unit.file.path).add(line);
    widened.set(unit, { ...unit, surroundings: [...unit.surroundings, ...lines] });
  }
  return units.map((unit) => widened.get(unit) ?? unit);
}

/** The context that fits beside these units: every unit's best snippet, then every unit's second best, and so on. */
export function contextFor(units: Unit[]): Snippet[] {
  const { least, share, most } = CONTEXT_TOKENS;
  let room = Math.min(most, Math.max(least, share * tokensOf(units.flatMap(({ rows }) => rows))));
  const shownIn = linesOfRows(units);
  for (const { file, surroundings } of units) for (const line of surroundings) shownIn(file.path).add(line);
  const ranked = units.flatMap(({ context }) => context.map((snippet, rank) => ({ snippet, rank })));
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .map(({ snippet }) => snippet)
    .filter((snippet) => {
      const fresh = snippetRows(snippet).filter(({ line }) => !shownIn(snippet.document.path).has(line));
      if (!fresh.length || fresh.length * TOKENS_OF_A_LINE_NUMBER > room) return false;
      const cost = tokensOf(fresh);
      if (cost > room) return false;
      room -= cost;
      for (const { line } of fresh) shownIn(snippet.document.path).add(line);
      return true;
    });
}
