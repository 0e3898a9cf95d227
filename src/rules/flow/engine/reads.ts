import { SECRET_NAMES, SELF_NAMES, SIGNING_IN, WHOLE_FORM } from '../../../lang/flow/common.ts';
import type { Span } from '../../../lang/flow/expr.ts';
import type { Kind, SourceKind } from '../../../lang/flow/kinds.ts';
import {
  anyOf,
  CLEAN,
  constantOf,
  isSecret,
  isSurelyUntrusted,
  isUntrusted,
  otherFieldsOf,
  type Taint,
  type Value,
} from '../../../lang/flow/values.ts';
import { lookedUp } from './guards.ts';
import { surroundings, type Run, type Scope } from './run.ts';

const MAX_NAME_LENGTH = 120;

export function taintFrom(kind: SourceKind, label: string, at: Span, scope: Scope, safeFor: Kind[] = []): Taint {
  return {
    origin: { kind, at, within: scope.frame.name, marks: scope.frame.marks },
    label,
    safeFor,
    doubt: 0,
    steps: [],
  };
}

/** Taints a value whose name is a source. */
export function sourced(run: Run, value: Value, at: Span, scope: Scope): Value {
  if (!value.names || value.taints.some(isSurelyUntrusted)) return value;
  for (const name of value.names) {
    const [source] = run.knows.sources(name.startsWith('self.') ? [name, `${scope.frame.name}:${name}`] : [name]);
    if (!source) continue;
    const taints = [taintFrom(source.kind, name, at, scope, source.isText && ['nosql'])];
    const hasPassword =
      scope.frame.function && WHOLE_FORM.test(name) && /password/i.test(surroundings(scope.frame, at).text);
    if (hasPassword) taints.push(taintFrom('token', name, at, scope));
    return { names: value.names, taints };
  }
  return value;
}

function secretKind(name: string, isField: boolean, at: Span, scope: Scope): SourceKind | undefined {
  if (SECRET_NAMES.harmless.test(name)) return undefined;
  if (SECRET_NAMES.stored.test(name)) return 'password';
  // A password in a variable was just typed or made, and may be sent back. One in a field is on record.
  if (SECRET_NAMES.password.test(name)) return isField ? 'password' : 'token';
  if (SECRET_NAMES.token.test(name)) return 'token';
  const isToken =
    scope.frame.function && SECRET_NAMES.anyToken.test(name) && SIGNING_IN.test(surroundings(scope.frame, at).text);
  return isToken ? 'token' : undefined;
}

/** Taints a value whose name says that it is a credential. */
function withSecret(value: Value, written: string, isField: boolean, at: Span, scope: Scope): Value {
  if (value.function || !/pass|token|key|secret|hash|authorization/i.test(written)) return value;
  const name = written.replace(/^[$@_]+|^get_?(?=[A-Z])/, '');
  const kind = secretKind(name, isField, at, scope);
  const isKnown =
    constantOf(value) !== undefined || value.taints.some((taint) => isSecret(taint) && taint.label === name);
  return kind && !isKnown ? { ...value, taints: [...value.taints, taintFrom(kind, name, at, scope)] } : value;
}

export const selfOf = (scope: Scope): Value => ({ taints: [], fields: scope.frame.self, names: ['self', 'this'] });

export function readName(run: Run, name: string, at: Span, scope: Scope): Value {
  if (SELF_NAMES.has(name)) return selfOf(scope);
  const value = scope.lookUp(name) ?? sourced(run, { taints: [], names: [name] }, at, scope);
  return scope.guarded(withSecret(value, name, false, at, scope));
}

/** The taint of one field of a value. A credential has none, and a record's id is seldom text. */
function narrowed(taint: Taint, key?: string): Taint[] {
  if (isSecret(taint)) return taint.before === undefined ? [] : [taint];
  if (key === undefined || taint.before !== undefined || taint.label.length > MAX_NAME_LENGTH) return [taint];
  const isDoubtful = taint.doubt > 0 || (!isUntrusted(taint) && /^(?:id|pk|pid|getId)$/i.test(key));
  const label = /^\d+$/.test(key) ? taint.label : `${taint.label}.${key}`;
  return [{ ...taint, label, doubt: taint.doubt + Number(isDoubtful) }];
}

/** A field, by what is already known of the object. */
export function fieldOf(object: Value, key?: string): Value {
  const known = key === undefined ? undefined : (object.fields?.get(key) ?? object.items?.[Number(key)]);
  if (known) return known;
  if (key === undefined && object.items) return anyOf(object.items);
  if (/^length$/i.test(key ?? '')) return CLEAN;
  const taints = key === undefined ? object.taints : otherFieldsOf(object);
  return {
    taints: taints.flatMap((taint) => narrowed(taint, key)),
    names: object.names?.map((name) => `${name}.${key ?? '?'}`.slice(-MAX_NAME_LENGTH)),
  };
}

export function readMember(run: Run, object: Value, keyValue: Value, at: Span, scope: Scope): Value {
  const key = constantOf(keyValue);
  const field = fieldOf(object, key);
  if (key === undefined) {
    const keyedBy = keyValue.taints.length > 0 ? keyValue.taints : undefined;
    return scope.guarded(keyedBy ? { ...field, keyedBy, checks: lookedUp(keyValue, object) } : field);
  }
  if (field.names?.[0] === 'module.exports') return selfOf(scope);
  const isUnseen = object.fields === scope.frame.self && !object.fields.has(key) && key !== key.toUpperCase();
  const named = isUnseen ? { ...field, taints: [taintFrom('field', `this.${key}`, at, scope)] } : field;
  const value = object.fields?.has(key) ? named : sourced(run, named, at, scope);
  const isWording = object.names?.some((name) => SECRET_NAMES.wording.test(name));
  return scope.guarded(isWording ? value : withSecret(value, key, true, at, scope));
}
