import { FIND_PROMPT } from '../analysis/prompts.ts';
import { digest } from '../digest.ts';
import type { SourceFile } from '../input/subject.ts';
import type { Job } from '../job.ts';
import { loadAnswer } from '../ledger/answers.ts';
import { pace } from '../pace.ts';
import { callerFinder } from './callers.ts';
import { guidelineReader } from './guidelines.ts';
import { packsOf } from './packs.ts';
import type { Pack, Task } from './task.ts';
import type { Snippet, Unit } from './unit.ts';

/** Gives every unit its context and its key, takes the answers that the ledger holds, and packs the rest. */
export async function plan(job: Job, unitsByFile: Map<SourceFile, Unit[]>): Promise<Pack[]> {
  const { library, options, instructions, subject } = job;
  const index = await library.index();
  const callersOf = await callerFinder([...unitsByFile.values()].flat(), library);
  const guidelinesOf = guidelineReader(subject.base, job.notes);
  const asked = digest(FIND_PROMPT, instructions, options.settings.model?.name);
  const keys = new Set<string>();

  for (const [file, units] of unitsByFile) {
    const guidelines = await guidelinesOf(file.path);
    const rules = digest(asked, guidelines);
    const definitionsOf = await index.definitions.finderFor(file);
    const tasks: Task[] = [];
    for (const unit of units) {
      await pace(options.signal);
      unit.context = interleave(await definitionsOf(unit), await callersOf(unit));
      const basis = digest(unit.digest, unit.context.map((snippet) => snippet.digest).sort());
      let key = digest(rules, basis);
      // Units with the same text can get different answers, and one must not overwrite the other.
      for (let copy = 0; keys.has(key); copy++) key = digest(rules, basis, file.path, copy ? tasks.length : 0);
      keys.add(key);
      const task: Task = { unit, guidelines, basis, key };
      const answer = options.fresh || !options.settings.model ? undefined : await loadAnswer(job, key);
      tasks.push({ ...task, answer, reused: Boolean(answer) });
    }
    job.tasks.set(file, tasks);
  }

  const all = [...job.tasks.values()].flat();
  const packs = [
    ...(await packsOf(all.filter(({ answer }) => !answer))),
    ...(await packsOf(all.filter(({ answer }) => answer?.awaitsChallenge))),
  ];
  job.step(`Planned ${packs.length} call(s)`, job.model ? packs.length : 0);
  return packs;
}

const interleave = (a: Snippet[], b: Snippet[]): Snippet[] =>
  (a.length > b.length ? a : b).flatMap((_, index) => [a[index] ?? [], b[index] ?? []].flat());
