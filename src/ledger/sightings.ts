import { digest } from '../digest.ts';
import type { Content, SourceFile } from '../input/subject.ts';
import type { Job } from '../job.ts';
import { memoize } from '../memoize.ts';
import { pace } from '../pace.ts';
import type { Task } from '../plan/task.ts';
import type { RuleFinding } from '../rules/rule.ts';
import { anchorAt } from './anchor.ts';
import type { Claim } from './answers.ts';
import { quoted, type Sighting } from './entry.ts';
import { type Place, placeIn, placeOf } from './place.ts';

export const versionOf = (content?: Content): string => (content ? digest(content.text).slice(0, 16) : '');

export const versionsOf = ({ before, after, change }: SourceFile) => ({
  before: versionOf(change === 'whole' ? after : before),
  after: versionOf(after),
});

/** Everything that the rules and the model's answers claim so far, not yet merged and without ids. */
export async function sightingsOf(job: Job): Promise<Sighting[]> {
  const versions = memoize(versionsOf);
  const sightings: Sighting[] = [];
  for (const [file, { findings }] of job.classified) {
    for (const finding of findings) {
      await pace();
      sightings.push({ ...(await fromRule(job, file, finding)), cause: file.path, versions: versions(file) });
    }
    for (const task of job.tasks.get(file) ?? []) {
      for (const claim of task.answer?.claims ?? []) {
        sightings.push({ ...(await fromModel(job, task, claim)), cause: file.path, versions: versions(file) });
      }
    }
  }
  return sightings;
}

async function fromRule(
  { library, mask }: Job,
  file: SourceFile,
  { line, endLine = line, trace, ...rule }: RuleFinding,
) {
  const { after } = library.sides(file);
  const place = after ? placeIn(after, line, endLine) : { path: file.path, line, range: { start: line, end: endLine } };
  const finding = {
    id: '',
    ...quoted(place),
    ...rule,
    title: mask(rule.title),
    description: mask(rule.description),
    suggestion: mask(rule.suggestion),
    source: 'rule' as const,
    trace: trace?.map((step) => ({ file: file.path, line: step.line, note: mask(step.note) })),
  };
  return { finding, place, anchor: await anchorAt(place) };
}

async function fromModel({ library }: Job, { unit, basis, answer }: Task, claim: Claim) {
  const place = placeOf(library, unit, claim);
  const { severity, category, title, description, suggestion } = claim;
  const finding = {
    id: '',
    ...quoted(place, claim.quote),
    severity,
    category,
    title,
    description,
    suggestion,
    source: 'model' as const,
    unchallenged: claim.challenged ? undefined : true,
    replacement: replacementAt(place, claim),
  };
  return { finding, place, anchor: await anchorAt(place, claim.quote), basis, lookUps: answer?.lookUps };
}

/** The quoted lines with the model's fix in place, when that is exact and no secret is involved. */
function replacementAt({ document, range, removed }: Place, { quote, fix }: Claim): string | undefined {
  if (!fix || !document || removed) return undefined;
  const [masked, real] = [document.lines, document.unmaskedLines].map((lines) =>
    lines.slice(range.start - 1, range.end).join('\n'),
  );
  const parts = masked === real ? real?.split(quote) : undefined;
  return parts?.length === 2 && fix.trim() !== quote ? parts.join(fix.trim()) : undefined;
}
