import type { Content, Revision, SourceFile } from '../../core/subject.ts';
import type { Language } from '../../lang/language.ts';
import { parserFor } from '../../lang/parser.ts';
import type { RuleResult } from '../rule.ts';
import { analyse, type Analysis } from './analyse.ts';
import { judgeByCallers } from './callers.ts';
import { created, isWritten } from './changes.ts';
import { describe } from './describe.ts';
import { withExcuses } from './excuses.ts';

export async function fileFlows(
  file: SourceFile,
  content: Content,
  syntax: Language,
  revision?: Revision,
): Promise<RuleResult> {
  const language = await syntax.flows?.();
  if (!language) return { findings: [], note: 'the flow rules leave out this language' };
  const parse = await parserFor(syntax);
  const after = analyse(parse, content, language);
  if (!after) return { findings: [], note: 'too large or too complex for the flow rules' };

  let { flows } = after;
  if (file.before && flows.length > 0) {
    const before = analyse(parse, file.before, language);
    // A flow that loses its excuse is new.
    const excused = (side: Analysis) => withExcuses(side.flows, side.code, false);
    flows = before
      ? created(excused(before), { ...after, flows: excused(after) }, file.edits)
      : flows.filter((flow) => isWritten(file.edits, after, flow));
  }
  const isWhole = file.change === 'whole';
  if (revision) flows = await judgeByCallers(flows, { path: file.path, text: content.text }, revision, isWhole);
  const result = describe(withExcuses(flows, after.code, isWhole), after, file.edits, language);
  // The parts that a diff shows are not expected to parse.
  if (after.errorLine === undefined || content.known) return result;
  return { ...result, note: `line ${after.errorLine} does not parse, so the flow rules may miss what is near it` };
}
