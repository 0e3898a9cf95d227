import * as signs from '../../../lang/flow/common.ts';
import { shows, type FunctionExpr, type Span } from '../../../lang/flow/expr.ts';
import { HARMS } from '../../../lang/flow/kinds.ts';
import { argument } from '../../../lang/flow/picks.ts';
import type { Call, Sink } from '../../../lang/flow/table.ts';
import { CLEAN, isSecret, isUntrusted, type Taint, type Value } from '../../../lang/flow/values.ts';
import { nameOf } from './parameters.ts';
import { surroundings, type Flow, type Reach, type Run, type Scope, type Site } from './run.ts';

const MAX_REACHES = 100;

/** Whether the value can do this sink's harm from where it stands in the text. */
function canHarm({ taint: { before, origin, label }, sink }: Reach): boolean {
  const sources: string[] = HARMS[sink.kind].sources;
  if (!sources.includes(origin.kind)) return false;
  if (sink.after) return before !== undefined && sink.after.test(before);
  return sink.kind !== 'ssrf' || (signs.OPEN_HOST.test(before ?? '') && !signs.OWN_ADDRESS.test(label));
}

function isSure({ taint, sink: { kind, misuses } }: Reach): boolean {
  const { before = '', origin, doubt, label } = taint;
  if (origin.kind === 'parameter' && doubt <= 1 && misuses?.(taint)) return true;
  // Quotes around a value show that it is text, and that the author expects nothing to have quoted it.
  const isQuoted = (kind === 'sql' || kind === 'command') && signs.OPEN_QUOTE.test(before);
  if (doubt > Number(isQuoted)) return false;
  if (origin.kind === 'field') {
    if (doubt > 0 || signs.OWN_SETTING.test(label)) return false;
    if (kind === 'sql') return isQuoted && signs.SQL_VALUE.test(before);
    return kind === 'command' && signs.OTHERS_ADDRESS.test(label) && signs.ANY_COMMAND.test(before);
  }
  if (origin.kind !== 'parameter') return true;
  if (kind === 'sql') return signs.SQL_VALUE.test(before) && !signs.UNBINDABLE.test(before);
  // A value that comes first names the program, which its caller is meant to choose.
  return (kind === 'command' || kind === 'code') && !/^\s*(?:[-/]c\s+)?\\?"?$/.test(before);
}

export function judge(reach: Reach): Flow[] {
  const { taint, sink, site } = reach;
  const isFaint =
    !sink.misuses &&
    taint.before === undefined &&
    !isUntrusted(taint) &&
    (taint.doubt > 0 || taint.origin.kind === 'field');
  return canHarm(reach) && !isFaint ? [{ kind: sink.kind, sure: isSure(reach), site, taint }] : [];
}

/** A parameter's arrival is kept for the function's callers. Any other is judged now. */
export function arrive(run: Run, reach: Reach): void {
  if (reach.taint.safeFor.includes(reach.sink.kind)) return;
  const { parameter } = reach.taint.origin;
  const reaches = parameter && run.summaries.get(parameter.of)?.reaches;
  if (!reaches) run.flows.push(...judge(reach));
  else if (reaches.length < MAX_REACHES) reaches.push(reach);
}

/** Tells whether the sink takes anything from this call. */
function drain(run: Run, sink: Sink, call: Call, site: Site): boolean {
  const values = (sink.pick ?? argument(0))(call);
  for (const taint of values.flatMap((value) => value?.taints ?? [])) arrive(run, { taint, sink, site });
  return values.length > 0;
}

/** Reports what a call does wrong, and tells whether it is a sink. */
export function inspect(run: Run, call: Call, site: Site): boolean {
  for (const { kind, when } of run.knows.settings(call.names)) {
    if (when && !when(call)) continue;
    run.flows.push({ kind, sure: !site.scope.conditions().some(({ at }) => shows(at, signs.DELIBERATE)), site });
  }
  const drained = run.knows.sinks(call.names).filter((sink) => drain(run, sink, call, site));
  return drained.some((sink) => !sink.after);
}

/** Assignments and returns are looked up in the tables as calls with one argument. */
export function inspectValue(run: Run, names: string[], value: Value, at: Span, scope: Scope): void {
  const { frame } = scope;
  const call = { names, receiver: CLEAN, args: [value], keywords: new Map(), surroundings: surroundings(frame, at) };
  inspect(run, call, { at, name: names[0]?.replace(/=$/, '') ?? '', frame, scope });
}

