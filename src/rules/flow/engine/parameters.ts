import {
  BODY_TYPE,
  CLIENT_TYPE,
  PLAIN_CONSTRAINT,
  PLAIN_DECLARATION,
  isPlainType,
  TEXT_TYPE,
} from '../../../lang/flow/common.ts';
import { spelling, type Code, type FunctionExpr, type Parameter } from '../../../lang/flow/expr.ts';
import { typeName } from '../../../lang/flow/forms.ts';
import { CLEAN, doubted, type Value } from '../../../lang/flow/values.ts';
import { patternMatch } from './guards.ts';
import { sourced, taintFrom } from './reads.ts';
import type { Run, Scope } from './run.ts';

export const annotationsIn = ({ bare }: Code): string[] =>
  Array.from(bare.matchAll(/(?:@|^\s*\[)([\w.]+)/gm), (match) => match[1] ?? '');

export const nameOf = ({ target }: Parameter): string => spelling(target.is === 'spread' ? target.value : target);

/** An HTTP client's request holds what the program itself sends, whatever the parameter is called. */
export const namesOf = (parameter: Parameter): string[] =>
  CLIENT_TYPE.test(parameter.type) ? [] : [nameOf(parameter), typeName(parameter.type)].filter(Boolean);

const DECLARATION =
  /^([ \t]*)(?:[a-z]+ ){0,3}(?:(?:class|enum|record|interface|type) (\w+)|(\w+) = (?=Literal\[)).*(?=((?:\r?\n(?:\1[ \t{].*)?){0,80}))/gm;
/** An enum, a choice of literals, or another name for a number. */
const FIXED_CHOICE = /^[^\n{]*(?:\benum |Enum\)|Choices\)|Literal\[|=\s+(?:\| )?['"]|\bu?int\d*\s*(?:\n|$))/;
/** A member as `name: Type`, as `Type name` and as `Name Type`. */
const MEMBERS = [
  /(?<name>\b\w+)\??: (?<type>.+)/g,
  /(?<type>\b[\w?]+) (?<name>\w+)(?= ?[;={,)])/g,
  /^\t(?<name>[A-Z]\w*) +(?<type>\S+)/gm,
];

export const declaredTypes = (text: string): Map<string, string> =>
  new Map(Array.from(text.matchAll(DECLARATION), ([head, , name, alias, body]) => [name ?? alias ?? '', head + body]));

const isPlain = (run: Run, type: string) =>
  isPlainType(type) ||
  FIXED_CHOICE.test(run.types().get(typeName(type.replace(/^\W*(?:Optional|Annotated)/, ''))) ?? '');

/** The members of a type that cannot hold text, with their getters. */
function plainMembers(run: Run, type: string): [string, Value][] {
  return MEMBERS.flatMap((form) => [...(run.types().get(typeName(type))?.matchAll(form) ?? [])])
    .flatMap(({ groups: { name = '', type: own = '' } = {} }) => (isPlain(run, own) ? [name] : []))
    .flatMap((name) => [name, `get${name.charAt(0).toUpperCase()}${name.slice(1)}`])
    .map((name) => [name, CLEAN]);
}

/** Such a type lets `{"$ne": null}` through. */
const OPEN_TYPE = /^\W*(?:any|unknown|object|dict|map|record)\b/i;

/** What a parameter holds before any call is known: an object of the framework, request data, or the caller's value. */
export function parameterValue(run: Run, fn: FunctionExpr, parameter: Parameter, scope: Scope): Value {
  const { type, at } = parameter;
  const name = nameOf(parameter);
  // A route's pattern for the parameter, as in `<int:id>` or `{id:int}`. None is a segment of any text.
  const key = /Path\w*\(\W*(\w+)"\)/.exec(at.text)?.[1] ?? name.replace(/\W/g, '');
  const route = new RegExp(`<(?:(\\w+)[^:<]*:)?${key}>|\\{${key}(?::([^}]+))?\\}`).exec(fn.marks.text);
  const pattern = route?.[1] ?? route?.[2] ?? '';
  if (PLAIN_CONSTRAINT.test(pattern) || PLAIN_DECLARATION.test(at.bare) || (type && isPlain(run, type))) return CLEAN;
  if (run.knows.isCommand(annotationsIn(fn.marks))) return CLEAN;

  const names = namesOf(parameter);
  const annotations = annotationsIn(at);
  const isAnnotated = run.knows.isAnnotation(annotations);
  const isRouted = scope.frame.routes.length > 0 && annotations.length === 0;
  const known = sourced(run, { taints: [], names }, at, scope);
  const isContext = isRouted ? run.knows.isInjected(at.bare.match(/[\w.]+/g) ?? []) : run.knows.isContext(names);
  const isBody = isRouted && BODY_TYPE.test(type.replace(/^\W+/, ''));
  if (!isAnnotated && !isBody && (known.taints.length > 0 || isContext)) return known;

  const taint = taintFrom(isAnnotated || isRouted ? 'request' : 'parameter', name, at, scope);
  if (taint.origin.kind === 'parameter') taint.origin.parameter = { of: fn, index: fn.parameters.indexOf(parameter) };
  else if (route || (type && !OPEN_TYPE.test(type))) taint.safeFor.push('nosql');
  // One segment of a route cannot hold a slash. A wildcard may span several, except in ASP.NET's `regex(…)`.
  if (route && !/^path$|^(?!regex\().*(?<!\\)\.[*+]/.test(pattern)) taint.safeFor.push('path');
  // A route holds the whole segment to its regular expression. A declared one has to anchor itself.
  const isExpression = /[[\\|+*]/.test(pattern);
  const text = isExpression ? pattern : /\b(?:pattern|regexp?) ?= ?r?(["'])(.*?)\1/i.exec(at.text)?.[2];
  const checks = text
    ? patternMatch([{ taints: [], text }, { taints: [taint] }], isExpression ? 'both' : undefined)
    : [];
  taint.safeFor.push(...checks.flatMap(({ when, safeFor }) => (when ? safeFor : [])));
  if (!type || TEXT_TYPE.test(type)) return { taints: [taint], names };
  // A value of the program's own type may be an enum, as its `value` suggests. Other fields can hold text.
  const whole = { taints: [doubted(taint, 2)] };
  const members: [string, Value][] = run.types().has(typeName(type)) ? plainMembers(run, type) : [['value', whole]];
  return { ...whole, names, fields: new Map(members), rest: [taint] };
}
