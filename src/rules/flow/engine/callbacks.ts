import type { ExprOf } from '../grammars/expr.ts';
import type { Call } from '../tables/table.ts';
import { apply, runCallback } from './functions.ts';
import { fieldOf } from './reads.ts';
import type { Run } from './run.ts';
import type { Scope } from './scope.ts';
import { CLEAN, constantOf, type Value } from './values.ts';

/** What a library hands to a callback: the objects that a table names, or else the receiver's items. */
function handedOver(run: Run, { names, receiver, args }: Call): Value[] {
  const event = /^\w+$/.exec(constantOf(args[0]) ?? '')?.[0];
  const [named] = run.knows.callbacks(event ? [...names, ...names.map((name) => `${name}:${event}`)] : names);
  if (named) return named.parameters.map((name) => ({ taints: [], names: [name] }));
  const item = { ...fieldOf(receiver), names: receiver.names };
  return run.knows.does('reduces', names) ? [args[1] ?? CLEAN, item] : [item];
}

/** Runs the functions among a library call's arguments, and gives what they return. */
export function runCallbacks(run: Run, expr: ExprOf<'call'>, call: Call, scope: Scope): Value[] {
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
