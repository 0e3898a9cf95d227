import { CLEAN, distinct, HOLE, safeFor, taintsOf, type Taint, type Value } from '../../../lang/flow/values.ts';

const KEPT_CHARACTERS = 120;

/** The start of a text says what it is, and its end says where the next value lands. */
export function clip(text: string): string {
  if (text.length <= 3 * KEPT_CHARACTERS) return text;
  const clauses = text.match(/\s(?:from|where|values|set)\s/gi)?.slice(0, 4) ?? [];
  return [text.slice(0, KEPT_CHARACTERS), HOLE, ...clauses, text.slice(-KEPT_CHARACTERS)].join('');
}

export const constant = (text: string): Value => ({ taints: [], text });

export function concat(all: Value[]): Value {
  const parts = all.filter((part) => part.text !== '');
  let text = '';
  const taints: Taint[] = [];
  for (const part of parts) {
    for (const taint of part.taints) {
      const before = parts.length > 1 ? clip(text + (taint.before ?? '')) : taint.before;
      // A normalised path may start with "..", which text in front puts in the middle.
      taints.push({ ...safeFor(taint, ['nosql']), before, isNormalised: text === '' && taint.isNormalised });
    }
    text = clip(text + (part.text ?? HOLE));
  }
  return { taints: distinct(taints), text };
}

export function joined(items: Value[], separator: Value): Value {
  return concat(items.flatMap((item, index) => (index > 0 ? [separator, item] : [item])));
}

const PLACEHOLDER = /(%%|%(?:\(\w+\)|\d\$|\[\d\])?[-+#\d.]*[a-zA-Z]|\{[\w.[\]]*(?:[!:][^{}]*)?\})/;

/** Fills a pattern in the style of printf (`%`) or of `format` (`{`). */
export function format(pattern: Value, args: Value[], keywords: Map<string, Value>, style: string): Value {
  const all = [...args, ...keywords.values()];
  if (pattern.text === undefined) return concat([pattern, ...all]);
  let next = 0;
  const parts = pattern.text.split(PLACEHOLDER).map((piece, index) => {
    if (index % 2 === 0 || piece === '%%' || !piece.startsWith(style)) return constant(piece);
    const key = /^(?:%\(|\{)(\w+)/.exec(piece)?.[1];
    const place = /^%(?:(\d)\$|\[(\d)\])/.exec(piece)?.slice(1).join('');
    const value =
      key === undefined ? args[place ? Number(place) - 1 : next++] : (keywords.get(key) ?? args[Number(key)]);
    const isNumber = /^%.*[dif]$|:.*[df]\}$/.test(piece);
    return isNumber ? CLEAN : (value ?? { taints: taintsOf(args.filter((arg) => !arg.text)) });
  });
  const filled = concat(parts);
  return { ...filled, taints: taintsOf([filled, pattern]) };
}
