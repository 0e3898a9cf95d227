import type { Code, FunctionExpr, Span } from './expr.ts';
import type { Kind, SourceKind } from './kinds.ts';

export interface Step {
  at: Span;
  verb: 'stored in' | 'passed to';
  name: string;
}

export interface Origin {
  kind: SourceKind;
  at: Span;
  /** The name of the function that reads the value. */
  within: string;
  /** The decorators and annotations of that function and its class. */
  marks: Code[];
  /** For a parameter: its function and its position. */
  parameter?: { of: FunctionExpr; index: number };
}

/** One way in which a value depends on a source. */
export interface Taint {
  origin: Origin;
  /** The part of the source, such as `req.query.name`. A guard on one label covers the labels below it. */
  label: string;
  safeFor: Kind[];
  /** 0 when the value surely holds the source's text. It grows with each step that may or may not pass it on. */
  doubt: number;
  /** Set once it is spliced into a larger text: what stands before it. */
  before?: string;
  /** It was cut from the source's text, or rewritten. */
  isReworked?: boolean;
  /** As a path, it has no ".." past its start. */
  isNormalised?: boolean;
  steps: Step[];
}

/** What a condition proves about the values that it tests. */
export interface Check {
  taints: Taint[];
  safeFor: Kind[];
  /** The outcome that proves it. Absent when it is not known which one does. */
  when?: boolean;
  /** It may prove nothing, so the value still leaves a lead. */
  isDoubtful?: boolean;
}

/** What is known of a value at one point. Values are never changed, except for the fields of `this`. */
export interface Value {
  /** Its own and those of everything in it. */
  taints: Taint[];
  /** Dotted names that tables can match: what it was imported as, made by, or declared as. */
  names?: string[];
  /** Its text, with `HOLE` for what is not known. */
  text?: string;
  fields?: Map<string, Value>;
  /** With `fields`: the taints of all other fields. */
  rest?: Taint[];
  items?: Value[];
  function?: FunctionExpr;
  checks?: Check[];
  /** It was looked up by these keys, so it may be a prototype. */
  keyedBy?: Taint[];
}

export const HOLE = '\0';
export const CLEAN: Value = { taints: [] };

// These bound the work for one expression, which keeps the analysis linear.
const MAX_TAINTS = 12;
const MAX_MEMBERS = 64;
const MAX_STEPS = 8;

export const isUntrusted = ({ origin }: Taint): boolean => ['request', 'browser', 'archive'].includes(origin.kind);
export const isSurelyUntrusted = (taint: Taint): boolean => taint.doubt === 0 && isUntrusted(taint);
export const isSecret = ({ origin }: Taint): boolean => origin.kind === 'password' || origin.kind === 'token';
export const constantOf = (value?: Value): string | undefined =>
  value?.text?.includes(HOLE) ? undefined : value?.text;

const covers = (a: Taint, b: Taint) =>
  a === b ||
  (a.label === b.label &&
    a.origin.kind === b.origin.kind &&
    a.origin.parameter?.of === b.origin.parameter?.of &&
    a.before === b.before &&
    a.doubt <= b.doubt &&
    a.safeFor.every((kind) => b.safeFor.includes(kind)));

const weight = (taint: Taint) => (taint.doubt > 0 ? 0 : 2) + (isUntrusted(taint) ? 1 : 0);

export function distinct(taints: Taint[]): Taint[] {
  if (taints.length < 2) return taints;
  const kept: Taint[] = [];
  for (const taint of taints.length > MAX_TAINTS ? taints.toSorted((a, b) => weight(b) - weight(a)) : taints) {
    if (kept.length < MAX_TAINTS && !kept.some((other) => covers(other, taint))) kept.push(taint);
  }
  return kept;
}

export function taintsOf(values: Value[]): Taint[] {
  const taints = [];
  for (const value of values) taints.push(...value.taints);
  return distinct(taints);
}

export const doubted = (taint: Taint, more: number): Taint => ({ ...taint, doubt: taint.doubt + more });

export function safeFor(taint: Taint, kinds: Kind[]): Taint {
  const added = kinds.filter((kind) => !taint.safeFor.includes(kind));
  return added.length > 0 ? { ...taint, safeFor: [...taint.safeFor, ...new Set(added)] } : taint;
}

