// Evidence that a flow is intended or harmless, which leaves a lead. Comments and the words in strings are none: a
// change could write its own.
import { memoize } from '../../core/memoize.ts';
import { type Code, shows, type Span } from '../../lang/flow/expr.ts';
import { surroundings, type Flow, type Site } from './engine/run.ts';

const CHOSEN = /^\w*(?:insecure|unsafe|unverified|skip|peek|health|probe)/i;
const OWN_MACHINE = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[?::1\]?)(?:$|\/|:[^@]*$)/i;
/** It talks to its own machine, or checks the other side's certificate itself. */
const NO_ONE_BETWEEN = /loopback|peer_?cert|ClientAuth|fingerprint/i;
const OWN_ARCHIVE = /tarfile\.open\(['"][\w.]+['"]|subprocess\./g;
const COMMAND_LINE_LIBRARY = /(?:from |require\()['"](?:commander|yargs|inquirer)\b/g;
const TERMINAL_PROGRAM = /^#!|\bprocess\.(?:argv|exit)\b|(?:from |require\()['"]chalk\b/g;
const FOR_ADMINISTRATORS = /admin_required|staff_member|superuser|AdminGuard|(?:auth|role)\w*\(.*(?:admin|elevat)/gi;
const ADMINISTRATORS_DECORATOR = new RegExp(String.raw`(?<!\S)[@[][\w.]*(?:${FOR_ADMINISTRATORS.source})`, 'gi');
const REFUSED =
  /^\(?(?:!|not )[\w.]*(?:(?<!in)valid|verif|check)\w*\(|^(?!.*(?:!|not )).*(?:unauthori[sz]ed|invalid|expired)/i;
/** Addresses hold "<" encoded, Rails fills two parameters itself, and a form's own checks are in another file. */
const NO_MARKUP = /(?:location\.href|url\.search)$|^params\.(?:controller|action)\b|cleaned_data/;
const HANDLER = /\breq(?:uest)?\b[.[,)]|cookie|getHeader|Header\.Get/i;

interface FileSigns {
  has: (sign: RegExp) => boolean;
  /** Whether the file calls a function that it defines. */
  calls: (name: string) => boolean;
}

/** Whether a token that is logged here opens nothing, since it is being revoked or refused. */
function isVoid({ at, frame, scope }: Site, label: string): boolean {
  const name = /\w+(?=\W*$)/.exec(label)?.[0] ?? '';
  const refuses = (condition: Span) => {
    const since = frame.at.bare.slice(condition.end - frame.at.start, at.start - frame.at.start);
    const mayBeReplaced = since.includes(name);
    // Anything can be invalid or expired, but only a credential is unauthorized.
    const isAboutIt = new RegExp(`unauthori|${name}`, 'i').test(condition.bare);
    return REFUSED.test(condition.bare) && isAboutIt && !mayBeReplaced;
  };
  const following = frame.at.bare.slice(at.end - frame.at.start).slice(0, 200);
  return (
    /^\w*(?:log_?out|revoke)/i.test(frame.name) ||
    /^[;\s]*(?:throw|raise|return) [\w .]*unauth/i.test(following) ||
    scope.conditions().some((condition) => condition.isMet && refuses(condition.at))
  );
}

function isExcused({ kind, site, taint, address }: Flow, nearby: Code, file: FileSigns): boolean {
  if (kind === 'extraction') return shows(nearby, OWN_ARCHIVE);
  if (kind === 'certificate' && (OWN_MACHINE.test(address?.text ?? '') || NO_ONE_BETWEEN.test(nearby.bare)))
    return true;
  if (!taint) return CHOSEN.test(site.frame.name);
  if (kind === 'xss' && /\)\.(?:unescape|striptags)\(/.test(nearby.bare) && site.name === 'Markup') return true;
  if (kind === 'xss') return NO_MARKUP.test(taint.label) && !/decode|unescape|Params/.test(nearby.text);
  // Go's ServeFile refuses a request with ".." in its path.
  if (site.name === 'http.ServeFile' && taint.label.endsWith('URL.Path')) return true;
  if (kind === 'path' || kind === 'ssrf') {
    const { marks, within } = taint.origin;
    const isMarked = marks.some((code) => shows(code, FOR_ADMINISTRATORS));
    const isTheirHelper =
      !/[@[]/.test(marks.at(-1)?.bare ?? '') && file.has(ADMINISTRATORS_DECORATOR) && file.calls(within);
    return isMarked || isTheirHelper || /\.is_?admin/i.test(site.frame.at.bare.slice(0, 500));
  }
  if (kind !== 'logged') return false;
  // A refused password is often nearly right, so only tokens count.
  if (isVoid(site, taint.label) && /token|key|secret|auth/i.test(taint.label)) return true;
  const isForItsUser = file.has(COMMAND_LINE_LIBRARY) || (/^console\./i.test(site.name) && file.has(TERMINAL_PROGRAM));
  return isForItsUser && !HANDLER.test(nearby.text);
}

const WORTH_TAKING =
  /['"`]https:\/\/[\w-]+\.\w|['"]authorization|(?:['"`][\w-]{0,40})?(?:\bauth\b|bearer|(?<!tests?_)password(?!: ['"]{2}))/gi;
const SURE_NAME =
  /pass|(?:access|refresh|api|client|private|secret).?(?:token|key|secret)|authorization|env|body|form|POST/i;

/**
 * In code that no change touches, a setting or a log line is more often a decision than a slip.
 * There it takes a sign of what is at stake.
 */
function isSettled({ kind, site, taint }: Flow, nearby: Code): boolean {
  const code = nearby.text;
  if (/^\w*debug/i.test(site.frame.name) && (kind === 'xss' || kind === 'returned')) return true;
  if (kind === 'certificate') return !shows(nearby, WORTH_TAKING);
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
  const signs: FileSigns = {
    has: memoize((sign: RegExp) => shows(file, sign)),
    calls: memoize((name: string) => name !== '' && file.bare.split(` ${name}(`, 3).length > 2),
  };
  return flows.map((flow) => {
    const nearby = surroundings(flow.site.frame, flow.site.at);
    const isHarmless = () => isExcused(flow, nearby, signs) || (isWhole && isSettled(flow, nearby));
    return { ...flow, sure: flow.sure && !isHarmless() };
  });
}
