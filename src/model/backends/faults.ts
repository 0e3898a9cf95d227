// Sorts what servers and programs say into failures, each with advice that fits it.
import type { ModelSettings } from '../../config/settings.ts';

export type ModelFailure =
  /** The prompt or the answer did not fit. A smaller question may. */
  | 'too_large'
  /** The model, or a filter before it, declined. It may answer for a part of the code. */
  | 'refused'
  /** The review's token budget is spent. */
  | 'budget'
  /** No call can succeed: a bad key, no credit, an unknown model, a server that is down. */
  | 'unavailable'
  /** This question failed: a time-out, a server's error, an answer that is not valid. */
  | 'failed';

/** Why a request gave no answer. */
export interface Fault {
  failure: ModelFailure;
  cause: string;
  /** The server's own words, not yet safe to show. */
  detail?: string;
  next: string;
  /** Why the same request may work later: the server has too much to do, it slipped, or it took too long. */
  passing?: 'busy' | 'glitch' | 'slow';
  retryAfterSeconds?: number;
  /** Other calls were in flight, and may have slowed this one. */
  crowded?: boolean;
  /** The whole complaint about a request that may work in another form. */
  complaint?: string;
  /** The server rejected the request for no reason that we know. */
  unexplained?: boolean;
  /** The prompt did not fit. `window` is the most tokens that do, where the server shows that. */
  overflow?: { window?: number };
}

export interface Rejection {
  status: number;
  /** All that was said, codes included. */
  said: string;
  /** The part of it that is meant for people. */
  detail: string;
  /** How the rejection arrived, such as "HTTP 429". */
  via: string;
}

export const MORE_CONTEXT = 'Use a model with a larger context, or raise the context length of a local server.';

const BILLING =
  /insufficient_quota|credit.balance|spend_limit|usage_limit_exceeded|insufficient (balance|credits|funds)|billing_/i;
const OVERFLOW =
  /context.(length|size|window|limit)|(prompt|input|request).(is )?too.(long|large)|too many (input )?tokens|token count.{0,40}exceeds|maximum prompt length/i;
const WINDOW =
  /(?:context (?:length|size|window)(?: is| of only| of)?|prompt length is|\bLimit|tokens allowed|n_ctx"?:|\d (?:tokens )?>) ?\(?(\d[\d,]{2,})/i;
const BAD_KEY = /api.key.{0,12}(invalid|not valid|expired)|(invalid|incorrect).{0,3}api.key|authentication_error/i;
const FILTERED =
  /content.(filter|policy|management)|(was|been|were) flagged|invalid_prompt|cyber_policy|prohibited_content/i;
const NO_MODEL = /model_not_found|(unknown|invalid|not a valid) model|model.{0,80}(not found|not exist)/i;
const BUSY = /overloaded|rate.limit|too many requests|at capacity|high demand|server (is )?busy/i;

export function rejectionFault({ status, said, detail, via }: Rejection, model: ModelSettings): Fault {
  const complaint = `${via} ${said}`;
  const fault = (failure: ModelFailure, cause: string, next: string): Fault => ({
    failure,
    cause: `${cause} (${via})`,
    detail,
    next,
    complaint,
  });

  if (status < 400) {
    return fault('unavailable', 'The model server answered with a redirect', 'Set the base URL to its final address.');
  }
  if (status === 402 || BILLING.test(said)) {
    return fault('unavailable', 'The model account has no credit left', 'Add credit or raise its spending limit.');
  }
  if (status < 429 && FILTERED.test(said)) return stopFault('refused', detail);
  if (status === 401 || status === 403 || BAD_KEY.test(said)) {
    const key = model.keyVariable ?? 'COLDREAD_API_KEY';
    return fault('unavailable', 'The model server denied access', model.apiKey ? `Check ${key}.` : `Set ${key}.`);
  }
  if (status === 400 && /workspace.id/i.test(said)) {
    return fault('unavailable', 'The key needs a workspace', "Set ANTHROPIC_WORKSPACE_ID to the workspace's id.");
  }
  if (status < 429 && model.effort && /effort/i.test(said)) {
    const rejected = fault('unavailable', 'The model does not take this effort', 'Change or unset COLDREAD_EFFORT.');
    return { ...rejected, complaint: undefined };
  }
  // A 429 that speaks of too many tokens means too many a minute, unless this request alone is over the limit.
  if (status === 413 || (status === 429 ? /request too large/i : OVERFLOW).test(said)) {
    const window = Number(WINDOW.exec(said)?.[1]?.replaceAll(',', '')) || undefined;
    return { ...fault('too_large', 'The prompt does not fit the model', MORE_CONTEXT), overflow: { window } };
  }
  if (status === 404 || (status < 500 && NO_MODEL.test(said))) {
    const cause = `The server has no model "${model.name}" at this address`;
    return fault('unavailable', cause, 'Check COLDREAD_MODEL and the base URL.');
  }
  if (status === 429 || status > 501 || BUSY.test(said)) {
    const cause = status === 429 ? 'The rate limit was reached' : 'The model server is overloaded';
    return { ...fault('failed', cause, 'Try again later.'), passing: 'busy', complaint: undefined };
  }
  // The complaint is kept, since some local servers answer 500 to a parameter that they do not know.
  if (status === 408 || status >= 500 || said.includes('server_error')) {
    return { ...fault('failed', 'The model server failed', 'Try again later.'), passing: 'glitch' };
  }
  const rejected = fault(
    'failed',
    'The model server rejected the request',
    'Run `coldread doctor` to check the set-up.',
  );
  return { ...rejected, unexplained: true };
}

const STOPS = {
  cut: { failure: 'too_large', cause: "The model's answer was cut off", next: MORE_CONTEXT },
  refused: { failure: 'refused', cause: 'The model refused to answer', next: 'Try another COLDREAD_MODEL.' },
  broken: { failure: 'failed', cause: 'The model did not finish its answer', next: 'Try again.' },
} satisfies Record<string, Fault>;

/** For an answer that stopped before its end. */
export const stopFault = (kind: keyof typeof STOPS, detail: string): Fault => ({ ...STOPS[kind], detail });
