import { groupBy } from '../core/group.ts';
import { linesOf } from '../core/lines.ts';
import type { LineRange, SourceFile } from '../core/subject.ts';
import { contextFor, withBodies } from '../plan/packs.ts';
import type { Unit } from '../plan/unit.ts';
import type { LookUp } from '../project/look-up.ts';
import type { Project } from '../project/project.ts';
import { inReadingOrder, type Row, rowsAt, type Snippet } from '../project/rows.ts';
import { PLACEHOLDER } from '../secrets/masker.ts';
import type { Briefing } from './briefing.ts';

const ON_PLACEHOLDERS =
  '! We redacted secrets, and ids and hashes that may be harmless. Equal numbers stand for equal values.';
const CLEAN_BEFORE =
  'passed an earlier review and are the same, but code elsewhere has changed: in them, report only what depends on other code';
const MOST_CHARACTERS_OF_INTENT = 3000;
const MOST_CHARACTERS_OF_A_MAP = 4000;
const MOST_LEADS_IN_A_FILE = 8;

// Characters that end a line or hide text for a compiler or a model, although an editor shows nothing.
const INVISIBLE = /[\r\v\f\u0085\u200B\u2028-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu;

export const visible = (text: string): string =>
  text.replace(INVISIBLE, (character) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase()}>`);

/** The text that every question about these units starts with. `rest` are the units of the review's other calls. */
export async function renderPack(briefing: Briefing, units: Unit[], rest: Unit[] = []): Promise<string> {
  const { project, mask } = briefing;
  const { intent, mode } = project.subject;
  const wide = withBodies(units, project);
  const paths = units.map(({ file }) => file.path);
  return [
    ...(await renderInstructions(briefing, paths)),
    ...(intent
      ? [`The author says: ${visible(JSON.stringify(mask(intent).slice(0, MOST_CHARACTERS_OF_INTENT)))}`]
      : []),
    ...(mode === 'change' ? renderMap(rest) : []),
    ...renderCode(project, wide, contextFor(wide)),
    '',
  ].join('\n');
}

export async function renderInstructions({ instructions, guidelinesOf }: Briefing, paths: string[]): Promise<string[]> {
  const { focus, perspectives, context } = instructions;
  const guidelines = (await Promise.all([...new Set(paths)].map(guidelinesOf))).flat();
  return [
    focus === 'security' ? 'Focus: security and data leaks.' : '',
    ...perspectives.map((perspective) => `Also a project rule or concern: ${perspective}`),
    context && `Background: ${context}`,
    ...[...new Map(guidelines.map(({ path, text }) => [path, text]))].map(([path, text]) =>
      fence('rules', path, [
        ...(path.includes('/') ? ['! only for the files in its folder'] : []),
        text.replaceAll('</rules', '<\\/rules'),
      ]),
    ),
  ].filter(Boolean);
}

/** Without it, a model would report as forgotten what another call is shown. */
function renderMap(rest: Unit[]): string[] {
  let room = MOST_CHARACTERS_OF_A_MAP;
  const files = groupBy(rest, ({ file }) => file.path);
  const listed = [...files]
    .map(([path, units]) => [path, ...new Set(units.flatMap(({ symbol }) => symbol || []).slice(0, 6))].join(' '))
    .filter((line) => (room -= line.length) > 0);
  const more = listed.length < files.size ? `, and ${files.size - listed.length} more files` : '';
  return rest.length ? [`The change also edits: ${visible(JSON.stringify(listed))}${more}`] : [];
}

/** Every line of source starts with its number, so none can close its own fence. */
export function renderCode(project: Project, units: Unit[], snippets: Snippet[]): string[] {
  const shown = new Map<string, Set<number>>();
  const files = [...groupBy(units, ({ file }) => file)].map(([file, own]) => {
    const rows = rowsOfFile(project, file, own);
    shown.set(file.path, new Set(rows.flatMap((row) => (row.oldLine ? [] : row.line))));
    const { after } = project.sides(file);
    const leads = own.flatMap((unit) => unit.leads).slice(0, MOST_LEADS_IN_A_FILE);
    return fence('file', file.path, [
      ...onCleanLines(own),
      ...renderRows(rows, (line) => !after?.line(line).trim()),
      ...leads.map(({ line, note }) => `! unsure lead at line ${line}: ${visible(note).replaceAll('\n', ' ')}`),
    ]);
  });
  const code = [...files, ...renderSnippets(snippets, shown)];
  return code.some((text) => PLACEHOLDER.test(text)) ? [...code, ON_PLACEHOLDERS] : code;
}

/** Each reading finds something else, so rounds would not end if unchanged code were judged afresh. */
function onCleanLines(units: Unit[]): string[] {
  const linesIn = (wasClean: boolean) =>
    units.flatMap((unit) => (Boolean(unit.wasClean) === wasClean ? unit.rows.map(({ line }) => line) : []));
  if (!units.some(({ wasClean }) => wasClean)) return [];
  const others = new Set(linesIn(false));
  const ranges: LineRange[] = [];
  for (const line of linesIn(true)
    .filter((each) => each && !others.has(each))
    .sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last.end + 1) last.end = line;
    else ranges.push({ start: line, end: line });
  }
  const listed = ranges.map(({ start, end }) => `${start}-${end}`).join(', ');
  return listed ? [`! lines ${listed} ${CLEAN_BEFORE}`] : [];
}

function rowsOfFile(project: Project, file: SourceFile, units: Unit[]): Row[] {
  const rows: Row[] = [];
  const lines = new Set<number>();
  const { after } = project.sides(file);
  const around = after ? rowsAt(after, [...new Set(units.flatMap((unit) => unit.surroundings))]) : [];
  // Units share signatures and margins. The pieces of a line that was cut share only its number.
  const texts = new Set<string>();
  for (const row of units.flatMap((unit) => (unit.sinceLastRead ? [] : unit.rows))) {
    if (!row.mark && !after?.isNotebook && row.text.length < 1000 && texts.has(`${row.line} ${row.text}`)) continue;
    if (!row.oldLine) lines.add(row.line);
    texts.add(`${row.line} ${row.text}`);
    rows.push(row);
  }
  const since = units.flatMap((unit) => (unit.sinceLastRead ? unit.rows : []));
  const extra = since.filter(({ mark, line }) => mark || !lines.has(line));
  for (const { line, mark } of extra) if (!mark) lines.add(line);
  return [...rows, ...extra, ...around.filter(({ line }) => !lines.has(line))];
}

export function renderSnippets(snippets: Snippet[], shown = new Map<string, Set<number>>()): string[] {
  return [...groupBy(snippets, ({ document }) => document)].flatMap(([document, own]) => {
    const rows = rowsAt(document, [...new Set(own.flatMap(({ ranges }) => ranges.flatMap(linesOf)))]);
    const fresh = rows.filter(({ line, text }) => text.trim() && !shown.get(document.path)?.has(line));
    const lines = renderRows(fresh, (line) => !document.line(line).trim());
    return lines.length ? [fence('context', document.path, lines)] : [];
  });
}

export const renderLookUps = (lookUps: LookUp[]): string[] => [
  ...renderSnippets(lookUps.flatMap(({ snippets }) => snippets)),
  ...lookUps.flatMap(({ query, snippets, note = snippets.length ? '' : '(not found)' }) =>
    note ? visible(`! ${JSON.stringify(query)} ${note}`) : [],
  ),
];

const fence = (tag: string, path: string, lines: string[]) =>
  `<${tag} path=${visible(JSON.stringify(path))}>\n${lines.join('\n')}\n</${tag}>`;

function renderRows(rows: Row[], isBlank: (line: number) => boolean): string[] {
  let next: number | undefined;
  return rows.toSorted(inReadingOrder).flatMap(({ mark, line, oldLine, text }) => {
    if (mark === '!') return [`! ${visible(text)}`];
    const gap = next !== undefined && line > next && !(line - next <= 2 && isBlank(next) && isBlank(line - 1));
    next = oldLine ? line : line + 1;
    // The numbers show where unchanged blank lines were.
    const shown = mark || text.trim() ? [`${mark}${oldLine ?? line}${text && ' '}${visible(text)}`] : [];
    return gap ? ['...', ...shown] : shown;
  });
}
