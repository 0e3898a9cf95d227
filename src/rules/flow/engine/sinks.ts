import { HARMS } from '../kinds.ts';
import { DELIBERATE, OPEN_HOST, SQL_VALUE } from '../tables/common.ts';
import { argument } from '../tables/picks.ts';
import type { Call, Sink } from '../tables/table.ts';
import type { Flow, Reach, Run, Site } from './run.ts';
import type { Scope } from './scope.ts';
import { CLEAN, isUntrusted, type Value } from './values.ts';

const MAX_REACHES = 100;
const firstArgument = argument(0);

function certainty({ taint, sink }: Reach): 'sure' | 'unsure' | undefined {
  const { before, origin, unsure } = taint;
  const sources: string[] = HARMS[sink.kind].sources;
  if (!sources.includes(origin.kind)) return undefined;
  if (sink.after && (before === undefined || !sink.after.test(before))) return undefined;
  if (
    sink.kind === 'ssrf' &&
    (!OPEN_HOST.test(before ?? '') || (/\.(?:url|path)$/i.test(taint.label) && taint.label.split('.').length === 2))
  )
    return undefined;
  if (origin.kind !== 'parameter' && origin.kind !== 'field') return unsure || sink.weak ? 'unsure' : 'sure';
  if (before === undefined) return unsure || origin.kind === 'field' ? undefined : 'unsure';
  if (unsure) return 'unsure';
  if (sink.kind === 'sql')
    return SQL_VALUE.test(before) && (origin.kind === 'parameter' || /['"]%?$/.test(before)) ? 'sure' : 'unsure';
  // A value that comes first names the program, which its caller is meant to choose.
  const isInside = /[^\0\s"']/.test(before);
  return origin.kind === 'parameter' && isInside && (sink.kind === 'command' || sink.kind === 'code')
    ? 'sure'
    : 'unsure';
}

export function judge(reach: Reach): Flow[] {
  const level = certainty(reach);
  return level ? [{ kind: reach.sink.kind, sure: level === 'sure', site: reach.site, taint: reach.taint }] : [];
}

/** A parameter's arrival is kept for the function's callers. Any other is judged now. */
export function arrive(run: Run, reach: Reach): void {
  if (reach.taint.safeFor.includes(reach.sink.kind)) return;
  const { parameter } = reach.taint.origin;
  const reaches = parameter && run.summaries.get(parameter.of)?.reaches;
  if (!reaches) run.flows.push(...judge(reach));
  else if (reaches.length < MAX_REACHES) reaches.push(reach);
}

export function drain(run: Run, listed: Sink, call: Call, site: Site): void {
  for (const value of (listed.pick ?? firstArgument)(call)) {
    const sink = listed.weak && value?.taints.some(isUntrusted) ? { ...listed, weak: false } : listed;
    for (const taint of value?.taints ?? []) arrive(run, { taint, sink, site });
  }
}

/** Reports what a call does wrong, and tells whether it is a sink. */
export function inspect(run: Run, call: Call, site: Site, scope: Scope): boolean {
  for (const { kind, when } of run.knows.settings(call.names)) {
    if (when && !when(call)) continue;
    const isChosen =
      DELIBERATE.test(scope.conditions()) || /insecure|unsafe|unverified|skip|peek/i.test(site.frame.name);
    run.flows.push({ kind, sure: !isChosen, site });
  }
  const sinks = run.knows.sinks(call.names);
  for (const sink of sinks) drain(run, sink, call, site);
  return sinks.some((sink) => !sink.after);
}

const NO_KEYWORDS = new Map<string, Value>();

/** Assignments and returns are looked up in the tables as calls with one argument. */
export function inspectValue(run: Run, names: string[], value: Value, at: Site['at'], scope: Scope): void {
  const { frame } = scope;
  const call = { names, receiver: CLEAN, args: [value], keywords: NO_KEYWORDS, surroundings: frame.at.text };
  inspect(run, call, { at, name: names[0]?.replace(/=$/, '') ?? '', frame }, scope);
}
