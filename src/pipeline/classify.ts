import { short } from '../core/digest.ts';
import { messageOf } from '../core/errors.ts';
import { pace } from '../core/pace.ts';
import type { SourceFile } from '../core/subject.ts';
import { mayRelyOn } from '../plan/plan.ts';
import type { Planned } from '../plan/readings.ts';
import type { Receipt } from '../plan/receipt.ts';
import { unitsOf } from '../plan/units.ts';
import { isOff } from '../rules/registry.ts';
import { readSession } from '../store/sessions.ts';
import type { Classified } from './free-stage.ts';
import { isLeft, type State, type Update } from './state.ts';
import type { Workbench } from './workbench.ts';

/** A larger review goes round the graph several times, so that its memory follows the work in flight. */
const ROWS_IN_A_BATCH = 60_000;
const CHARACTERS_IN_A_ROW = 200;

/** The free stage, for the next batch of files. What is left for a model, and has no receipt, is cut into units. */
export async function classify(bench: Workbench, state: State): Promise<Update> {
  const { subject, options, project, readings, analyst } = bench;
  if (subject.config.rules) (await import('../rules/rule-ids.ts')).checkRuleIds(Object.keys(subject.config.rules));
  const [classified, closed, companies] = [new Map(state.classified), new Map(state.closed), new Set(state.companies)];
  const waiting = subject.files.filter((file) => !file.unread && !classified.has(file));
  const receiptOf = analyst && !options.fresh ? await receiptFinder(bench) : undefined;
  const cut: Planned[] = [];
  const secretive: SourceFile[] = [];
  let [rows, taken] = [0, 0];
  for (const file of waiting) {
    if (rows > ROWS_IN_A_BATCH && !options.dryRun) break;
    await pace(options.signal);
    const facts = await bench.freeStage.examine(file);
    const { decision, leads } = facts;
    classified.set(file, facts);
    taken++;
    if (!(analyst ?? options.dryRun)) continue;
    if (!isLeft(facts)) {
      secretive.push(file);
      continue;
    }

    const left = short(decision);
    const receipt = await receiptOf?.(file, left);
    if (receipt) {
      closed.set(file, { status: 'cached', marks: receipt.marks });
      companies.add(receipt.company);
      if (receipt.hasSecrets) secretive.push(file);
      continue;
    }
    // Cut here and not in the plan, while the file's syntax trees are still at hand.
    const summary = decision.kind === 'summary' ? decision.summary : undefined;
    const units = await unitsOf(
      { file, edits: decision.kind === 'read' ? decision.edits : [], summary, leads },
      project,
    );
    cut.push({ file, key: await readings.keyOf(file), units, left, isSummarised: summary !== undefined });
    // Long lines count as several, and so does a large file of which little has changed.
    const ofUnits = units.reduce((sum, unit) => sum + unit.rows.length + 4, 0);
    rows += Math.max(ofUnits, (file.after?.text.length ?? 0) / CHARACTERS_IN_A_ROW);
  }

  const later = waiting.slice(taken);
  // A secret that one file shows to be one is masked in all, so the masker sees every file before any is sent.
  const hasClaims = [...classified.values()].some(({ claims }) => claims.length);
  for (const file of [...(cut.length || hasClaims ? secretive : []), ...(state.classified ? [] : later)]) {
    await pace(options.signal);
    project.learnSecrets(file);
  }
  if (later.length) bench.index.expectEverything();
  const errors = later.length ? [] : await addAdvisories(bench, classified);
  return { classified, closed, companies, cut, hasMore: later.length > 0, errors };
}

/** Finds the receipts that spare a file all further work. */
async function receiptFinder(bench: Workbench) {
  const { options, store, readings, looks } = bench;
  const session = options.sessionId === undefined ? undefined : await readSession(store, options.sessionId);
  const open = [...(session?.entries ?? []), ...(options.posted ?? [])].filter(({ finding }) => !finding.rule);
  const judged = open.reduce((first, { judgedIn = 0 }) => Math.min(first, judgedIn), Infinity);
  const seen = new Map(session?.seen);
  return async (file: SourceFile, left: string): Promise<Receipt | undefined> => {
    const receipt = await readings.receiptOf(file, left);
    if (!receipt || receipt.looks < looks || !(await mayRelyOn(receipt.company, bench))) return undefined;
    // A recheck is shown the units that are new since its findings were judged.
    return receipt.marks.every((mark) => (seen.get(file.path)?.[mark] ?? Infinity) <= judged) ? receipt : undefined;
  };
}

/** Gives the service's error, if there is one. */
async function addAdvisories(
  { options, subject: { config } }: Workbench,
  classified: Map<SourceFile, Classified>,
): Promise<string[]> {
  const { settings, offline, dryRun, signal } = options;
  if (!settings.osvUrl || offline || dryRun || (isOff('osv/vulnerable', config) && isOff('osv/malicious', config)))
    return [];
  const { knownVulnerabilities } = await import('../rules/dependencies/osv.ts');
  try {
    const byPath = await knownVulnerabilities([...classified.keys()], settings.osvUrl, signal);
    for (const [{ path }, { claims }] of classified)
      claims.push(...(byPath.get(path) ?? []).filter(({ rule }) => !isOff(rule, config)));
    return [];
  } catch (error) {
    signal?.throwIfAborted();
    return [messageOf(error)];
  }
}
