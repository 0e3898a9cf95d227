import { spelling, type Expr, type ExprOf } from '../grammars/expr.ts';
import { INJECTIONS } from '../kinds.ts';
import { ANY_STATEMENT } from '../tables/common.ts';
import { mentions } from '../tables/picks.ts';
import type { Call } from '../tables/table.ts';
import { apply, runCallback } from './functions.ts';
import { byName, doubtful, modelled } from './operations.ts';
import { fieldOf, readMember, readName } from './reads.ts';
import type { Run, Site } from './run.ts';
import { EVERY_LABEL, type Scope } from './scope.ts';
import { drain, inspect, inspectValue } from './sinks.ts';
import { concat } from './strings.ts';
import { anyOf, CLEAN, constantOf, either, isUntrusted, listOf, taintsOf, type Value } from './values.ts';
import { store } from './writes.ts';

const CONSTRUCTORS = ['constructor', '__init__', '__construct'];
const isNotHtml = mentions(/application\/|text\/(?:plain|csv)|^(?:text|txt|json)$/i);

function calleeOf(run: Run, expr: Expr, scope: Scope): [receiver: Value, callee: Value] {
  if (expr.is === 'name') return [CLEAN, readName(run, expr.name, expr.at, scope)];
  if (expr.is !== 'member') return [CLEAN, run.evaluate(expr, scope)];
  const receiver = run.evaluate(expr.object, scope);
  return [receiver, readMember(run, receiver, run.evaluate(expr.key, scope), expr.at, scope)];
}

function addArgument(run: Run, call: Call, arg: Expr, scope: Scope): void {
  const value = run.evaluate(arg.is === 'pair' ? arg.value : arg, scope);
  if (arg.is === 'pair') {
    const key = arg.key.is === 'literal' ? arg.key.text : '?';
    inspectValue(
      run,
      [key, ...call.names.map((name) => `${name}.${key}`)].map((name) => `${name}=`),
      value,
      arg.at,
      scope,
    );
    call.keywords.set(key, value);
  } else call.args.push(...((arg.is === 'spread' && value.items) || [value]));
}

/** Runs the functions among the arguments, and gives what they return. */
function runCallbacks(run: Run, expr: ExprOf<'call'>, call: Call, scope: Scope): Value[] {
  const title = constantOf(call.args[0]) ?? '';
  return call.args.flatMap(({ function: fn }) => {
    if (!fn) return [];
    const [hint] = run.knows.callbacks([
      ...call.names,
      ...call.names.map((name) => `${name}:${title.slice(0, 20).replaceAll('.', '')}`),
    ]);
    const element = { ...fieldOf(call.receiver), names: call.receiver.names };
    const given =
      hint?.parameters.map((name) => ({ taints: [], names: [name] })) ??
      (call.names.at(-1)?.endsWith('.reduce') ? [call.args[1] ?? CLEAN, element] : [element]);
    if (!expr.args.includes(fn)) return [apply(run, fn, { ...call, args: given }, expr.at, scope)];
    if (scope.frame.function || element.taints.length > 0) return [runCallback(run, fn, given, scope, title)];
    // At the top of a file, a handler may use names that are defined below it.
    Object.assign(run.summaries.get(fn) ?? {}, { state: 'read' });
    scope.frame.deferred.push(() => runCallback(run, fn, given, scope, title));
    return [];
  });
}

/** The variable at the start of `builder.append(a).append(b)`. */
const rootOf = (expr: Expr): Expr =>
  expr.is === 'call' && expr.callee.is === 'member' ? rootOf(expr.callee.object) : expr;

export function append(run: Run, target: Expr, list: Value, added: Value[], scope: Scope): Value {
  const held = list.items ?? (list.taints.length > 0 || list.text ? [list] : []);
  const all = [...held, ...added.flatMap((value) => value.items ?? [value])];
  const value = list.text === undefined ? { ...listOf(all), names: list.names } : { ...concat(all), names: list.names };
  if (!run.knows.isContext(list.names)) store(run, rootOf(target), value, scope);
  return value;
}

function libraryResult(run: Run, expr: ExprOf<'call'>, call: Call, callee: Value, site: Site, scope: Scope): Value {
  const { knows } = run;
  const { names, receiver, args } = call;
  const isSink = inspect(run, call, site, scope);
  const returned = runCallbacks(run, expr, call, scope);
  const last = expr.args.at(-1);
  if (knows.does('setsType', names) && isNotHtml(call)) scope.clear(EVERY_LABEL, ['xss']);
  if (knows.exits(names)) scope.ended = true;
  if (last && knows.fills(names)) store(run, last, { taints: taintsOf([callee, ...args]) }, scope);
  if (isSink) return CLEAN;
  if (returned.length > 0 && knows.does('maps', names)) return anyOf(returned);
  if (returned.length > 0 && knows.does('testsEach', names)) return { taints: [], checks: anyOf(returned).checks };
  if (expr.callee.is === 'member' && knows.does('appends', names))
    return append(run, expr.callee.object, receiver, args, scope);

  const isUntrustedCallee = callee.taints.some((taint) => isUntrusted(taint) && !taint.unsure);
  const isSource = callee.taints.some(({ origin }) => origin.at === expr.callee.at && origin.kind !== 'field');
  if (isSource)
    return constantOf(args[0]) === undefined ? callee : readMember(run, callee, args[0] ?? CLEAN, expr.at, scope);
  const known = modelled(knows, call) ?? byName(knows, call);
  if (known) return known;
  if (!knows.does('shows', names)) drain(run, ANY_STATEMENT, call, site);
  if (
    args[0] &&
    knows.does('gets', names) &&
    (constantOf(args[0]) !== undefined || receiver.fields || receiver.taints.length > 0)
  ) {
    const field = readMember(run, receiver, args[0], expr.at, scope);
    return { ...(args[1] ? either(field, args[1]) : field), names: undefined };
  }
  return isUntrustedCallee ? { taints: callee.taints } : doubtful(call);
}

export function evaluateCall(run: Run, expr: ExprOf<'call'>, scope: Scope): Value {
  const [receiver, callee] = calleeOf(run, expr.callee, scope);
  const written = spelling(expr.callee).slice(-120);
  const names = [...(callee.names ?? []).filter((name) => name !== written), written];
  const call: Call = { names, receiver, args: [], keywords: new Map(), surroundings: scope.frame.at.text };
  for (const arg of expr.args) addArgument(run, call, arg, scope);

  const at =
    expr.callee.is === 'member' ? { start: expr.callee.key.at.start, end: expr.at.end, text: expr.at.text } : expr.at;
  const own =
    callee.function ?? [...CONSTRUCTORS, written].map((name) => callee.fields?.get(name)?.function).find(Boolean);
  let result: Value;
  if (own) {
    const applied = apply(run, own, call, at, scope);
    const named = byName(run.knows, call);
    for (const arg of expr.args) if (arg.is === 'function') runCallback(run, arg, [], scope, '');
    result = callee.function ? (named?.checks ? { ...applied, checks: named.checks } : (named ?? applied)) : callee;
  } else if (callee.fields && !callee.names) result = callee;
  else {
    result = libraryResult(run, expr, call, callee, { at, name: written, frame: scope.frame }, scope);
    if (!result.names && !result.function) result = { ...result, names: callee.names ?? names };
  }
  if (run.knows.validates(names))
    scope.trust({ taints: taintsOf(call.args.length > 0 ? call.args : [receiver]), safeFor: INJECTIONS });
  return result;
}
