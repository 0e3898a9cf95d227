// A fix need not touch the faulty line, and a model's silence proves nothing. So a model is asked about later edits.
import { placeOf } from '../analysis/place.ts';
import { type Case, mayBearOn, recheck } from '../analysis/recheck.ts';
import { type Claim, stands } from '../core/claim.ts';
import { short } from '../core/digest.ts';
import { byId, type Entry, idOf } from '../core/entry.ts';
import type { SourceFile } from '../core/subject.ts';
import { basisAt, quoteAt, sameBase, versionOf, versionsOf } from '../ledger/entry.ts';
import { clueTo } from '../ledger/whereabouts.ts';
import { type Answers, groundsHold, lookUpsHold } from '../plan/answer.ts';
import type { Unit } from '../plan/unit.ts';
import { lookUp } from '../project/look-up.ts';
import type { Project } from '../project/project.ts';
import { changeFinder } from './evidence.ts';
import { answersOf, type State, type Update } from './state.ts';
import type { Workbench } from './workbench.ts';

/**
 * Without a session, stored answers are all that is remembered. One that claims a problem is weighed against the related
 * code that has been read since, and a refutation is stored with the claim.
 */
export async function recheckStored(bench: Workbench, state: State): Promise<Update> {
  const { project, analyst, options, readings, mask } = bench;
  const { plan, closed } = state;
  if (!analyst || !plan || options.sessionId !== undefined || options.posted?.length) return {};
  const answers = answersOf(state);
  const units = plan.files.flatMap((planned) => (closed?.has(planned.file) ? [] : planned.units));
  const justRead = units.filter((unit) => !plan.answers.has(unit) && answers.has(unit));
  const cases: (Case & { claim: Claim; unit: Unit })[] = [];
  for (const unit of units.filter((each) => plan.answers.has(each))) {
    const wasFixedBy = ({ fixedBy }: Claim) =>
      units.filter(({ file, symbol }) => fixedBy?.some((at) => at.path === file.path && at.symbol === short(symbol)));
    for (const claim of answers.get(unit)?.claims.filter(stands) ?? []) {
      if (!justRead.length && !claim.fixedBy) continue;
      const finding = { ...claim, ...quoteAt(await placeOf(claim, unit.file, project), claim.quote) };
      const changed = [...wasFixedBy(claim), ...(await mayBearOn(finding, justRead, project))];
      if (changed.length) cases.push({ finding, cause: unit.file.path, isEdited: false, changed, claim, unit });
    }
  }

  const { outcomes, error } = await recheck(analyst, cases);
  const weighed: Answers = new Map();
  for (const [{ claim, unit }, { fixedBy, reason }] of outcomes) {
    const answer = weighed.get(unit) ?? answers.get(unit);
    if (!answer) continue;
    const now: Claim = { ...claim, fixedBy };
    if (fixedBy) now.ruling = { sort: 'false', reason: mask(reason), grounds: fixedBy };
    weighed.set(unit, { ...answer, claims: answer.claims.map((other) => (other === claim ? now : other)) });
  }
  await readings.keep(weighed);
  const note = 'Stored findings could not be checked against the latest changes, which a fresh review would do';
  return { answers: [weighed], notes: error ? [`${note}: ${error.message}`] : [] };
}

