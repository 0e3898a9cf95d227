import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { stands } from '../core/claim.ts';
import type { Entry, Session } from '../core/entry.ts';
import { additionOf, overlaps } from '../core/lines.ts';
import { memoize } from '../core/memoize.ts';
import type { SourceFile } from '../core/subject.ts';
import { isMissingFolder } from '../input/objects.ts';
import { rangeOf, sameBase, versionsOf } from '../ledger/entry.ts';
import { documentAt, type Evidence } from '../ledger/evidence.ts';
import { clueBeside, clueTo } from '../ledger/whereabouts.ts';
import { markOf, type Unit } from '../plan/unit.ts';
import type { Document } from '../project/document.ts';
import { applyRules, ruleFamily } from '../rules/registry.ts';
import { claimsOf, type State } from './state.ts';
import type { Workbench } from './workbench.ts';

const MOST_FILES_SEARCHED = 20;
const SHORTEST_CLUE = 8;

/** The units of this review's files, each with the round in which it first appeared. */
export function unitsSeen({ plan, closed = new Map() }: State, { seen, round }: Session): Session['seen'] {
  const rounds = new Map(seen);
  const planned = (plan?.files ?? []).map(({ file, units }) => [file, { marks: units.map(markOf) }] as const);
  return [...new Map<SourceFile, { marks: string[] }>([...planned, ...closed])].map(
    ([{ path, oldPath = path }, { marks }]) => {
      const earlier = rounds.get(path) ?? rounds.get(oldPath);
      return [path, Object.fromEntries(marks.map((mark) => [mark, earlier?.[mark] ?? round + 1]))];
    },
  );
}

/** Gives the units that have appeared since an entry was last judged. */
export function changeFinder({ plan }: State, seen: Session['seen']): (entry: Pick<Entry, 'judgedIn'>) => Unit[] {
  const rounds = new Map(seen);
  const since = memoize((round: number) =>
    (plan?.files ?? []).flatMap(({ file, units }) =>
      units.filter((unit) => (rounds.get(file.path)?.[markOf(unit)] ?? 0) > round),
    ),
  );
  return ({ judgedIn = 0 }) => since(judgedIn);
}

/** Reads all that the ledger needs in order to follow `open`. Of the other `paths` it needs only the files. */
export async function gatherEvidence(
  bench: Workbench,
  state: State,
  seen: Session['seen'],
  open: Entry[],
  paths: string[],
): Promise<Evidence> {
  const { subject, project } = bench;
  const renamed = new Map(
    subject.files.flatMap((file) => (file.change === 'renamed' ? [[file.oldPath, file] as const] : [])),
  );
  const fileAt = (path: string) => project.file(path) ?? renamed.get(path);
  const outside = new Map<string, Document | undefined>();
  const read = async (path: string) => {
    if (fileAt(path)) return;
    const document = await project.open(path);
    const holds = (listed: string) => (isMissingFolder(listed) ? path.startsWith(listed) : listed === path);
    if (document || !(await subject.revision?.list())?.some(holds)) outside.set(path, document);
  };
  const followed = open.flatMap((entry) => [entry, ...(entry.linked ?? [])]);
  for (const path of new Set([...paths, ...followed.flatMap(({ finding, cause }) => [finding.file, cause])]))
    await read(path);
  const written = new Map<string, number | undefined>();
  for (const path of new Set([
    ...followed.map(({ cause }) => cause),
    ...claimsOf(state).map(({ cause }) => cause.path),
  ]))
    written.set(path, (await lstat(join(subject.project, path)).catch(() => undefined))?.ctimeMs);

  const changedSince = changeFinder(state, seen);
  const cut = new Set(state.plan?.files.map(({ file }) => file));
  const evidence: Evidence = {
    files: subject.files,
    answersFor: subject.answersFor,
    isWholeChange: subject.isWholeChange,
    hasProject: Boolean(subject.revision),
    fileAt,
    sides: project.sides,
    outside,
    writtenAt: (path) => written.get(path),
    isClassified: (file) => Boolean(state.classified?.has(file)),
    isCut: (file) => cut.has(file) && !state.closed?.has(file),
    changedSince: (entry) => changedSince(entry).filter((unit) => !unit.sinceLastRead),
    isRuleSatisfied: (entry) => isRuleSatisfied(entry),
  };
  const isRuleSatisfied = ruleChecker(bench, state, evidence);

  // Code that has left its file may have gone to one that is not under review.
  const lost = open.filter((entry) => !documentAt(entry.finding.file, evidence)?.content.text.includes(clueTo(entry)));
  for (const clueOf of subject.revision && !subject.isWholeChange ? [clueTo, clueBeside] : []) {
    const clues = lost.map(clueOf).filter((clue) => clue.length >= SHORTEST_CLUE);
    for (const path of (await project.search(clues)).slice(0, MOST_FILES_SEARCHED)) await read(path);
  }
  return evidence;
}

/** A rule is silent on the old lines of a change too. So its silence counts on the same base, or about the whole file. */
function ruleChecker({ options, subject }: Workbench, state: State, evidence: Evidence): Evidence['isRuleSatisfied'] {
  const onWhole = memoize(({ path, content, unmaskedLines }: Document) => {
    const edits = [additionOf({ start: 1, end: unmaskedLines.length })];
    // As added, because rules report more of new code than of code that is only read whole.
    const file = { path, shownPath: path, change: 'added', kind: 'text', after: content, edits } as const;
    return applyRules(file, subject.config, subject.revision);
  });
  const overruled = claimsOf(state).filter(({ claim }) => claim.rule && !stands(claim));

  return async (entry) => {
    const { finding, versions } = entry;
    const [file, document] = [evidence.fileAt(finding.file), documentAt(finding.file, evidence)];
    const isItsClaim = ({ rule, line, endLine = line }: { rule?: string; line: number; endLine?: number }) =>
      rule === finding.rule && overlaps(rangeOf(entry), { start: line, end: endLine });
    if (overruled.some(({ claim, cause }) => cause === file && isItsClaim(claim))) return true;
    const family = ruleFamily(finding.rule ?? '');
    if (finding.category === 'dependency_risk') {
      const wasAsked =
        !finding.rule?.startsWith('osv/') ||
        (options.settings.osvUrl && !options.offline && !options.dryRun && !state.hasMore && !state.errors.length);
      const now = file && versionsOf(file);
      return Boolean(
        wasAsked &&
        file &&
        now &&
        now.after !== versions.after &&
        !file.after?.lossy &&
        !state.classified?.get(file)?.unfinished.includes(family) &&
        sameBase(now, versions),
      );
    }
    if (!document || document.content.known) return false;
    const results = await onWhole(document);
    return !results.some((result) => result.family === family && (result.note ?? result.findings.some(isItsClaim)));
  };
}
