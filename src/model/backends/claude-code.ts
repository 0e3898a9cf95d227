// The user's Claude Code, under its own login.
import * as z from 'zod';
import { PROGRAM_DEFAULT } from '../../config/programs.ts';
import type { ModelSettings } from '../../config/settings.ts';
import { MessagesUsage } from './anthropic.ts';
import type { Backend, Reply } from './backend.ts';
import { type Fault, stopFault } from './faults.ts';
import { programBackend, programFault } from './program.ts';

const Result = z.object({
  // `subtype` says "success" even after an error.
  is_error: z.boolean(),
  result: z.string().catch(''),
  structured_output: z.unknown().optional(),
  subtype: z.string().catch(''),
  stop_reason: z.string().catch(''),
  api_error: z.string().catch(''),
  api_error_status: z.number().optional().catch(undefined),
  total_cost_usd: z.number().nonnegative().optional().catch(undefined),
  usage: MessagesUsage,
});

export const claudeCode = (model: ModelSettings): Backend =>
  programBackend({
    program: 'claude-code',
    args: (files, { schema }) =>
      [
        // Not `--bare`, which also ignores the login.
        ['-p', '--safe-mode', '--setting-sources', '', '--strict-mcp-config', '--tools', ''],
        ['--disable-slash-commands', '--no-session-persistence', '--output-format', 'json'],
        ['--system-prompt-file', files.system, '--json-schema', JSON.stringify(schema)],
        model.name === PROGRAM_DEFAULT ? [] : ['--model', model.name],
        model.effort ? ['--effort', model.effort] : [],
      ].flat(),
    withEnv: (run) =>
      run({
        // Otherwise `@path` in the reviewed text uploads that file, even with every tool off.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
        // A prompt that does not fit must fail, not be summarised.
        DISABLE_COMPACT: '1',
        // The gate paces retries for all calls together.
        CLAUDE_CODE_MAX_RETRIES: '0',
      }),
    read: (printed) => read(printed, model),
  });

function read(printed: unknown[], model: ModelSettings): Reply | undefined {
  const result = printed.map((value) => Result.safeParse(value).data).findLast(Boolean);
  if (!result) return undefined;
  const { is_error, structured_output, usage, total_cost_usd } = result;
  return {
    text: structured_output ? JSON.stringify(structured_output) : result.result,
    tokens: is_error && !usage.inputTokens ? undefined : usage,
    costUsd: total_cost_usd,
    fault: faultOf(result, model),
  };
}

function faultOf(result: z.infer<typeof Result>, model: ModelSettings): Fault | undefined {
  const { is_error, stop_reason, api_error, api_error_status } = result;
  const detail = result.result || result.subtype;
  if (stop_reason === 'refusal') return stopFault('refused', detail);
  if (stop_reason === 'max_tokens' || api_error === 'max_output_tokens') return stopFault('cut', 'max_tokens');
  return is_error ? programFault('claude-code', model, detail, `${api_error} ${detail}`, api_error_status) : undefined;
}
