import type { Code, Expr, FunctionExpr, Span } from '../../../lang/flow/expr.ts';
import type { Kind } from '../../../lang/flow/kinds.ts';
import type { Grammar } from '../../../lang/flow/syntax.ts';
import type { Sink } from '../../../lang/flow/table.ts';
import { behind, either, mapTaints, type Check, type Taint, type Value } from '../../../lang/flow/values.ts';
import type { Knowledge } from './knowledge.ts';

/** A call or an assignment that can do harm. */
export interface Site {
  at: Span;
  name: string;
  frame: Frame;
  scope: Scope;
}

/** A taint that arrives at a sink. */
export interface Reach {
  taint: Taint;
  sink: Sink;
  site: Site;
}

export interface Flow {
  kind: Kind;
  sure: boolean;
  site: Site;
  /** Absent for a setting. */
  taint?: Taint;
  /** The parameter's function is private, or its own file calls it. Absent for other sources. */
  isInternal?: boolean;
  /** Where another file passes request data to the parameter, as "path:line". */
  suppliedAt?: string;
  /** For a setting among the arguments of a call: where that call connects to. */
  address?: Value;
}

/** What a function does with its parameters. Its body is read once, and each call fills in the arguments. */
export interface Summary {
  /** Where it is defined. */
  scope: Scope;
  state: 'unread' | 'reading' | 'read';
  result: Value;
  reaches: Reach[];
  /** What it has proved about its parameters if it returns. */
  cleared: Scope['cleared'];
  exported: boolean;
  called: boolean;
}

/** The analysis of one text. */
export interface Run {
  grammar: Grammar;
  knows: Knowledge;
  /** The text of each type that the file declares, by its name. */
  types(): Map<string, string>;
  summaries: Map<FunctionExpr, Summary>;
  flows: Flow[];
  evaluate(expr: Expr, scope: Scope): Value;
}

/** What the scopes of one function share. */
export interface Frame {
  at: Span;
  /** A callback with no name is known by the text that it was registered with, in quotes. */
  name: string;
  /** The decorators and annotations of the function, and of those and the class around it. */
  marks: Code[];
  /** Absent at the top of the file. */
  function?: FunctionExpr;
  isClass?: boolean;
  /** The decorators that make the function a route. */
  routes: string[];
  /** The fields and methods of `this`. */
  self: Map<string, Value>;
  returned: Value[];
  /** Work that waits for the end of the body, when every name in it is defined. */
  deferred: (() => void)[];
}

interface Clearance {
  label: string;
  safeFor: Kind[];
  isDoubtful?: boolean;
}

const MAX_CLEARANCES = 64;
const NEARBY_CHARACTERS = 2000;

/** A function's text near a place in it. */
export function surroundings({ at }: Frame, { start }: Span): Code {
  const [from, to] = [Math.max(0, start - at.start - NEARBY_CHARACTERS), start - at.start + NEARBY_CHARACTERS];
  return { text: at.text.slice(from, to), bare: at.bare.slice(from, to) };
}

/** Stands for every source. */
export const EVERY_LABEL = '';

const HOST_PART = /\.(?:origin|host|hostname|netloc|getHost)$/i;

const covers = ({ label }: Clearance, taint: Taint) =>
  label === EVERY_LABEL || (taint.label.startsWith(label) && (taint.label[label.length] ?? '.') === '.');

/** The variables on one path through a function, and what the guards on that path have proved. */
export class Scope {
  readonly variables = new Map<string, Value>();
  readonly declared = new Set<string>();
  cleared: Clearance[];
  /** The path has returned or thrown. */
  ended = false;
  /** It ended only one round of a loop, so what it assigned lives on. */
  continues = false;

  constructor(
    readonly frame: Frame,
    readonly parent?: Scope,
    /** The condition that leads here, and its outcome. */
    readonly condition?: { at: Span; isMet: boolean },
  ) {
    this.cleared = parent?.cleared ?? [];
  }

