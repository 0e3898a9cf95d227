// Evidence that a flow is intended or harmless, which leaves a lead. Comments and the words in strings are none: a
// change could write its own.
import { once } from '../../core/memoize.ts';
import { type Code, shows } from '../../lang/flow/expr.ts';
import { surroundings, type Flow } from './engine/run.ts';

const CHOSEN = /^\w*(?:insecure|unsafe|unverified|skip|peek|health|probe)/i;
const OWN_MACHINE = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[?::1\]?)(?:$|\/|:[^@]*$)/i;
/** It talks to its own machine, or checks the other side's certificate itself. */
const NO_ONE_BETWEEN = /loopback|peer_?cert|ClientAuth|fingerprint/i;
const OWN_ARCHIVE = /tarfile\.open\(['"][\w.]+['"]|subprocess\./g;
const TERMINAL_PROGRAM = /^#!|\bprocess\.(?:argv|exit)\b|(?:from |require\()['"](?:chalk|commander|yargs|inquirer)\b/g;
const FOR_ADMINISTRATORS =
  /admin_required|staff_member|superuser|AdminGuard|(?:authorize|role\w*)\(.*(?:admin|elevat)/gi;
/** Addresses hold "<" encoded, Rails fills two parameters itself, and a form's own checks are in another file. */
const NO_MARKUP = /(?:location\.href|url\.search)$|^params\.(?:controller|action)\b|cleaned_data/;
const HANDLER = /\breq(?:uest)?\b[.[,)]|cookie|getHeader|Header\.Get/i;

function isExcused({ kind, site, taint, address }: Flow, nearby: Code, isTerminalProgram: () => boolean): boolean {
  if (kind === 'extraction') return shows(nearby, OWN_ARCHIVE);
  if (kind === 'certificate' && (OWN_MACHINE.test(address?.text ?? '') || NO_ONE_BETWEEN.test(nearby.bare)))
    return true;
  if (!taint) return CHOSEN.test(site.frame.name);
  if (kind === 'xss' && /\)\.(?:unescape|striptags)\(/.test(nearby.bare) && site.name === 'Markup') return true;
  if (kind === 'xss') return NO_MARKUP.test(taint.label) && !/decode|unescape|Params/.test(nearby.text);
  // Go's ServeFile refuses a request with ".." in its path.
  if (site.name === 'http.ServeFile' && taint.label.endsWith('URL.Path')) return true;
  if (kind === 'path' || kind === 'ssrf') {
    const isMarked = taint.origin.marks.some((marks) => shows(marks, FOR_ADMINISTRATORS));
    return isMarked || /\.is_?admin/i.test(site.frame.at.bare.slice(0, 500));
  }
  return kind === 'logged' && /^console\./i.test(site.name) && isTerminalProgram() && !HANDLER.test(nearby.text);
}

const WORTH_TAKING = /['"`]https:\/\/[\w-]+\.\w|\bauth\b|['"]authorization|bearer|password(?!: ['"]{2})/i;
const SURE_NAME =
  /pass|(?:access|refresh|api|client|private|secret).?(?:token|key|secret)|authorization|env|body|form|POST/i;

/**
 * In code that no change touches, a setting or a log line is more often a decision than a slip.
 * There it takes a sign of what is at stake.
 */
function isSettled({ kind, site, taint }: Flow, code: string): boolean {
  if (/^\w*debug/i.test(site.frame.name) && (kind === 'xss' || kind === 'returned')) return true;
  if (kind === 'certificate') return !WORTH_TAKING.test(code);
  if (kind === 'signature') return /decode$|unverified/i.test(site.name) && !HANDLER.test(code);
  // A request field that is named "sql" and is run whole belongs to a query console.
  if (kind === 'sql') return taint?.before === undefined && taint?.label.endsWith('.sql') === true;
  // No link can set a body or a header, so a plain message that repeats one is seldom open to attack.
  if (kind === 'xss')
    return /\.(?:body|json|headers)\./.test(taint?.label ?? '') && /^[^<]+$/.test(taint?.before ?? '');
  if (kind !== 'logged' || !taint) return false;
  if (site.name === 'console.log' && !HANDLER.test(code)) return true;
  const isInCall = site.at.text.includes(taint.label.split('.').at(-1) ?? '');
  return !isInCall || !SURE_NAME.test(taint.label) || /debug|trace/i.test(site.name);
}

export function withExcuses(flows: Flow[], file: Code, isWhole: boolean): Flow[] {
  const isTerminalProgram = once(() => shows(file, TERMINAL_PROGRAM));
  return flows.map((flow) => {
    const nearby = surroundings(flow.site.frame, flow.site.at);
    const isHarmless = () => isExcused(flow, nearby, isTerminalProgram) || (isWhole && isSettled(flow, nearby.text));
    return { ...flow, sure: flow.sure && !isHarmless() };
  });
}
