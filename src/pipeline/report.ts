import { placeOf } from '../analysis/place.ts';
import { noModelHint } from '../config/programs.ts';
import type { Entry } from '../core/entry.ts';
import { type FileStatus, type Finding, Report } from '../core/report.ts';
import type { SourceFile } from '../core/subject.ts';
import { conclude, coveredCount } from '../core/verdict.ts';
import { masked } from '../ledger/entry.ts';
import type { News } from '../ledger/session.ts';
import { answersOf, type Books, claimsOf, isLeft, type State, statusFinder } from './state.ts';
import type { Workbench } from './workbench.ts';

const NO_USAGE = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: null };

/** The one way out for a review, pending or final: decides the verdict, and validates the result. */
export async function reportOf(
  bench: Workbench,
  state: State,
  { balance }: Books,
  news: News,
  pending: boolean,
): Promise<Report> {
  const { subject, options, project, store, analyst, mask } = bench;
  const files = statusesOf(bench, state);
  const answers = [...answersOf(state).values()];
  const usage = analyst?.model.usage() ?? NO_USAGE;
  const repeated = news.stillOpen.filter(({ brief }) => options.repeatOpen && !brief);
  const shown = <Item extends { file: string }>(item: Item) => ({ ...item, file: project.show(item.file) });
  const listed = (entries: Entry[]) =>
    entries.map(({ finding }): Finding => ({ ...shown(masked(finding, mask)), trace: finding.trace?.map(shown) }));
  const carriedOver = balance.open.filter(({ finding }) => !balance.claimed.has(finding.id));
  const sorted = async (sort: 'minor' | 'false') => {
    const claims = claimsOf(state).filter(({ claim }) => claim.ruling?.sort === sort);
    const remarks = new Map<string, Report['metadata']['dropped'][number]>();
    for (const { claim, cause } of claims) {
      const { path, line } = await placeOf(claim, cause, project);
      // A finding that stays open is not minor as well, whatever a later reading made of it.
      const isOpen = carriedOver.some(
        ({ finding }) => finding.file === path && finding.line === line && finding.category === claim.category,
      );
      if (sort === 'minor' && isOpen) continue;
      remarks.set(
        `${line} ${path} ${claim.title}`,
        shown({ file: path, line, title: mask(claim.title), reason: `refuted: ${claim.ruling?.reason}` }),
      );
    }
    return [...remarks.values()];
  };
  const read = new Set(files.flatMap(({ path, status }) => (status === 'reviewed' || status === 'cached' ? path : [])));
  const leads = [...(state.classified ?? [])].flatMap(([{ shownPath: file }, classified]) =>
    read.has(file) ? [] : classified.leads.map(({ line, note, rule }) => ({ file, line, title: mask(note), rule })),
  );

  const gaps = mask(gapsOf(bench, state, files, pending, news.lost));
  return Report.parse({
    ...conclude({ fresh: news.fresh.length, stillOpen: news.stillOpen.length, gaps, files }),
    pending,
    path:
      read.size ||
      answers.some(({ looks }) => looks) ||
      state.rulings?.size ||
      balance.open.some(({ finding }) => finding.source === 'model')
        ? 'ai'
        : 'deterministic',
    findings: listed([...news.fresh, ...repeated]).sort(
      (a, b) => Number(b.severity === 'critical') - Number(a.severity === 'critical'),
    ),
    stillOpen: listed(news.stillOpen.filter((entry) => !repeated.includes(entry))),
    fixed: listed(news.fixed),
    minor: await sorted('minor'),
    openElsewhere: listed(news.elsewhere),
    metadata: {
      analyzedAt: new Date().toISOString(),
      model: options.offline ? undefined : options.settings.model?.name,
      filesChanged: subject.files.map(({ shownPath }) => shownPath),
      tokenCostSaved: usage.calls === 0,
      files,
      usage,
      ...(gaps && { hasGaps: true }),
      dismissed: balance.dismissed.length,
      dropped: [
        ...answers.flatMap(({ unplaced }) => unplaced),
        ...(await sorted('false')),
        ...balance.dropped.map(shown),
      ].map((claim) => ({ ...claim, title: mask(claim.title), reason: mask(claim.reason) })),
      leads,
      errors: state.errors.map(mask),
      notes: [...new Set([...subject.notes, ...state.notes, ...store.notes, ...(news.lost ? [news.lost] : [])])].map(
        mask,
      ),
      dryRun: state.dryRun,
    },
  } satisfies Report);
}

function statusesOf({ subject, options, project, analyst, looks, mask }: Workbench, state: State): FileStatus[] {
  const statusOfUnits = statusFinder(state, looks);
  const planned = new Map(state.plan?.files.map(({ file, units }) => [file, units]));
  const whyUnread = options.dryRun
    ? 'a dry run sends nothing'
    : analyst
      ? 'still being reviewed'
      : `${options.offline ? 'offline' : 'no model is configured'}, so only the rules read it`;

  function statusOf(file: SourceFile): Omit<FileStatus, 'path'> {
    const [units, kind] = [planned.get(file), state.classified?.get(file)?.decision.kind];
    const closed = state.closed?.get(file);
    if (closed) return closed;
    if (kind === 'unreadable') return { status: 'unreviewed' };
    if (!units)
      return kind === 'inert' || kind === 'skipped'
        ? { status: kind }
        : { status: 'unreviewed', why: kind ? whyUnread : 'still being reviewed' };
    const { status, why } = statusOfUnits(units);
    return { status, why: why ?? (status === 'unreviewed' ? whyUnread : undefined) };
  }

  // A file that has left the review is named only if its going could not be read.
  const departed = [...planned.keys()].filter(
    (file) => project.file(file.path) !== file && statusOf(file).status === 'unreviewed',
  );
  return [...subject.files, ...departed].map((file) => {
    const { status: reached, why } = file.unread ?? statusOf(file);
    const { decision, notes = [] } = state.classified?.get(file) ?? {};
    const status = decision?.kind === 'read' && decision.why ? 'unreviewed' : reached;
    // What a model saw in place of the file's lines is said only if one did.
    const [seen, decided] = decision?.kind === 'summary' ? [decision.why] : [file.seen, decision?.why];
    const reasons = [why, status !== 'unreviewed' && seen, decided, ...notes].filter(Boolean).join('; ');
    return { path: file.shownPath, status, ...(reasons && { why: mask(reasons) }) };
  });
}

/** What keeps the review from being complete, in words. */
function gapsOf({ options }: Workbench, state: State, files: FileStatus[], pending: boolean, lost?: string): string {
  const unreviewed = files.filter(({ status }) => status === 'unreviewed');
  const { settings, offline, dryRun } = options;
  const needsModel = [...(state.classified?.values() ?? [])].some(isLeft);
  const [error] = state.errors.map((message) => message || 'The review failed.');
  const cause = error ?? (needsModel && !settings.model && !offline && !dryRun ? noModelHint() : undefined);
  return [
    unreviewed.length &&
      `${unreviewed.length} of ${coveredCount(files)} file(s) not reviewed${cause || pending ? '.' : ` (${unreviewed[0]?.why}).`}`,
    cause,
    pending && 'The review is still running: call again with the same arguments for the rest.',
    lost,
  ]
    .filter(Boolean)
    .join(' ');
}
