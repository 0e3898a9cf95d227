// The stages between the free one and the ledger.
import { analyze } from '../analysis/analyze.ts';
import { challengeRules } from '../analysis/challenge-rules.ts';
import { dryRun } from '../analysis/dry-run.ts';
import { linkAcrossCalls } from '../analysis/link.ts';
import type { Claim } from '../core/claim.ts';
import { groupBy } from '../core/group.ts';
import type { SourceFile } from '../core/subject.ts';
import type { Answer } from '../plan/answer.ts';
import { type Pack, packsOf, restOf } from '../plan/packs.ts';
import { plan } from '../plan/plan.ts';
import { markOf, type Unit } from '../plan/unit.ts';
import { triage } from '../triage/triage.ts';
import { answersOf, isLeft, type State, statusFinder, type Update } from './state.ts';
import type { Workbench } from './workbench.ts';

/** One call finds more in a change than several, and repeats less. Whole files have more to report for their size. */
const PACK_TOKENS = { change: 60_000, whole: 20_000 };
/** A pack's look-ups and challenge send it again, and a small budget should finish some packs. */
const PACKS_IN_A_BUDGET = 4;
const FEWEST_PACK_TOKENS = 2000;

export async function planCalls(bench: Workbench, state: State): Promise<Update> {
  const { subject, options, project, looks } = bench;
  const { cut = [], companies = new Set<string>(), classified, hasMore } = state;
  const { settings, maxTokens = settings.maxTokens } = options;
  const planned = await plan(cut, {
    ...bench,
    ignoresStored: Boolean(options.fresh) || !settings.model,
    signal: options.signal,
    companies,
    isLeft: hasMore
      ? undefined
      : (path) => {
          const file = project.file(path);
          const facts = file && classified?.get(file);
          return Boolean(facts && isLeft(facts));
        },
    async unproved(change) {
      const decision = await triage(change, subject, options.focus);
      return decision.kind === 'inert' ? [] : decision.kind === 'read' ? decision.edits : change.edits;
    },
  });

  // The units of one pack are due the same steps: a look, or only the challenge.
  const stepOf = (answer?: Answer) =>
    !answer || answer.looks < looks
      ? (answer?.looks ?? 0)
      : answer.claims.some(({ ruling }) => !ruling)
        ? looks
        : undefined;
  const due = groupBy(
    planned.files.flatMap(({ units }) => units),
    (unit) => stepOf(planned.answers.get(unit)),
  );
  due.delete(undefined);
  const size = Math.min(PACK_TOKENS[subject.mode], Math.max(FEWEST_PACK_TOKENS, maxTokens / PACKS_IN_A_BUDGET));
  const packs: Pack[] = [];
  for (const units of due.values()) packs.push(...(await packsOf(units, size)));
  const { files = [], answers = [] } = state.plan ?? {};
  return {
    plan: { files: [...files, ...planned.files], answers: new Map([...answers, ...planned.answers]) },
    companies: planned.companies,
    cut: [],
    packs,
    dryRun: options.dryRun ? await dryRun(bench, packs, planned.answers, looks, settings.model) : undefined,
  };
}

export async function analyzePack({ analyst, readings, looks }: Workbench, state: State, pack: Pack): Promise<Update> {
  if (!analyst || !state.plan) return {};
  const stored = state.plan.answers;
  const isUnread = (unit: Unit, answers = stored) => (answers.get(unit)?.looks ?? 0) < looks;
  const refusal = analyst.model.refusal();
  // A challenge that is still due may fit what is left of the budget.
  const { answers, failures } =
    refusal && pack.some((unit) => isUnread(unit))
      ? { answers: new Map<Unit, Answer>(), failures: new Map(pack.map((unit) => [unit, refusal])) }
      : await analyze(analyst, {
          pack,
          rest: restOf(pack, state.packs ?? []),
          answers: stored,
          looks,
          keep: (part) => readings.keep(part),
        });

  const unread = [...failures].filter(([unit]) => isUnread(unit, answers));
  const unchallenged = [...failures].filter(
    ([unit]) => !isUnread(unit, answers) && answers.get(unit)?.claims.some(({ ruling }) => !ruling),
  );
  const messages = (isBudget: boolean) =>
    unread.flatMap(([, error]) => ((error.failure === 'budget') === isBudget ? error.message : []));
  return {
    answers: [answers],
    failures: [new Map(unread.map(([unit, { message }]) => [unit, message]))],
    errors: messages(false),
    notes: [...messages(true), ...unchallenged.map(([, { message }]) => `Some findings are unchallenged: ${message}`)],
  };
}

/** What no single pack can settle: the claims of rules, and one cause that two calls found. */
export async function challengeTheRest({ analyst, readings }: Workbench, state: State): Promise<Update> {
  if (!analyst) return {};
  const ofRules = [...(state.hasMore ? [] : (state.classified ?? []))].flatMap(([file, { claims }]) =>
    claims.map((claim): [SourceFile, Claim] => [file, claim]),
  );
  const [{ rulings, error }, linked] = await Promise.all([
    challengeRules(analyst, ofRules),
    linkAcrossCalls(analyst, answersOf(state)),
  ]);
  await readings.keep(linked);
  await readings.flush();
  const isAllRead =
    state.failures.every(({ size }) => !size) &&
    ![...(state.closed?.values() ?? [])].some(({ status }) => status === 'unreviewed');
  if (state.plan && !state.hasMore && isAllRead) await readings.markFinished();
  return {
    rulings: state.hasMore ? undefined : rulings,
    answers: [linked],
    notes: error ? [`Some findings of rules are unchallenged: ${error.message}`] : [],
  };
}

/** Ends a batch. Of its units, only those with claims are kept. */
export async function closeBatch({ project, looks }: Workbench, state: State): Promise<Update> {
  const [closed, statusOf] = [new Map(state.closed), statusFinder(state, looks)];
  const answers = new Map([...answersOf(state)].filter(([, { claims, unplaced }]) => claims.length + unplaced.length));
  const files = (state.plan?.files ?? []).flatMap((planned) => {
    if (!closed.has(planned.file))
      closed.set(planned.file, { ...statusOf(planned.units), marks: planned.units.map(markOf) });
    const units = planned.units.filter((unit) => answers.has(unit));
    return units.length ? { ...planned, units } : [];
  });
  project.forget();
  return { closed, plan: { files, answers }, packs: [] };
}
