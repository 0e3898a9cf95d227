import { spelling, type Expr, type ExprOf, type FunctionExpr, type Span } from '../../../lang/flow/expr.ts';
import { INJECTIONS, LEAKS } from '../../../lang/flow/kinds.ts';
import { isNotHtml, option } from '../../../lang/flow/picks.ts';
import type { Call } from '../../../lang/flow/table.ts';
import {
  anyOf,
  behind,
  CLEAN,
  constantOf,
  doubted,
  either,
  isSecret,
  isSurelyUntrusted,
  listOf,
  mapTaints,
  safeFor,
  taintsOf,
  type Value,
} from '../../../lang/flow/values.ts';
import { apply, runCallback } from './functions.ts';
import { doubtfully } from './guards.ts';
import { byName, derived, doubtful, modelled } from './operations.ts';
import { fieldOf, readMember, readName } from './reads.ts';
import { surroundings, EVERY_LABEL, type Run, type Scope, type Site } from './run.ts';
import { inspect, inspectValue } from './sinks.ts';
import { concat } from './strings.ts';
import { store } from './writes.ts';

const CONSTRUCTORS = ['constructor', '__init__', '__construct'];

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
    const names = [`${key}=`, ...call.names.map((name) => `${name}.${key}=`)];
    inspectValue(run, names, value, arg.at, scope);
    call.keywords.set(key, value);
  } else call.args.push(...((arg.is === 'spread' && value.items) || [value]));
}

const addressOf = (call: Call): Value | undefined =>
  ['url', 'hostname', 'host'].map((key) => option(call, key)).find(Boolean) ??
  call.args.find((arg) => !arg.fields && !/^(?:tcp|[A-Z]+)$/.test(arg.text ?? ''));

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

/** What a library hands to a callback: the objects that a table names, or else the receiver's items. */
function handedOver(run: Run, { names, receiver, args }: Call): Value[] {
  const event = /^\w+$/.exec(constantOf(args[0]) ?? '')?.[0];
  const [named] = run.knows.callbacks(event ? [...names, ...names.map((name) => `${name}:${event}`)] : names);
  if (named) return named.parameters.map((name) => ({ taints: [], names: [name] }));
  const isListFirst = run.knows.does('iterates', names) && args[0] && !args[0].function;
  const list = isListFirst ? (args[0] ?? CLEAN) : receiver;
  const item = { ...fieldOf(list), names: list.names };
  // A call such as `app.register('name', handler)` does not hand the receiver's own text to the handler.
  if (args[0]?.text && !/\.(?:on|once|replace\w*)$/.test(names.at(-1) ?? '')) return [{ ...item, taints: [] }];
  return run.knows.does('reduces', names) ? [args[1] ?? CLEAN, item] : [item];
}

function runEach(run: Run, expr: ExprOf<'call'>, call: Call, scope: Scope): Value[] {
  return call.args.flatMap(({ function: fn }) => {
    if (!fn) return [];
    const args = handedOver(run, call);
    if (!expr.args.includes(fn)) return [apply(run, fn, { ...call, args }, expr.at, scope)];
    const work = () => runCallback(run, fn, args, scope, constantOf(call.args[0]));
    if (scope.frame.function || run.knows.does('maps', call.names) || call.receiver.taints.length > 0) return [work()];
    // A handler runs later, so it may use names that are defined below it.
    scope.frame.deferred.unshift(work);
    return [];
  });
}

/** Runs the functions among a library call's arguments. Gives the call's result, if they decide it. */
function runCallbacks(run: Run, expr: ExprOf<'call'>, call: Call, scope: Scope): Value | undefined {
  const { knows } = run;
  const returned = runEach(run, expr, call, scope);
  if (returned.length === 0) {
    // `ids.map(Number)` and `array_map('intval', $ids)`
    const names = knows.does('iterates', call.names) ? (call.args[0]?.names ?? [call.args[0]?.text ?? '']) : [];
    return knows.sanitizers(names).length > 0 ? byName(knows, { ...call, names }) : undefined;
  }
  const result = anyOf(returned);
  const passed = result.checks?.filter(({ when }) => when !== false) ?? [];
  if (knows.does('filters', call.names)) return mapTaints(derived([call.receiver]), (taint) => behind(taint, passed));
  if (knows.does('testsEach', call.names)) return { taints: [], checks: result.checks };
  return knows.does('maps', call.names) ? result : undefined;
}

