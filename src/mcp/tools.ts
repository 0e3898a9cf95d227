import { resolve } from 'node:path';
import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { type Settings, loadSettings } from '../config/settings.ts';
import { digest } from '../digest.ts';
import { UserError } from '../errors.ts';
import { type Input, fingerprint, loadSubject } from '../input/load.ts';
import type { Subject } from '../input/subject.ts';
import type { Focus, Progress } from '../request.ts';
import { startReview } from '../review.ts';
import type { DiffArguments, ReviewArguments, SharedArguments } from './arguments.ts';
import { joinReview } from './jobs.ts';
import { errorResult, reportResult } from './result.ts';
import { loadWithin } from './roots.ts';

/** No report exists before the input is read, so reading gets this long however short the wait is. */
const MIN_READING_SECONDS = 45;

export interface Call {
  context: ServerContext;
  /** On the clock of `performance.now()`. */
  arrived: number;
  roots?: string[];
}

/** What a tool needs in order to read its input. */
interface Reader {
  load(input: Input): Promise<Subject>;
  root: string;
  settings: Settings;
  signal: AbortSignal;
}

export const review = ({ paths, base, ...shared }: ReviewArguments, call: Call): Promise<CallToolResult> =>
  answer(shared, 'all', call, { paths, base }, (reader) => {
    if (!paths) return reader.load({ kind: 'work', base: base || undefined });
    if (base) throw new UserError('Give paths to read whole files, or base to review a change, but not both.');
    if (paths.length === 0) throw new UserError('paths is empty. Name files, or omit it for the work in progress.');
    return reader.load({ kind: 'paths', paths });
  });

export const analyzePrDiff = (
  { diff, pr, prTitle, prNumber, ...shared }: DiffArguments,
  call: Call,
): Promise<CallToolResult> =>
  answer(shared, 'security', call, { pr, prTitle, prNumber }, async (reader) => {
    if (pr && diff) throw new UserError('Give diff or pr, but not both.');
    if (pr) return readPullRequest(pr, reader, call.roots !== undefined);
    if (diff === undefined) throw new UserError("Give diff (unified diff text) or pr (a pull request's URL).");
    const title = [prNumber && `#${prNumber}`, prTitle].filter(Boolean).join(' ') || undefined;
    return { ...(await reader.load({ kind: 'diff', text: diff })), title };
  });

/** A server that is confined to roots uses no clone, since the one around `root` may lie outside them. */
async function readPullRequest(url: string, { root, settings, signal }: Reader, isConfined: boolean): Promise<Subject> {
  const { loadPullRequest } = await import('../github/load.ts');
  return (await loadPullRequest(url, { github: settings.github, root: isConfined ? undefined : root, signal })).subject;
}

async function answer(
  shared: SharedArguments,
  defaultFocus: Focus,
  { context, arrived, roots }: Call,
  target: object,
  read: (reader: Reader) => Promise<Subject>,
): Promise<CallToolResult> {
  try {
    // Read for each call, so a bad setting is that call's error and a mended one needs no restart.
    const settings = loadSettings();
    const root = resolve(roots?.[0] ?? '.', shared.root ?? '');
    const subject = await readInTime(settings, context.mcpReq.signal, (signal) => {
      const load = (input: Input) =>
        roots ? loadWithin(roots, input, root, signal) : loadSubject(input, root, signal);
      return read({ load, root, settings, signal });
    });
    const options = {
      settings,
      focus: shared.focus ?? defaultFocus,
      perspectives: [shared.perspectives ?? []].flat().filter((text) => text.trim()),
      context: shared.context || undefined,
      sessionId: shared.session_id || undefined,
      knownIssues: shared.known_issues,
      fresh: shared.fresh ?? false,
    };
    const wait = settings.waitSeconds * 1000;
    const report = await joinReview(
      digest(root, target, options, fingerprint(subject)),
      (signal, onProgress) => startReview(subject, { ...options, signal, onProgress }),
      {
        // Building and sending the answer takes a moment too.
        deadline: arrived + wait - Math.min(wait / 10, 1000),
        signal: context.mcpReq.signal,
        onProgress: progressSender(context),
      },
    );
    return await reportResult(report, settings.home);
  } catch (error) {
    return errorResult(error);
  }
}

async function readInTime(
  { waitSeconds }: Settings,
  cancelled: AbortSignal,
  read: (signal: AbortSignal) => Promise<Subject>,
) {
  const seconds = Math.max(waitSeconds, MIN_READING_SECONDS);
  const controller = new AbortController();
  const stop = () => controller.abort();
  const timer = setTimeout(stop, seconds * 1000);
  cancelled.addEventListener('abort', stop);
  try {
    return await read(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    throw new UserError(
      `Reading the input took over ${seconds} s. Review less at once, or raise COLDREAD_WAIT_SECONDS.`,
    );
  } finally {
    // The subject keeps the signal for later look-ups, and may outlive this call.
    clearTimeout(timer);
    cancelled.removeEventListener('abort', stop);
  }
}

function progressSender({ mcpReq }: ServerContext): (progress: Progress) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let last = -1;
  return ({ done, total, message }) => {
    if (progressToken === undefined || done <= last) return;
    last = done;
    const params = { progressToken, progress: done, total, message };
    // A caller that has gone away needs no progress.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
