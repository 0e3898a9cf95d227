import { isInside } from '../../core/real-path.ts';
// How each client tells of its session's start and of its agent's stop, and what it takes for an answer.
import * as z from 'zod';

/** The time-out that `init` gives the hooks. */
export const HOOK_SECONDS = 300;

export interface HookEvent {
  kind: 'start' | 'stop' | 'other';
  session: string;
  /** Where the agent is at work. */
  folder: string;
  /** Where the client was started, if it says so. */
  origin?: string;
  /** The client's log of the session. */
  transcript?: string;
  wasHeld: boolean;
}

export interface Answer {
  /** Holds the agent back, and is shown to it. */
  toAgent?: string;
  toUser?: string;
  /** The user may have been told this before. */
  mayRepeat?: boolean;
}

export interface Dialect {
  /** The client's names for the two events. */
  events: { start: string; stop: string };
  /** Throws when the input is no event of this client. */
  read(input: unknown): HookEvent;
  write(answer: Answer): object;
}

const Transcript = z.string().optional().catch(undefined);

const SessionEvent = z.object({
  hook_event_name: z.string().nullish(),
  session_id: z.string().min(1),
  cwd: z.string().nullish(),
  transcript_path: Transcript,
  source: z.unknown().optional(),
  stop_hook_active: z.boolean().nullish(),
});

/** Codex and Gemini CLI took their hooks from Claude Code. */
const likeClaudeCode = (stop: string, block: string, originVariable?: string): Dialect => ({
  events: { start: 'SessionStart', stop },
  read(input) {
    const {
      hook_event_name: name,
      session_id,
      cwd,
      source,
      stop_hook_active,
      transcript_path,
    } = SessionEvent.parse(input);
    // A compaction comes in the middle of the work, so it is no place to start from.
    const isStart = name === 'SessionStart' && source !== 'compact';
    return {
      kind: isStart ? 'start' : (name ?? stop) === stop ? 'stop' : 'other',
      session: session_id,
      folder: cwd || '.',
      origin: originVariable && process.env[originVariable],
      transcript: transcript_path,
      wasHeld: Boolean(stop_hook_active),
    };
  },
  write: ({ toAgent, toUser }) => ({ ...(toAgent && { decision: block, reason: toAgent }), systemMessage: toUser }),
});

const CursorEvent = z.object({
  hook_event_name: z.string(),
  conversation_id: z.string().min(1),
  workspace_roots: z.array(z.string()).default([]),
  transcript_path: Transcript,
  status: z.string().default('completed'),
  loop_count: z.number().default(0),
});

const cursor: Dialect = {
  events: { start: 'sessionStart', stop: 'stop' },
  read(input) {
    const {
      hook_event_name: name,
      conversation_id,
      workspace_roots,
      status,
      loop_count,
      transcript_path,
    } = CursorEvent.parse(input);
    // On Windows they come as "/c:/project". A project's hook runs in that project's root.
    const roots = workspace_roots.map((root) => root.replace(/^\/(?=[a-z]:)/i, ''));
    return {
      kind: name === 'sessionStart' ? 'start' : name === 'stop' && status === 'completed' ? 'stop' : 'other',
      session: conversation_id,
      folder: roots.find((root) => isInside(root, process.cwd())) ?? roots[0] ?? '.',
      transcript: transcript_path,
      wasHeld: loop_count > 0,
    };
  },
  // Its one channel is a message in the chat, which starts another turn. So nothing is said there twice.
  write: ({ toAgent, toUser, mayRepeat }) => ({
    followup_message:
      toAgent ?? (toUser && !mayRepeat ? `${toUser}\n\nThis is for the user. Change nothing, and stop.` : undefined),
  }),
};

export const DIALECTS = {
  'claude-code': likeClaudeCode('Stop', 'block', 'CLAUDE_PROJECT_DIR'),
  codex: likeClaudeCode('Stop', 'block'),
  cursor,
  gemini: likeClaudeCode('AfterAgent', 'deny', 'GEMINI_PROJECT_DIR'),
};
export type GatedClient = keyof typeof DIALECTS;

export const isGated = (name: string): name is GatedClient => Object.hasOwn(DIALECTS, name);
