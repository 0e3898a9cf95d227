import { once } from '../../../core/memoize.ts';
import { call, type Expr, type ExprOf } from '../../../lang/flow/expr.ts';
import type { Grammar } from '../../../lang/flow/syntax.ts';
import {
  anyOf,
  CLEAN,
  constantOf,
  either,
  listOf,
  withField,
  withUnknownField,
  type Check,
  type Value,
} from '../../../lang/flow/values.ts';
import { append, evaluateCall } from './calls.ts';
import { define } from './functions.ts';
import { checksOf, eitherProves, equality, membership, negated, patternMatch } from './guards.ts';
import type { Knowledge } from './knowledge.ts';
import { moduleName } from './operations.ts';
import { declaredTypes } from './parameters.ts';
import { fieldOf, readMember, readName } from './reads.ts';
import { Scope, type Flow, type Frame, type Run } from './run.ts';
import { inspectValue, judge } from './sinks.ts';
import { concat, constant, format } from './strings.ts';
import { bind, evaluateAssignment, publish } from './writes.ts';

// Most expressions are evaluated once, so ordinary code stays far below this.
const STEPS_PER_CHARACTER = 1;
const FREE_STEPS = 200_000;

/** An arm that is left out stands for the test's own value, as in `a || b`. */
function evaluateBranch(run: Run, scope: Scope, test: Expr, yes?: Expr, no?: Expr): Value {
  const condition = run.evaluate(test, scope);
  const checks = checksOf(condition);
  const [onYes, onNo] = [scope.fork(true, checks, test.at), scope.fork(false, checks, test.at)];
  const ifYes = yes ? run.evaluate(yes, onYes) : condition;
  const ifNo = no ? run.evaluate(no, onNo) : { taints: [], checks: condition.checks };
  scope.merge(onYes, onNo, checks);
  const value = anyOf([...(onYes.ended ? [] : [ifYes]), ...(onNo.ended ? [] : [ifNo])]);
  return (yes && no) || !value.checks ? value : { ...value, checks: eitherProves(condition, yes ? ifYes : ifNo, !yes) };
}

function compare(symbol: string, left: Value, right: Value): Check[] {
  // Unlike a test for an own key, `in` finds "__proto__" too.
  if (symbol.endsWith('in')) return membership(left, right).filter(({ when }) => when !== undefined);
  if (symbol.endsWith('~')) return patternMatch([left, right]);
  const isEquality = /^(?:[!=]=+|<>|is|is not)$/.test(symbol);
  return isEquality || (/^[<>]=?$/.test(symbol) && left.checks) ? equality(left, right) : [];
}

function evaluateOperator(run: Run, expr: ExprOf<'operator'>, scope: Scope): Value {
  const symbol = expr.operator.toLowerCase();
  if (symbol === '&&' || symbol === 'and') return evaluateBranch(run, scope, expr.left, expr.right);
  if (['||', 'or', '??'].includes(symbol)) return evaluateBranch(run, scope, expr.left, undefined, expr.right);
  const [left, right] = [run.evaluate(expr.left, scope), run.evaluate(expr.right, scope)];
  const isArithmetic = left.text === undefined && expr.right.is === 'literal' && /^\d+$/.test(expr.right.at.text);
  if (isArithmetic && !left.checks) return CLEAN;
  if (symbol === '+' && (left.items ?? right.items))
    return listOf([left, right].flatMap((side) => side.items ?? [side]));
  // Adding a function subscribes it.
  if (symbol === '+' && right.function) return right;
  if (symbol === '+' || symbol === '.') return concat([left, right]);
  if (symbol === '<<') return append(run, expr.left, left, [right], scope);
  if (symbol === '%') return format(left, right.items ?? [right], right.fields ?? new Map(), '%');
  const checks = compare(symbol, left, right);
  return { taints: [], checks: /^!|not|<>/.test(symbol) ? negated(checks) : checks };
}

function evaluateCollection(run: Run, { items }: ExprOf<'collection'>, scope: Scope): Value {
  let object: Value | undefined;
  const elements: Value[] = [];
  for (const item of items) {
    const isMethod = item.is === 'function' && item.name !== '';
    if (item.is !== 'pair' && !isMethod) {
      const value = run.evaluate(item, scope);
      // What is spread in may replace the fields before it.
      for (const [key, field] of (value.taints.length > 0 && object?.fields) || [])
        object = withField(object ?? CLEAN, key, either(field, fieldOf(value, key)));
      elements.push(...((item.is === 'spread' && value.items) || [value]));
      continue;
    }
    const key = item.is === 'pair' ? constantOf(run.evaluate(item.key, scope)) : item.name;
    const value = item.is === 'pair' ? run.evaluate(item.value, scope) : define(run, item, scope, false);
    const written = item.is === 'pair' && item.key.is === 'name' ? item.key.name : key;
    inspectValue(run, [`${written}=`], value, item.at, scope);
    publish(run, key, value, scope, false);
    object = withField(object ?? CLEAN, key ?? '?', value);
  }
  return object ? elements.reduce(withUnknownField, object) : listOf(elements);
}

