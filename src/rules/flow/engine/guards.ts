import { INJECTIONS, type Kind } from '../../../lang/flow/kinds.ts';
import { constantOf, isSurelyUntrusted, type Check, type Value } from '../../../lang/flow/values.ts';

const DANGEROUS: [RegExp, Kind[]][] = [
  [/\.\.|\\\.\\\.|\\\.\{2|^[\\/]+$|\[[^\]]*\/[^\]]*\]|^\/\\\/\/g$/, ['path']],
  [/['"]/, ['sql', 'code']],
  // Between double quotes, a shell still runs "$(…)".
  [/'/, ['command']],
  [/[;`]|\[[^\]]*[&|$][^\]]*\]/, ['command']],
  // Taking out one tag leaves all the others.
  [/<(?!\W{0,3}[a-z]{3})/i, ['xss']],
  [/__proto__|constructor|prototype/, ['pollution']],
  [/\[\^|\\[WD]/, INJECTIONS],
];

/** The harm that is ruled out by removing or rejecting this text, or whatever this pattern matches. */
export function ruledOutBy(value?: Value): Kind[] {
  const text = value?.text ?? value?.items?.map((item) => item.text).join(' ') ?? '';
  return DANGEROUS.flatMap(([pattern, kinds]) => (pattern.test(text) ? kinds : []));
}

const check = ({ taints }: Value, safeFor: Kind[], when?: boolean): Check[] =>
  taints.length > 0 && safeFor.length > 0 ? [{ taints, safeFor, when }] : [];

const isFixed = (value: Value) => !value.taints.some(isSurelyUntrusted);

// Being among the keys of an object is no help against keys that every object has.
const UNLESS_INHERITED = INJECTIONS.filter((kind) => kind !== 'pollution');

/** What a value proves as a condition. Where it is false it is empty, and can do no harm. */
export function checksOf({ taints, checks = [] }: Value): Check[] {
  return [...checks, ...check({ taints: taints.filter(({ before }) => before === undefined) }, INJECTIONS, false)];
}

export const negated = (checks: Check[] = []): Check[] =>
  checks.map((item) => ({ ...item, when: item.when === undefined ? undefined : !item.when }));

export const doubtfully = (checks: Check[]): Check[] => checks.map((item) => ({ ...item, isDoubtful: true }));

// These bound the work for one operator.
const MAX_CHECKS = 64;
const MAX_COMPARED = 8;

/** The checks of `a || b` or `a && b`. One operand alone can give the `outcome`, which proves only what both prove. */
export function eitherProves(a: Value, b: Value, outcome: boolean): Check[] {
  const proofs = (value: Value) =>
    checksOf(value)
      .filter(({ when = outcome, isDoubtful }) => when === outcome && !isDoubtful)
      .slice(0, MAX_COMPARED);
  const others = proofs(b);
  const shared = proofs(a).flatMap((one) =>
    others.flatMap((other) => {
      const taints = one.taints.filter(({ label }) => other.taints.some((taint) => taint.label === label));
      return check(
        { taints },
        one.safeFor.filter((kind) => other.safeFor.includes(kind)),
        outcome,
      );
    }),
  );
  const own = [...(a.checks ?? []), ...(b.checks ?? [])];
  return [...shared, ...own.flatMap((item) => (item.when === outcome ? doubtfully([item]) : item))].slice(
    0,
    MAX_CHECKS,
  );
}

export function equality(a: Value, b: Value): Check[] {
  const [tested, other] = a.checks || a.taints.length > b.taints.length || !isFixed(a) ? [a, b] : [b, a];
  const text = constantOf(other);
  // The result of a test, as in `indexOf(x) === -1`, is compared in too many ways to follow.
  if (tested.checks && !tested.taints.some(({ doubt }) => doubt === 0))
    return tested.checks.map((item) => ({ ...item, when: undefined }));
  if (!isFixed(other) || /^(?:true|false)$/i.test(text ?? '?')) return [];
  const isDenied = /^(?:\.\.|__proto__|constructor|prototype)$/.test(text ?? '');
  return [...check(tested, INJECTIONS, true), ...check(tested, isDenied ? ruledOutBy(other) : [], false)];
}

/** `part in whole`: an allow-list, a deny-list, or a search for dangerous text. */
export function membership(part: Value, whole: Value): Check[] {
  if (part.taints.length === 0) return check(whole, ruledOutBy(part), false);
  // An object's own keys prove nothing by being in it.
  if (!isFixed(whole) || part.taints.every(({ label }) => whole.taints.some((own) => own.label === label))) return [];
  const denied = whole.items?.some((item) => item.text === '__proto__' || item.text === '..');
  if (denied) return check(part, ruledOutBy(whole), false);
  return [...check(part, UNLESS_INHERITED, true), ...(whole.items ? [] : check(part, ['pollution']))];
}

export const lookedUp = (key: Value, table: Value): Check[] =>
  table.taints.length > 0 ? [] : check(key, UNLESS_INHERITED, true);

/** Until a slash ends the host, ".evil.test" or "@evil.test" can follow. */
const FIXED_HOST = /^https?\??:\/\/[^/*+[{]+\//;

const ANY_HOST = /:\/\/\(?\[[^\]]*\][+*]\)?[/$(]/;

export function prefix(whole: Value, start: Value): Check[] {
  const text = constantOf(start);
  // A request's path that nothing has normalised can have ".." after any start.
  const normalised = { taints: whole.taints.filter((taint) => taint.isNormalised || !isSurelyUntrusted(taint)) };
  if (text === undefined) return [...check(normalised, ['path'], true), ...check(whole, ['ssrf'], true)];
  if (text.startsWith('..')) return check(normalised, ['path'], false);
  if (FIXED_HOST.test(text)) return check(whole, ['ssrf'], true);
  return /^\/.|^\.?\w+\//.test(text) ? check(normalised, ['path'], true) : [];
}

const PATTERN_PART = /\[(?:\\.|[^\]\\]){0,200}\]|\\\\[SWD]|\\.|\.[*+{]/g;
const START = /^[^\w\\[^]?(?:\(\?[a-z]+\))?(?:\((?:\?:)?)?(?:\^|\\A)/;
const END = /(?<!\\)\$\)?\W?[a-z]*$|\\z/i;

/** The harm that no text which fits the whole pattern can do. A wildcard rules out only what it leaves out. */
function excludedBy(pattern: string): Kind[] {
  const wildcards = (pattern.match(PATTERN_PART) ?? []).filter((part) => /^\[\^|^\.|\\[SWD]/.test(part));
  const excluded = wildcards.map((part) =>
    part.startsWith('[^') ? ruledOutBy({ taints: [], text: part.replace('^', '') }) : [],
  );
  const classes = (pattern.match(PATTERN_PART) ?? []).filter((part) => /^\[[^^]/.test(part));
  const admits = (sign: RegExp) => classes.some((part) => sign.test(part));
  const admitted = [
    admits(/\./) && admits(/\//) && 'path',
    admits(/'/) && 'sql',
    admits(/[;|&$`]/) && 'command',
    admits(/</) && 'xss',
    ANY_HOST.test(pattern.replaceAll('\\', '')) && 'ssrf',
  ];
  const hasHost = FIXED_HOST.test(pattern.replace(START, '').replaceAll('\\', ''));
  return INJECTIONS.filter(
    (kind) =>
      (kind === 'ssrf' && hasHost) || (!admitted.includes(kind) && excluded.every((kinds) => kinds.includes(kind))),
  );
}

/** A pattern's outermost alternatives. */
function choicesOf(pattern: string): string[] {
  const starts = [0];
  let depth = 0;
  for (const { 0: sign, index } of pattern.matchAll(new RegExp(`${PATTERN_PART.source}|[()|]`, 'g'))) {
    depth += Number(sign === '(') - Number(sign === ')');
    if (sign === '|' && depth === 0) starts.push(index + 1);
  }
  return starts.map((start, index) => pattern.slice(start, starts[index + 1]).replace(/\|$/, ''));
}

/** `anchors` tells which ends of the text the function itself holds the pattern to. */
export function patternMatch(values: Value[], anchors?: 'start' | 'both'): Check[] {
  const pattern = values.find((value) => value.text !== undefined && value.taints.length === 0);
  const tested = { taints: values.flatMap((value) => value.taints) };
  if (pattern?.text === undefined) return check(tested, INJECTIONS);
  const { text } = pattern;
  if (anchors !== 'both' && !END.test(text)) return check(tested, ruledOutBy(pattern), false);
  // JavaScript's and Ruby's `match`, whose patterns stand between slashes, search anywhere.
  const startsThere = anchors === 'start' && !text.startsWith('/');
  const isWhole = (choice: string) => (startsThere || START.test(choice)) && END.test(choice);
  return anchors === 'both' || choicesOf(text).every(isWhole) ? check(tested, excludedBy(text), true) : [];
}

/** A test whose name says that it validates. */
export const validation = (values: Value[], safeFor = INJECTIONS, when?: boolean): Check[] =>
  values.flatMap((value) => [
    ...check(value, safeFor, when),
    ...(value.checks ?? []).map((inner) => ({ ...inner, when })),
  ]);
