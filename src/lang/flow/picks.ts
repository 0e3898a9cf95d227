import { shows } from './expr.ts';
import type { Call, Sink } from './table.ts';
import { constantOf, doubted, isUntrusted, otherFieldsOf, type Taint, type Value } from './values.ts';

type Pick = NonNullable<Sink['pick']>;

/** A named argument, or a field of an options object. */
export const option = ({ keywords, args }: Call, key: string): Value | undefined =>
  keywords.get(key) ?? args.find((arg) => arg.fields?.has(key))?.fields?.get(key);

/** The text at a position, or under one of these names. Other fields, and all items but the first, are mere data. */
export function argument(index: number, ...keys: string[]): Pick {
  return (call) => {
    const value = call.args.at(index);
    const text = value && (value.items?.[0] ?? (value.fields && { taints: otherFieldsOf(value) }) ?? value);
    return [text, ...keys.map((key) => option(call, key))];
  };
}

export const firstTwo: Pick = ({ args }) => args.slice(0, 2);
export const everything: Pick = ({ args, keywords }) => [...args, ...keywords.values()];
export const untrusted: Pick = ({ args }) => args.filter(({ taints }) => taints.some(isUntrusted));
export const receiver: Pick = (call) => [call.receiver];

/** These show a statement, or bind the values in it. */
const NEVER_RUNS =
  /log|print|debug|assert|expect|explain|format|highlight|render|parse|show|display|preview|pretty|prettif|estimat|analy|valid|normali|interpolated|\.Execute|=$|^(?:set|with|build|append|add)|^(?:FromSql|ExecuteSql(?:Async)?|SqlQuery)$/i;

export const statementOf: Pick = (call) =>
  NEVER_RUNS.test(call.names.at(-1)?.replace(/.*\.(?<!\b(?:tm?pl|templates?)\.)/, '') ?? '')
    ? []
    : everything(call).filter((value) => !value?.fields);

/** A function that evaluates a part of its parameter, or a rewritten one, is reading data. It is no mere wrapper. */
export const isPart = ({ isReworked, label }: Taint): boolean => isReworked === true || label.includes('.');

export const isOff = (value?: Value): boolean => /^(?:false|0)$/i.test(constantOf(value) ?? '');
export const switchedOff = ({ args }: Call): boolean => isOff(args.at(-1));
export const switchedOn = ({ args }: Call): boolean => /^(?:true|1)$/i.test(constantOf(args.at(-1)) ?? '');

/** Whether an argument is, or is named, something like this. */
export function mentions(pattern: RegExp): (call: Call) => boolean {
  const fits = (value: Value): boolean =>
    [value.text ?? '', ...(value.names ?? [])].some((text) => pattern.test(text)) || (value.items?.some(fits) ?? false);
  return (call) => everything(call).some((value) => value && fits(value));
}

/** Whether a call names a content type other than HTML. */
export const isNotHtml = mentions(/application\/|text\/(?:plain|csv)|^(?:text|txt|json)$/i);

const DECLARES_TEXT = /(?:mimetype|content_type|\[['"]content-type['"]\]) = ['"](?!text\/html)/gi;

export const htmlBody: Pick = (call) =>
  isNotHtml({ ...call, args: call.args.slice(1) }) || shows(call.surroundings, DECLARES_TEXT)
    ? []
    : argument(0, 'content')(call);

/** Whatever is written, in a function that declares its response to be HTML. */
export const declaredHtml: Pick = (call) => (call.surroundings.text.includes('text/html') ? call.args.slice(0, 1) : []);

/** The values that MongoDB reads as conditions. Other libraries have such methods too, but use `where`. */
export const mongoFilter: Pick = ({ args: [filter] }) => {
  if (!filter?.fields) return [filter];
  const values = filter.fields.has('where') ? [] : [{ taints: filter.rest ?? [] }, ...filter.fields.values()];
  return values.filter((value) => !value.fields && !value.items);
};

/** Whether the first argument is a function that only returns true. */
export const acceptsAll = ({ args }: Call): boolean =>
  /(?:[-=]>|\{\s*return)\s*true\W*$/.test(args[0]?.function?.at.text ?? '');

export const doesNothing = ({ args }: Call): boolean =>
  /^(?:\{(?:\s|return;)*\}|undefined|null)$/.test(args[0]?.function?.body.at.text ?? '');

const VERIFIES = /(?<!(?:function|def|func|async) )verify\w*\(|(?:algorithms\s*=|decode\()[^]*decode\(/i;
const READS_EXPIRY_OR_ISSUER = /(?:(?:\[|(?:get|fetch|claim)\w*\()['"])?(?:\b(?:exp|kid|iss)\b|expir|issuer)/gi;

/** Reading a token before verifying it, or only to see when it expires, is ordinary. */
export const neverVerified = ({ surroundings }: Call): boolean =>
  !VERIFIES.test(surroundings.bare) && !shows(surroundings, READS_EXPIRY_OR_ISSUER);

const SHELL = /(?:sh|cmd|shell)(?:\.exe)?$/i;
const INTERPRETER = /(?:^|\/)(?:python[\d.]*|node|perl|ruby|osascript)$/;

/** What a shell reads, or else the program's name, from a command that is given as words. */
export function commandWords(skipped = 0): Pick {
  return (call) => {
    const given = [...call.args.slice(skipped), call.keywords.get('args')].filter((arg) => arg !== undefined);
    const words = given.flatMap((arg) => arg.items ?? (arg.fields ? [] : [arg]));
    const shell = option(call, 'shell');
    if (shell && !isOff(shell)) return call.keywords.has('shell') ? words.slice(0, 1) : words;
    const flag = words.findIndex((word) => /^(?:-\w?c|\/c|-command)$/i.test(constantOf(word) ?? ''));
    const isShell = words.slice(0, flag).some((word) => SHELL.test(word.text ?? word.names?.at(-1) ?? ''));
    if (flag > 0 && isShell) return [words[flag + 1]];
    const script = words.findIndex((word) => /^-[ce]$/.test(constantOf(word) ?? ''));
    if (script === 1 && INTERPRETER.test(words[0]?.text ?? '')) return [words[2]];
    // Text around the value fixes the program, and a list of unknown length may hold it anywhere.
    const [program] = words;
    const chosen = program?.taints.filter(({ before, origin }) => before === undefined && origin.kind === 'request');
    return [chosen && { taints: chosen.map((taint) => doubted(taint, program?.names ? 0 : 2)) }];
  };
}

export const SPLICED = /(?:)/;
export const MARKUP = /<[a-z!]/i;
export const SQL_WORDS =
  /\b(?:select|insert|update|delete|where|from|values|order by|like|limit|create|drop|alter|call|exec)\s/i;
