import { digest, short } from '../core/digest.ts';
import { splitLines } from '../core/lines.ts';
import { pace } from '../core/pace.ts';
import type { SourceFile } from '../core/subject.ts';
import { excluder } from '../input/exclude.ts';
import { isLowYield } from '../lang/path-roles.ts';
import { versionOf } from '../ledger/entry.ts';
import { contextFinder } from '../project/context.ts';
import type { Project } from '../project/project.ts';
import type { SymbolIndex } from '../project/symbols.ts';
import { type Answers, dropBrokenBonds, isClean, revive } from './answer.ts';
import { differenceOf, unitsOfDifference, type Unproved } from './difference.ts';
import { isUnsettled, type Planned, type Reading, type Readings } from './readings.ts';
import { LONGEST_SURROUNDING_LINE, type Unit } from './unit.ts';

/** A file no longer than this is shown whole when it is first read. */
const LINES_OF_A_SMALL_FILE = 60;

export interface Planner {
  project: Project;
  index: SymbolIndex;
  readings: Readings;
  unproved: Unproved;
  ignoresStored: boolean;
  /** How many looks each unit is due. */
  looks: number;
  /** The companies of the stored answers that the review uses for other files than these. */
  companies: Set<string>;
  /** Tells the files that are left for a model, once all are known. */
  isLeft?: (path: string) => boolean;
  signal?: AbortSignal;
}

export interface Plan {
  /** Those under review, and those that were and whose later edits bear on stored answers. */
  files: Planned[];
  /** The stored answers that still hold. */
  answers: Answers;
  /** Of all the stored answers that the review has used so far. */
  companies: Set<string>;
}

/** The account of edits: works out what no model has read yet. */
export async function plan(cut: Planned[], planner: Planner): Promise<Plan> {
  const { project, readings, ignoresStored, isLeft } = planner;
  const files = await withContext(cut, planner);
  const isRepeat = !ignoresStored && (await readings.isRepeat());
  const answers: Answers = new Map();
  const companies = new Set(planner.companies);
  const read = new Map<Planned, Reading>();

  async function reuse(units: Unit[], reading: Reading): Promise<void> {
    const byOwnDigest = new Map(Object.values(reading.answers).map((answer) => [answer.ownDigest, answer]));
    for (const unit of units) {
      const stored = reading.answers[unit.digest];
      const answer = stored && (await revive(stored, unit, project));
      const expired = answer || !unit.ownDigest ? undefined : (stored ?? byOwnDigest.get(unit.ownDigest));
      if (answer) answers.set(unit, answer);
      else if (expired) unit.wasClean = expired.looks >= planner.looks && isClean(expired);
    }
  }

  const promoted = new Set<Planned>();
  for (const planned of ignoresStored ? [] : files) {
    await pace(planner.signal);
    const all = await readings.of(planned.key);
    // An older version was read beside other versions of the other files, unless the whole review is a repeat.
    const reading = (isRepeat && all.find(({ version }) => version === versionOf(planned.file.after))) || all[0];
    if (!reading || !(await mayRelyOn(reading.company, planner))) continue;
    if (reading !== all[0]) promoted.add(planned);
    await reuse(planned.units, reading);
    read.set(planned, reading);
    if (planned.units.some((unit) => answers.has(unit) || unit.wasClean)) companies.add(reading.company);
  }

  // Where no stored answer is used, everything is read as it stands and no difference can hide.
  const compared = companies.size || !isLeft ? [...read, ...(await departedFrom(companies, planner))] : [];
  for (const [planned, reading] of compared) {
    const { file, units, isSummarised } = planned;
    const isSame = reading.version === versionOf(file.after);
    if (isSame ? !reading.difference : isSummarised || (isRepeat && !read.has(planned))) continue;
    const now = project.sides(file).after;
    const due = units.filter((unit) => !answers.has(unit) && !unit.wasClean);
    const carried = isSame || isUnsettled(reading) ? reading.difference : undefined;
    planned.difference = isSame
      ? carried
      : await differenceOf({ file, read: splitLines(reading.text), carried, now, due }, planner.unproved);
    if (!planned.difference) continue;
    const more = unitsOfDifference(file, planned.difference, now);
    if (isSame) await reuse(more, reading);
    planned.units = [...units, ...more];
    if (!read.has(planned)) files.push(planned);
  }

  dropBrokenBonds(answers);
  readings.begin(files, answers);
  for (const planned of files) {
    const reused = planned.units.flatMap((unit) => answers.get(unit) ?? []);
    const isAllClean = reused.length === planned.units.length && reused.every(({ claims }) => !claims.length);
    if (!reused.length) showWholeIfSmall(planned, project);
    // It has come this far only because its receipt was out of date.
    else if (isAllClean || promoted.has(planned)) await readings.store(planned.file);
  }
  return { files, answers, companies };
}

