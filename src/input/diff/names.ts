import { posix } from 'node:path';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const TIMESTAMP =
  / +(\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*|\w{3} \w{3} [ \d]?\d \d\d:\d\d:\d\d \d{4}.*|\((revision \d+|working copy|nonexistent)\))$/;
/** How `diff -N`, bzr and svn mark a side that does not exist. */
const NEVER =
  /^(1970-01-01|1969-12-31)[ T]\d\d:[0-5][05]:00|^\w{3} Jan [ 0]1 00:00:00 1970|^\((nonexistent|revision 0)\)/;
/** git's usual and mnemonic prefixes. */
const PREFIX = /^[abciow12]\//;

/** Undoes git's C-style quoting, where octal escapes are the bytes of UTF-8. */
export function unquote(name: string): string {
  const inner = QUOTED.exec(name)?.[1];
  if (inner === undefined) return name;
  return inner.replace(/(?:\\[0-7]{3})+|\\(.)/g, (match, letter?: string) => {
    if (letter) return ESCAPES[letter] ?? letter;
    return Buffer.from(
      match
        .split('\\')
        .slice(1)
        .map((octal) => parseInt(octal, 8)),
    ).toString();
  });
}

export interface Label {
  name: string;
  /** Marked as a file that does not exist. */
  isAbsent: boolean;
}

/** Reads what follows "--- " or "+++ ". */
export function readLabel(text: string): Label {
  const label = text.slice(0, 5000).trimStart();
  const end =
    QUOTED.exec(label)?.[0].length ?? (label.includes('\t') ? label.indexOf('\t') : TIMESTAMP.exec(label)?.index);
  const name = unquote(end === undefined ? label.trimEnd() : label.slice(0, end));
  return { name, isAbsent: isNull(name) || NEVER.test(label.slice(end ?? label.length).trim()) };
}

export const isNull = (name: string): boolean => /^([ab]\/+|\/)dev\/null$|^nul$/i.test(name);

export const withoutFolder = (name: string): string => name.slice(name.indexOf('/') + 1);

/** Splits two names that may both hold the separator, at the place where they name the same file. */
export function splitNames(text: string, separator: string): [string, string] {
  const both = text.slice(0, 10_000);
  const splits: [string, string][] = [];
  for (let at = both.indexOf(separator); at >= 0; at = both.indexOf(separator, at + 1)) {
    splits.push([both.slice(0, at), both.slice(at + separator.length)]);
  }
  const [left, right] = splits.find(([a, b]) => a === QUOTED.exec(a)?.[0] || b === QUOTED.exec(b)?.[0]) ??
    splits.find(([a, b]) => withoutFolder(a) === withoutFolder(b)) ??
    splits.find(([, b]) => PREFIX.test(b)) ??
    splits[0] ?? [both, both];
  return [unquote(left), unquote(right)];
}

/** The path that the two names of a header stand for, without the prefixes that tell the sides apart. */
export function pathOf(before: string, after: string): string {
  if (isNull(after)) return tidy(before.replace(/^a\//, ''));
  if (isNull(before)) return tidy(after.replace(/^b\//, ''));
  if (before === after) return tidy(after);
  const [left, right] = [tidy(before), tidy(after)];
  const hasPrefixes =
    (PREFIX.test(left) && PREFIX.test(right)) || (left.includes('/') && withoutFolder(left) === withoutFolder(right));
  return hasPrefixes ? withoutFolder(right) : right;
}

/** Resolves "..", so that `docs/../src/a.js` is not taken for documentation. */
export const tidy = (path: string): string => posix.normalize(path);