/** Settles the model's findings of earlier rounds against the code that has changed since. */
export async function recheckOpen(
  { project, analyst, options }: Workbench,
  state: State,
  isPending = false,
): Promise<Update> {
  const { books } = state;
  if (!books) return {};
  const { balance, session, seen } = books;
  const changedSince = changeFinder(state, seen);
  const round = session.round + 1;
  const entries = byId(balance.open);
  const cases: (Case & { ifJudged: Entry })[] = [];
  for (const [id, entry] of entries) {
    const earlier = balance.earlier.get(id);
    // When another suspect has become its cause, the versions of the first say nothing any more.
    const was = earlier?.suspects?.includes(entry.cause) ? { ...earlier, versions: entry.versions } : earlier;
    // A model that is shown none of a finding's code could only guess that it is gone.
    if (was && isUnreadable(project.file(entry.finding.file))) continue;
    const judged = await asJudgedNow(project, entry, was, round);
    entries.set(id, judged);
    const isFoundAgain = entry.judgedIn === round && !was?.fixedBy;
    if (!was || entry.finding.rule || isFoundAgain) continue;

    // A recheck's word is a stored answer too. Without this, one wrong word would keep a real fix from ever passing.
    const isAskedAgain = Boolean(options.fresh && was.upheld);
    const showsFile = hasUnseenEdits(project, was, judged) || (isAskedAgain && !project.file(entry.finding.file));
    const isEdited = isAskedAgain || showsFile || (await hasNewSurroundings(project, was, judged));
    // Nothing tells what a comment's finding was judged on, so only its own code can have changed.
    const changed = was.judgedIn !== undefined || isEdited ? changedSince(isAskedAgain ? {} : was) : [];
    if (was.fixedBy && !isEdited && (await groundsHold(was.fixedBy, project))) {
      entries.set(id, { ...judged, judgedIn: was.judgedIn, fixedBy: was.fixedBy });
    } else if (isEdited || changed.length) {
      // Until a model answers, it keeps what it was last judged on, so that a later round asks again.
      const { versions, basis, lookUps, judgedIn, upheld } = was;
      entries.set(id, { ...entry, versions, basis, lookUps, judgedIn, upheld });
      // A pending report must not bring back a fixed finding that the finished review is about to weigh.
      if (isPending && analyst && was.fixedBy) entries.delete(id);
      const finding = { ...entry.finding, quote: was.finding.quote };
      cases.push({ finding, cause: entry.cause, lookUps, isEdited, showsFile, changed, ifJudged: judged });
    }
  }

  const { outcomes = [], error } = analyst && !isPending ? await recheck(analyst, cases) : {};
  for (const [{ ifJudged }, { fixedBy }] of outcomes) {
    // A fixed finding keeps its round, so that the code that fixed it is shown if it is ever in doubt again.
    const { judgedIn } = balance.earlier.get(idOf(ifJudged)) ?? ifJudged;
    entries.set(idOf(ifJudged), fixedBy ? { ...ifJudged, judgedIn, fixedBy } : { ...ifJudged, upheld: true });
  }
  const open = [...entries.values()].filter(({ fixedBy }) => !fixedBy);
  // The grounds are needed only to overrule a stored answer that goes on claiming the finding.
  const refuted = [...entries.values()]
    .filter(({ fixedBy }) => fixedBy)
    .map((entry) => (balance.claimed.has(idOf(entry)) ? entry : { ...entry, fixedBy: undefined }));
  return {
    books: { ...books, balance: { ...balance, open, fixed: [...balance.fixed, ...refuted] } },
    notes: error ? [`Open findings could not be checked against the latest changes: ${error.message}`] : [],
  };
}

const isUnreadable = (file?: SourceFile) => file && !file.after && file.change !== 'deleted';

/** Whether a finding's file was edited by a commit that this review does not cover, so that no unit has the edit. */
function hasUnseenEdits(project: Project, was: Entry, { cause, finding, versions }: Entry): boolean {
  if (cause !== finding.file || !was.versions.after || versions.after === was.versions.after) return false;
  const file = project.file(cause);
  if (!file) return true;
  if (file.change === 'whole' || file.after?.known) return false;
  return !sameBase(was.versions, versionsOf(file)) && versionOf(file.before) !== was.versions.after;
}

/** Whether the code around a finding, or what was looked up for it, has changed since it was judged. */
async function hasNewSurroundings(project: Project, was: Entry, now: Entry): Promise<boolean> {
  const file = project.file(now.finding.file);
  // Hunks may be about another part of its file.
  const isInSight =
    !file?.after?.known ||
    sameBase(was.versions, versionsOf(file)) ||
    [file.before, file.after].some((side) => side?.text.includes(clueTo(was)));
  const hasNewText = now.versions.after !== was.versions.after || now.cause !== now.finding.file;
  return (isInSight && hasNewText && now.basis !== was.basis) || !(await lookUpsHold(was.lookUps ?? [], project));
}

/** The entry as it is once a model has judged it on today's code. Its base stays that of the change that brought it. */
async function asJudgedNow(project: Project, entry: Entry, was: Entry | undefined, round: number): Promise<Entry> {
  const { before, edits } = (was?.versions.after ? was : entry).versions;
  const after = versionOf((await project.open(entry.cause))?.content);
  return {
    ...entry,
    versions: { ...entry.versions, before, edits, after },
    basis: await basisAt(await project.open(entry.finding.file), entry.finding.line),
    lookUps: await Promise.all(
      (entry.lookUps ?? []).map(async ({ query }) => ({ query, digest: (await lookUp(query, project)).digest })),
    ),
    judgedIn: round,
    upheld: was?.upheld,
  };
}