/** Without a project, nothing tells what became of a file that was read with it and that a later diff leaves out. */
export async function mayRelyOn(
  company: string,
  { project, readings }: Pick<Planner, 'project' | 'readings'>,
): Promise<boolean> {
  const members = await readings.membersOf(company);
  if (!members.length) return false;
  return Boolean(project.subject.revision) || members.every(([path]) => project.file(path)) || readings.isRepeat();
}

async function withContext(cut: Planned[], { project, index, signal }: Planner): Promise<Planned[]> {
  const contextIn = await contextFinder(
    cut.flatMap(({ units }) => units),
    project,
    index,
  );
  const files: Planned[] = [];
  for (const planned of cut) {
    const { file } = planned;
    const contextOf = await contextIn(file);
    const copies = new Map<string, number>();
    const units: Unit[] = [];
    for (const unit of planned.units) {
      await pace(signal);
      const context = file.change !== 'whole' && isLowYield(file.path) ? [] : await contextOf(unit);
      // Two copies of one function can get different answers, so each stores its own.
      const copy = copies.get(unit.digest) ?? 0;
      copies.set(unit.digest, copy + 1);
      const reliesOn = context.map((snippet) => snippet.digest).sort();
      const ownDigest = short([unit.digest, copy]);
      units.push({ ...unit, context, ownDigest, digest: digest(unit.digest, copy, reliesOn).slice(0, 16) });
    }
    files.push({ ...planned, units });
  }
  return files;
}

/** The files that stored answers were read with, and that have since been deleted or had their change taken back. */
async function departedFrom(companies: Set<string>, { project, readings, isLeft }: Planner) {
  const { mode, revision, base, config, files } = project.subject;
  const members = isLeft ? (await Promise.all([...companies].map(readings.membersOf))).flat() : [];
  const missing = new Map(members.filter(([path]) => !isLeft?.(path)));
  const listed = new Set(missing.size && mode === 'whole' ? await revision?.list() : []);
  const isExcluded = excluder(config.exclude);
  const departed: [Planned, Reading][] = [];
  for (const [path, key] of missing) {
    const own = project.file(path);
    if (own ? own.unread : !revision || isExcluded(path) || listed.has(path)) continue;
    const after = (await project.open(path))?.content;
    if (!own && after && after.text !== (await base?.read(path))) continue;
    const [reading] = await readings.of(key);
    if (!reading) continue;
    const file: SourceFile = own ?? {
      path,
      shownPath: project.show(path),
      change: 'modified',
      kind: 'text',
      after,
      edits: [],
    };
    // A file that has only a new name is read under that name, so one line of it will do.
    const isRenamed = !after && files.some((other) => versionOf(other.after) === reading.version);
    const text = isRenamed ? (/^.*\S.*/m.exec(reading.text)?.[0] ?? '') : reading.text;
    departed.push([
      { file, key, units: [], isSummarised: !text },
      { ...reading, text },
    ]);
  }
  return departed;
}

function showWholeIfSmall({ file, units }: Planned, project: Project): void {
  const { after } = project.sides(file);
  const first = units.find(({ rows }) => rows.some(({ mark }) => mark !== '!'));
  if (
    !first ||
    !after ||
    file.change === 'whole' ||
    after.lines.length > LINES_OF_A_SMALL_FILE ||
    isLowYield(file.path)
  )
    return;
  first.surroundings = after.lines.flatMap((text, index) =>
    text.trim() && text.length < LONGEST_SURROUNDING_LINE ? index + 1 : [],
  );
}