/** What is left of a taint behind guards. */
export function behind(taint: Taint, guards: Pick<Check, 'safeFor' | 'isDoubtful'>[]): Taint[] {
  const kinds = (isDoubtful: boolean) =>
    guards.flatMap((guard) => (!!guard.isDoubtful === isDoubtful ? guard.safeFor : []));
  const proved = safeFor(taint, kinds(false));
  const hoped = safeFor(proved, kinds(true));
  return hoped === proved || taint.doubt > 1 ? [proved] : [hoped, doubted(proved, 2)];
}

export function withSteps(taint: Taint, ...steps: Step[]): Taint {
  const all = [...taint.steps, ...steps];
  return { ...taint, steps: all.length > MAX_STEPS ? all.toSpliced(MAX_STEPS / 2, all.length - MAX_STEPS) : all };
}

export function listOf(items: Value[]): Value {
  return { taints: taintsOf(items), items: items.length > MAX_MEMBERS ? undefined : items };
}

/** The taints of the fields that are not known by name. */
export const otherFieldsOf = (object: Value): Taint[] => (object.fields ? (object.rest ?? []) : object.taints);

export function withField(object: Value, key: string, field: Value): Value {
  const rest = otherFieldsOf(object);
  if ((object.fields?.size ?? 0) >= MAX_MEMBERS) return withUnknownField(object, field);
  const fields = new Map(object.fields).set(key, field);
  return { ...object, fields, rest, taints: taintsOf([{ taints: rest }, ...fields.values()]) };
}

export function withUnknownField(object: Value, field: Value): Value {
  if (field.taints.length === 0) return object;
  const rest = distinct([...(object.rest ?? []), ...field.taints]);
  return { ...object, rest, items: object.items && [...object.items, field], taints: taintsOf([object, field]) };
}

/** A value that is one or the other. */
export function either(a: Value, b: Value, depth = 2): Value {
  if (a === b) return a;
  const [main, other] = b.taints.length > a.taints.length || a === CLEAN ? [b, a] : [a, b];
  const value = { ...other, ...main, names: main.names ?? other.names, taints: taintsOf([a, b]) };
  value.keyedBy ??= other.keyedBy;
  if (a.text !== b.text) value.text = `${main.text ?? other.text}${HOLE}`;
  if (a.checks ?? b.checks) value.checks = [...(a.checks ?? []), ...(b.checks ?? [])].slice(0, MAX_MEMBERS);
  if ((a.items?.length ?? 0) !== (b.items?.length ?? 0) && other.taints.length > 0) value.items = undefined;
  if (!value.fields || value.taints.length === 0 || value.fields.size > MAX_MEMBERS) return value;
  value.rest = distinct([a, b].flatMap(otherFieldsOf));
  value.fields = new Map(other.fields);
  for (const [key, field] of main.fields ?? []) {
    const twin = other.fields?.get(key) ?? { taints: otherFieldsOf(other).filter((taint) => !isSecret(taint)) };
    value.fields.set(key, depth > 0 ? either(field, twin, depth - 1) : { taints: taintsOf([field, twin]) });
  }
  return value;
}

export const anyOf = (values: Value[]): Value =>
  values.length > 0 ? values.reduce((all, value) => either(all, value)) : CLEAN;

/** Replaces each taint, in the value's fields and items too. */
export function mapTaints(value: Value, change: (taint: Taint) => Taint | Taint[], depth = 2): Value {
  if (value.taints.length === 0 && !value.checks && !value.keyedBy) return value;
  const changed = (taints: Taint[]) => distinct(taints.flatMap(change));
  const inner = (part: Value) => mapTaints(part, change, depth - 1);
  const { fields, items } = depth > 0 ? value : CLEAN;
  return {
    ...value,
    taints: changed(value.taints),
    rest: value.rest && changed(value.rest),
    keyedBy: value.keyedBy && changed(value.keyedBy),
    checks: value.checks?.map((check) => ({ ...check, taints: changed(check.taints) })),
    fields: fields && new Map([...fields].map(([key, field]) => [key, inner(field)])),
    items: items?.map(inner),
  };
}