/** Ways to walk down an object. The named groups are the variables that hold where the walk has got to. */
const WALKS = [
  /\b(?<node>\w{1,40})\s*=\s*\(?\k<node>\[(?!['"\d])/g,
  /\b(?<next>\w{1,40}) = (?<node>\w{1,40})\[(?!['"\d])[^]{0,400}?\b\k<node> = \k<next>\b(?![.[])/g,
  /\b(?:(?<end>\w{1,40}) = )?(?<keys>\w{1,40})[^\s;]{0,40}\.reduce\(\s*(?:function\s*)?\((?<node>\w{1,40})(?:[^)]*\)\s*=>|[^]{0,300}?return)\s*\(?\k<node>\[/g,
];

const KEYED_WRITE = /\b(\w{1,40})\[[^\]\n]{1,60}\]+\s*=[^=]|assign\((\w{1,40}),\s*\{\s*\[/g;

/** Code that compares a key with an inherited one, lists those, or avoids them, has thought of the danger. */
const AWARE =
  /(?:[=!]=|\[|case|(?:includes|indexOf)\()\s*['"](?:__proto__|constructor|prototype)['"]|['"]__proto__['"]\s*(?:[=!]=|\])|\/[\^(?:]*__proto__|getOwnProperty|create\(null\)|pollut/gi;

// Reading only the start of each function, and only once, keeps the analysis linear.
const MAX_CHARACTERS = 6000;
const shapes = new WeakMap<FunctionExpr, { cursors: Set<string>; written: Set<string | undefined> }>();

/** The variables with which a function walks down an object, and those that it writes to by key. */
function shapeOf(fn: FunctionExpr) {
  const known = shapes.get(fn);
  if (known) return known;
  const code = fn.at.text.slice(0, MAX_CHARACTERS);
  const cursors = new Set(
    WALKS.flatMap((walk) => [...code.matchAll(walk)].flatMap(({ groups = {} }) => Object.values(groups))),
  );
  for (const [, parent = '', node = ''] of code.matchAll(/\b(\w+) = (\w+);/g))
    if (cursors.has(node)) cursors.add(parent);
  const written = new Set(Array.from(code.matchAll(KEYED_WRITE), ([, indexed, assigned]) => indexed ?? assigned));
  shapes.set(fn, { cursors, written });
  return { cursors, written };
}

function isCursor(name: string, scope?: Scope): boolean {
  const fn = scope?.frame.function;
  return fn !== undefined && (shapeOf(fn).cursors.has(name) || isCursor(name, scope?.parent));
}

function inspectKeys(run: Run, taints: Taint[], isDeep: boolean, at: Span, scope: Scope): void {
  const isOpen = isDeep && !shows(surroundings(scope.frame, at), AWARE);
  if (taints.length > 0)
    inspectValue(run, ['__proto__=', ...(isOpen ? ['__proto__.deep='] : [])], { taints }, at, scope);
}

/** A write under a computed key. After a walk down a path of keys, the object may be any prototype. */
export function inspectKeyedWrite(run: Run, object: Value, key: Value, value: Value, at: Span, scope: Scope): void {
  if (run.knows.sinks(['__proto__=']).length === 0) return;
  const [, name = ''] = /^(\w+)(?:\[|\..*reduce\()/.exec(at.text) ?? [];
  const setsByPath = key.taints.length > 0 && value.taints.some((taint) => !isSecret(taint)) && isCursor(name, scope);
  inspectKeys(run, object.keyedBy ?? (setsByPath ? key.taints : []), setsByPath, at, scope);
}

/** A function that calls itself with a member of an object, and writes by key, is a deep merge. */
export function inspectRecursion(run: Run, fn: FunctionExpr, [member]: Value[], at: Span, scope: Scope): void {
  if (!member?.keyedBy) return;
  const { written } = shapeOf(fn);
  // A merge that writes to a copy leaves the prototype as it was.
  const isInPlace = fn.parameters.slice(0, 1).every((target) => written.has(nameOf(target)));
  if (written.size > 0) inspectKeys(run, member.keyedBy, isInPlace, at, scope);
}