  lookUp(name: string): Value | undefined {
    return this.variables.get(name) ?? this.parent?.lookUp(name);
  }

  conditions(): { at: Span; isMet: boolean }[] {
    return [...(this.condition ? [this.condition] : []), ...(this.parent?.conditions() ?? [])];
  }

  /** The value, less the harm that guards have ruled out. */
  guarded(value: Value): Value {
    if (this.cleared.length === 0 || value.taints.length === 0) return value;
    const guards = this.cleared.filter((clearance) => value.taints.some((taint) => covers(clearance, taint)));
    if (guards.length === 0) return value;
    return mapTaints(
      value,
      (taint) =>
        behind(
          taint,
          guards.filter((guard) => covers(guard, taint)),
        ),
      1,
    );
  }

  clear(label: string, kinds: Kind[], isDoubtful?: boolean): void {
    const isKnown = (old: Clearance) =>
      old.label === label && (isDoubtful || !old.isDoubtful) && kinds.every((kind) => old.safeFor.includes(kind));
    if (!this.cleared.some(isKnown))
      this.cleared = [...this.cleared.slice(-MAX_CLEARANCES), { label, safeFor: kinds, isDoubtful }];
  }

  trust({ taints, safeFor: kinds, isDoubtful }: Check): void {
    for (const { label, doubt, origin, isReworked } of taints) {
      if (doubt > 0) continue;
      this.clear(label, kinds, isDoubtful);
      // A request's own field named "host" says nothing about its other fields.
      if (!HOST_PART.test(label) || (origin.kind === 'request' && !isReworked)) continue;
      // A message's sender vouches for all of it, and a URL's host only for where it leads.
      const isMessage = origin.kind === 'browser' || (!isReworked && label.endsWith('.origin'));
      this.clear(label.replace(HOST_PART, ''), isMessage ? kinds : kinds.filter((kind) => kind === 'ssrf'), isDoubtful);
    }
  }

  /** The path on which a condition had this outcome. */
  fork(outcome: boolean, checks: Check[] = [], condition?: Span): Scope {
    const scope = new Scope(this.frame, this, condition && { at: condition, isMet: outcome });
    for (const check of checks) if ((check.when ?? outcome) === outcome) scope.trust(check);
    return scope;
  }

  /** Goes on from where two forks meet. */
  merge(yes: Scope, no: Scope, checks: Check[] = []): void {
    if (yes.ended !== no.ended) {
      const [open, left] = yes.ended ? [no, yes] : [yes, no];
      for (const [name, value] of open.variables) this.variables.set(name, value);
      for (const [name, value] of left.continues ? left.variables : [])
        this.variables.set(name, either(left.guarded(value), this.lookUp(name) ?? value));
      this.cleared = open.cleared;
      return;
    }
    for (const name of new Set([...yes.variables.keys(), ...no.variables.keys()])) {
      const [a, b] = [yes, no].map((side) => side.read(name));
      const value = a && b ? either(a, b) : (a ?? b);
      if (value) this.variables.set(name, value);
    }
    this.ended ||= yes.ended;
    this.continues ||= yes.continues || no.continues;
    // A test that both paths survive has kept nothing out.
    if (checks.some((check) => check.when === undefined)) return;
    this.cleared = yes.cleared
      .flatMap((clearance) => {
        if (no.cleared.includes(clearance)) return [clearance];
        return no.cleared.flatMap(({ label, safeFor, isDoubtful }) => {
          const shared = label === clearance.label ? safeFor.filter((kind) => clearance.safeFor.includes(kind)) : [];
          return shared.length > 0 ? [{ label, safeFor: shared, isDoubtful: isDoubtful || clearance.isDoubtful }] : [];
        });
      })
      .slice(-MAX_CLEARANCES);
  }

  read(name: string): Value | undefined {
    const value = this.lookUp(name);
    return value && this.guarded(value);
  }
}