function evaluateBlock(run: Run, items: Expr[], scope: Scope): Value {
  for (const item of items) if (item.is === 'function') define(run, item, scope);
  let value = CLEAN;
  for (const item of items) value = run.evaluate(item, scope);
  return value;
}

function evaluateClass(run: Run, { name, body, at, marks }: ExprOf<'class'>, scope: Scope): Value {
  const frame: Frame = { ...scope.frame, at, name, marks: marks ? [marks] : [], isClass: true };
  const inner = new Scope(frame, scope);
  frame.self = inner.variables;
  const value = { taints: [], fields: inner.variables };
  scope.variables.set(name, value);
  evaluateBlock(run, body, inner);
  return value;
}

function evaluateLoop(run: Run, { target, over, body }: ExprOf<'loop'>, scope: Scope): Value {
  const list = run.evaluate(over, scope);
  const inner = scope.fork(true);
  bind(run, target, { ...fieldOf(list), names: list.names }, inner, true);
  const value = run.evaluate(body, inner);
  inner.ended = inner.continues = false;
  scope.merge(inner, scope.fork(false));
  // A loop that checks each item has checked the list.
  scope.cleared = inner.cleared;
  return value;
}

function evaluateExit(run: Run, { returned, continues = false, at }: ExprOf<'exit'>, scope: Scope): Value {
  if (returned) {
    const value = run.evaluate(returned, scope);
    const { routes } = scope.frame;
    if (routes.length > 0) inspectValue(run, ['return', ...routes.map((name) => `${name}.return`)], value, at, scope);
    scope.frame.returned.push(value);
  }
  scope.ended = true;
  scope.continues = continues;
  return CLEAN;
}

function evaluate(run: Run, expr: Expr, scope: Scope): Value {
  switch (expr.is) {
    case 'literal':
      return constant(expr.text);
    case 'module':
      return { taints: [], names: [moduleName(expr.name)] };
    case 'name': {
      const value = readName(run, expr.name, expr.at, scope);
      return value.function && run.grammar.implicitCalls ? run.evaluate(call(expr.at, expr, []), scope) : value;
    }
    case 'member':
      return readMember(run, run.evaluate(expr.object, scope), run.evaluate(expr.key, scope), expr.at, scope);
    case 'call':
      return evaluateCall(run, expr, scope);
    case 'concat':
      return concat(expr.parts.map((part) => run.evaluate(part, scope)));
    case 'operator':
      return evaluateOperator(run, expr, scope);
    case 'not':
      return { taints: [], checks: negated(checksOf(run.evaluate(expr.value, scope))) };
    case 'collection':
      return evaluateCollection(run, expr, scope);
    case 'pair':
      return evaluateCollection(run, { is: 'collection', at: expr.at, items: [expr] }, scope);
    case 'spread':
      return run.evaluate(expr.value, scope);
    case 'assign':
      return evaluateAssignment(run, expr, scope);
    case 'function':
      return define(run, expr, scope);
    case 'class':
      return evaluateClass(run, expr, scope);
    case 'branch':
      return evaluateBranch(run, scope, expr.test, expr.yes, expr.no);
    case 'loop':
      return evaluateLoop(run, expr, scope);
    case 'exit':
      return evaluateExit(run, expr, scope);
    case 'block':
      return evaluateBlock(run, expr.items, scope);
  }
}

/** Every flow in a program. Throws a RangeError when that takes too many steps, or too deep a stack. */
export function interpret(program: Expr, grammar: Grammar, knows: Knowledge, isComplete: boolean): Flow[] {
  let steps = FREE_STEPS + program.at.end * STEPS_PER_CHARACTER;
  const run: Run = {
    grammar,
    knows,
    types: once(() => declaredTypes(program.at.bare)),
    summaries: new Map(),
    flows: [],
    evaluate(expr, scope) {
      const value = evaluate(run, expr, scope);
      // Handling an object takes time for each taint of each field, and for each guard.
      steps -= 1 + (value.taints.length * (value.fields?.size ?? 0) * (4 + scope.cleared.length)) / 16;
      if (steps < 0) throw new RangeError('over budget');
      return value;
    },
  };
  const frame: Frame = { at: program.at, name: '', marks: [], self: new Map(), routes: [], returned: [], deferred: [] };
  run.evaluate(program, new Scope(frame));
  for (const work of frame.deferred) work();
  // A function that nothing here calls is there for other files.
  const open = [...run.summaries.values()].filter(({ exported, called }) => exported || (isComplete && !called));
  const fromParameters = open.flatMap(({ reaches, exported, called }) =>
    reaches.flatMap(judge).map((flow) => ({ ...flow, isInternal: called || !exported })),
  );
  return [...run.flows, ...fromParameters];
}