function libraryResult(run: Run, expr: ExprOf<'call'>, call: Call, callee: Value, site: Site): Value {
  const { knows } = run;
  const { scope } = site;
  const { names, receiver, args } = call;
  const isSink = inspect(run, call, site);
  const fromCallbacks = runCallbacks(run, expr, call, scope);
  const last = expr.args.at(-1);
  if (knows.does('setsType', names) && isNotHtml(call)) scope.clear(EVERY_LABEL, ['xss']);
  if (knows.exits(names)) scope.ended = true;
  if (last && knows.fills(names)) store(run, last, { taints: taintsOf([callee, ...args]) }, scope);
  const isConverted = /^(?:int|float)$/.test(call.keywords.get('type')?.names?.[0] ?? '');
  if (isSink || isConverted || knows.does('encodes', names)) return CLEAN;
  if (fromCallbacks) return fromCallbacks;
  if (expr.callee.is === 'member' && knows.does('appends', names)) {
    return append(run, expr.callee.object, receiver, args, scope);
  }

  const [key = CLEAN, fallback] = args;
  // The source is the function itself, as in `request.getParameter("name")`.
  const isSource = callee.taints.some(
    (taint) => taint.origin.at === expr.callee.at && !taint.label.startsWith('this.') && !(args[0] && isSecret(taint)),
  );
  if (isSource) return key.text === undefined ? callee : readMember(run, callee, key, expr.at, scope);
  const known = byName(knows, call) ?? modelled(knows, call);
  if (known) return withNormalising(knows, names, known);
  if (knows.does('gets', names)) {
    const field = readMember(run, receiver, key, expr.at, scope);
    return fallback ? either(field, fallback) : field;
  }
  const isGetter = args.length === 0 && /\.get[A-Z_]\w*$/.test(site.name);
  return isGetter || callee.taints.some(isSurelyUntrusted)
    ? { taints: callee.taints }
    : doubtful(call, expr.callee.is === 'name');
}

function ownResult(run: Run, fn: FunctionExpr, expr: ExprOf<'call'>, call: Call, at: Span, scope: Scope): Value {
  const applied = apply(run, fn, call, at, scope);
  for (const arg of expr.args) if (arg.is === 'function') runCallback(run, arg, [], scope);
  const named = byName(run.knows, call);
  if (!named) return applied;
  // A validator proves what its body does. Its name only puts the rest in doubt.
  if (named.checks) return { ...applied, checks: [...(applied.checks ?? []), ...doubtfully(named.checks)] };
  // A sanitiser is judged by its body. Where that has branches or loops, what it lets through is in doubt.
  const isStraight = !/\b(?:if|unless|for|foreach|while|switch|case|match|each|map|filter)\b/.test(fn.body.at.bare);
  return mapTaints(applied, (taint) => doubted(safeFor(taint, LEAKS), isStraight && taint.doubt === 0 ? 0 : 2));
}

export function evaluateCall(run: Run, expr: ExprOf<'call'>, scope: Scope): Value {
  const [receiver, callee] = calleeOf(run, expr.callee, scope);
  const written = spelling(expr.callee);
  const names = [...(callee.names ?? []).filter((name) => name !== written), written];
  const call: Call = {
    names,
    receiver,
    args: [],
    keywords: new Map(),
    surroundings: surroundings(scope.frame, expr.at),
  };
  const earlier = run.flows.length;
  for (const arg of expr.args) addArgument(run, call, arg, scope);
  for (const flow of run.flows.slice(earlier)) flow.address ??= addressOf(call);

  // In a chain of calls, this one starts at its own name.
  const { start } = (expr.callee.is === 'member' ? expr.callee.key : expr).at;
  const at = { start, end: expr.at.end, text: expr.at.text, bare: expr.at.bare };
  if (callee.fields && !callee.names) {
    const constructor = [...CONSTRUCTORS, written].map((name) => callee.fields?.get(name)?.function).find(Boolean);
    if (constructor) apply(run, constructor, call, at, scope);
    return callee;
  }
  const result = callee.function
    ? ownResult(run, callee.function, expr, call, at, scope)
    : libraryResult(run, expr, call, callee, { at, name: written, frame: scope.frame, scope });
  if (run.knows.validates(names)) {
    const taints = taintsOf(call.args.length > 0 ? call.args : [receiver]);
    scope.trust({ taints, safeFor: INJECTIONS, isDoubtful: callee.function !== undefined });
  }
  return result.names || result.function || result.fields ? result : { ...result, names: callee.names ?? names };
}

function withNormalising(knows: Run['knows'], names: string[], result: Value): Value {
  if (result.taints.length === 0) return result;
  const isNormalised = knows.normalises(names);
  if (!isNormalised && !knows.does('decodes', names) && !knows.does('replaces', names)) return result;
  return { ...result, taints: result.taints.map((taint) => ({ ...taint, isNormalised })) };
}
