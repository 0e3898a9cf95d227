import { posix } from 'node:path';
import { additionTest, lineFinder } from '../core/added-lines.ts';
import type { Lead } from '../core/claim.ts';
import { once } from '../core/memoize.ts';
import type { Revision } from '../core/subject.ts';
import { HARMS } from '../lang/flow/kinds.ts';
import type { Sink } from '../lang/flow/table.ts';
import { isTestCode } from '../lang/path-roles.ts';
import { REQUEST_DATA, unescapedOutputs } from '../lang/templates.ts';
import type { Rule, RuleFinding } from './rule.ts';

const RULE = 'template/unescaped-output';
const VARIABLE = /^[$@]?(\w+(?:\.\w+)*)$/;
/** Each costs a look at the files that render the template. */
const MAX_TRACED = 10;

/** Output that a template does not escape. It is a finding when it is plainly request data, and otherwise a lead. */
export const templateRule: Rule = async ({ path, after, edits }, revision) => {
  const outputs = after ? unescapedOutputs(path, after.text) : [];
  if (!after || outputs.length === 0) return { findings: [] };
  if (isTestCode(path, after.text)) return { findings: [], note: 'the template rule leaves out tests' };
  const [lineAt, isAdded] = [lineFinder(after.text), additionTest(edits)];
  const added = outputs
    .map((output) => ({ ...output, line: lineAt(output.offset) }))
    .filter(({ line }) => isAdded(line));
  const findings = new Map<number, RuleFinding>();
  const leads: Lead[] = [];
  const supplierOf = revision && suppliersFor(path, revision);
  const isFragment = once(async () => revision !== undefined && isGivenParameters(path, revision));
  for (const { expression, line, isCode } of added) {
    const shown = `\`${expression.replace(/[`\s]+/g, ' ').slice(0, 80)}\``;
    const isDirect = !isCode && REQUEST_DATA.test(expression) && !(await isFragment());
    const at = isDirect || isCode ? undefined : await supplierOf?.(expression);
    if (isDirect || at) findings.set(line, describe(line, `${shown} is request data${at ? ` from ${at}` : ''}`));
    else leads.push({ rule: RULE, line, note: `${shown} is not escaped: cross-site scripting if a user wrote it` });
  }
  return { findings: [...findings.values()], leads };
};

/** A JSP page that includes another sets its `param` values, so they are not the request's. */
async function isGivenParameters(path: string, revision: Revision): Promise<boolean> {
  if (!/\.jsp[fx]?$/i.test(path)) return false;
  const pages = (await revision.list()).filter((other) => /\.(?:jsp[fx]?|tag)$/i.test(other));
  const includers = await revision.search([`${posix.basename(path)}">`], pages);
  return (await revision.search(['<c:param', '<jsp:param'], includers)).length > 0;
}

/** Finds where code renders a template with request data in one of its variables. */
function suppliersFor(path: string, revision: Revision): (expression: string) => Promise<string | undefined> {
  const [template = ''] = path.split(/\.(?=[^/]*$)/);
  const action = posix.basename(template);
  const controller = `${posix.dirname(path).replace('app/views/', 'app/controllers/')}_controller.rb`;
  const mayRender = (other: string) => (other.endsWith('.rb') ? other === controller : other !== path);
  const search = once(async () => {
    const [{ Callers }, { fieldOf }] = await Promise.all([
      import('./flow/callers.ts'),
      import('./flow/engine/reads.ts'),
    ]);
    const callers = new Callers(revision);
    return { callers, fieldOf, sources: await callers.using(action, mayRender) };
  });
  // Laravel writes "users.show" for users/show.blade.php.
  const isNamed = (text = '') =>
    [text.replace(/\.\w+(?:\.\w+)?$/, ''), text.replaceAll('.', '/')].some((name) =>
      `/${template}`.endsWith(`/${name.replace(/^\.?\//, '')}`),
    );
  let traced = 0;
  return async (expression) => {
    const [variable, ...fields] = VARIABLE.exec(expression)?.[1]?.split('.') ?? [];
    if (!variable || traced++ >= MAX_TRACED) return undefined;
    const { callers, fieldOf, sources } = await search();
    const pick: Sink['pick'] = ({ names, args, keywords, surroundings: { text: nearby } }) => {
      const given = [...args, ...keywords.values()];
      const inContext = [keywords, ...given.map((arg) => arg.fields)].find((context) => context?.has(variable));
      // Spring's handlers fill a model and return the template's name. Rails renders the one named after the action.
      const isInModel = args[0]?.text === variable && isNamed(/return "([^"]+)"/.exec(nearby)?.[1]);
      const isInAction = names.includes(`self.@${variable}=`) && /^def (\w+)/.exec(nearby)?.[1] === action;
      const passed = given.some(({ text }) => isNamed(text)) ? inContext?.get(variable) : undefined;
      const value = passed ?? (isInModel || isInAction ? args.at(-1) : undefined);
      return value ? [fields.reduce(fieldOf, value)] : [];
    };
    const names = '*.{render*,TemplateResponse,view,addAttribute} self.@*=';
    return callers.requestInto({ kind: 'xss', names, pick }, sources, 1);
  };
}

function describe(line: number, source: string): RuleFinding {
  const { severity, category, cwe, title, consequence } = HARMS.xss;
  const description = `${source}, and the template writes it unescaped. ${consequence}`;
  const suggestion = "Use the template's escaping form of output. If the value must hold markup, sanitise it first.";
  return { rule: RULE, line, severity, category, cwe, title, description, suggestion };
}
