import type { FunctionExpr, Span } from '../../../lang/flow/expr.ts';
import type { Call } from '../../../lang/flow/table.ts';
import {
  anyOf,
  CLEAN,
  either,
  mapTaints,
  safeFor,
  taintsOf,
  withSteps,
  type Step,
  type Taint,
  type Value,
} from '../../../lang/flow/values.ts';
import { annotationsIn, nameOf, namesOf, parameterValue } from './parameters.ts';
import { fieldOf, selfOf, sourced, taintFrom } from './reads.ts';
import { Scope, type Frame, type Run, type Summary } from './run.ts';
import { arrive, inspectRecursion, inspectValue } from './sinks.ts';
import { clip } from './strings.ts';
import { bind } from './writes.ts';

export function define(run: Run, fn: FunctionExpr, scope: Scope, bindsName = true): Value {
  const value = { taints: [], function: fn };
  if (run.summaries.has(fn)) return value;
  const exported = run.grammar.isPublic(fn.name, fn.marks.bare, scope.frame.isClass === true) && !scope.frame.function;
  run.summaries.set(fn, { scope, state: 'unread', result: CLEAN, reaches: [], cleared: [], exported, called: false });
  scope.frame.deferred.push(() => summarize(run, fn));
  if (scope.frame.isClass) inspectValue(run, [`${fn.name}=`], value, fn.at, scope);
  if (fn.self !== undefined) scope.frame.self.set(fn.name, value);
  else if (fn.name && bindsName) scope.variables.set(fn.name, value);
  return value;
}

function runBody(run: Run, fn: FunctionExpr, scope: Scope): Value {
  const last = run.evaluate(fn.body, scope);
  for (const work of scope.frame.deferred) work();
  return anyOf(run.grammar.implicitCalls ? [...scope.frame.returned, last] : scope.frame.returned);
}

const frameFor = (fn: FunctionExpr, { self, marks }: Frame, name: string): Frame => ({
  at: fn.at,
  name,
  marks: [...marks, fn.marks],
  self,
  function: fn,
  routes: [],
  returned: [],
  deferred: [],
});

function summarize(run: Run, fn: FunctionExpr): Summary | undefined {
  const summary = run.summaries.get(fn);
  if (summary?.state !== 'unread') return summary;
  summary.state = 'reading';
  const home = summary.scope;
  const frame = frameFor(fn, home.frame, fn.name);
  frame.routes = annotationsIn(fn.marks).filter((name) => run.knows.isRoute([name]));
  const scope = new Scope(frame, home.frame.isClass && !run.grammar.implicitSelf ? home.parent : home);
  if (fn.self) scope.variables.set(fn.self, selfOf(scope));
  for (const parameter of fn.parameters) {
    bind(run, parameter.target, parameterValue(run, fn, parameter, scope), scope);
  }
  const { allArguments } = run.grammar;
  if (allArguments && fn.parameters.length === 0) {
    const taint = taintFrom('parameter', allArguments, fn.at, scope);
    taint.origin.parameter = { of: fn, index: 0 };
    scope.variables.set(allArguments, { taints: [taint] });
  }
  summary.result = runBody(run, fn, scope);
  // An early return that gives back the value may have skipped the checks. Any other reports a failure.
  const early = scope.ended ? frame.returned.slice(0, -1) : frame.returned;
  if (taintsOf(early).length === 0) summary.cleared = scope.cleared;
  summary.state = 'read';
  return summary;
}

/** Runs a function that is written where it is handed over. What it assigns outside itself may take effect. */
export function runCallback(run: Run, fn: FunctionExpr, given: Value[], outer: Scope, title = ''): Value {
  const summary = run.summaries.get(fn);
  if (summary) Object.assign(summary, { state: 'read', called: true });
  const scope = new Scope(frameFor(fn, outer.frame, outer.frame.name || (title && `"${title}"`)), outer);
  for (const [index, parameter] of fn.parameters.entries()) {
    const value = given[index] ?? CLEAN;
    const names = [...(value.names ?? []).slice(0, 1), ...namesOf(parameter)];
    bind(run, parameter.target, sourced(run, { ...value, names }, parameter.at, scope), scope, true);
  }
  const result = runBody(run, fn, scope);
  for (const [name, value] of scope.variables) {
    const old = scope.declared.has(name) ? undefined : outer.lookUp(name);
    if (old) outer.variables.set(name, either(old, value));
  }
  return result;
}

function argumentsFor(fn: FunctionExpr, { args, keywords }: Call): Value[] {
  return fn.parameters.map((parameter, index) =>
    parameter.target.is === 'spread'
      ? { taints: taintsOf([...args.slice(index), ...keywords.values()]) }
      : (keywords.get(nameOf(parameter).replace('$', '')) ?? args[index] ?? CLEAN),
  );
}

/** The result of calling a function of this file. */
export function apply(run: Run, fn: FunctionExpr, call: Call, at: Span, scope: Scope): Value {
  const summary = summarize(run, fn);
  if (!summary) return CLEAN;
  const args = argumentsFor(fn, call);
  if (summary.state === 'reading') {
    inspectRecursion(run, fn, call.args, at, scope);
    return CLEAN;
  }
  summary.called = true;
  const step: Step = { at, verb: 'passed to', name: call.names.at(-1) ?? '' };
  const argumentAt = (index: number, label: string) => {
    const [, ...path] = label.split('.');
    return scope.guarded(path.reduce(fieldOf, args[index] ?? CLEAN));
  };
  const filledIn = (inner: Taint): Taint[] => {
    if (inner.origin.parameter?.of !== fn) return [inner];
    return argumentAt(inner.origin.parameter.index, inner.label).taints.map((outer) => ({
      ...withSteps(safeFor(outer, inner.safeFor), step, ...inner.steps),
      doubt: outer.doubt + inner.doubt,
      isReworked: outer.isReworked ?? inner.isReworked,
      isNormalised: inner.isNormalised ?? outer.isNormalised,
      before: inner.before === undefined ? outer.before : clip(inner.before + (outer.before ?? '')),
    }));
  };
  for (const reach of summary.reaches.slice()) {
    for (const taint of filledIn(reach.taint)) arrive(run, { ...reach, taint });
  }
  const result = mapTaints(summary.result, filledIn);
  for (const { label, ...proof } of summary.cleared) {
    const index = fn.parameters.findIndex((parameter) => nameOf(parameter) === label.split('.')[0]);
    if (index >= 0) scope.trust({ taints: argumentAt(index, label).taints, ...proof });
  }
  return result;
}
