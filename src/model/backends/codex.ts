// The user's Codex, under its own login.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import { PROGRAM_DEFAULT } from '../../config/programs.ts';
import type { ModelSettings } from '../../config/settings.ts';
import { type Backend, Count, type Prompt, type Reply } from './backend.ts';
import { codexHome, withoutInstructions } from './codex-home.ts';
import { programBackend, programFault } from './program.ts';

/** Codex has no switch for all tools. It still offers `exec`, which fails without `code_mode_host`. */
const FEATURES_OFF = `shell_tool unified_exec code_mode_host hooks plugins apps multi_agent goals view_image
  image_generation browser_use computer_use sleep_tool tool_suggest daemon_auto_start unbounded_connection_retries`;
const CONFIG = `project_doc_max_bytes=0 web_search=disabled approval_policy=never agents.enabled=false
  skills.include_instructions=false skills.bundled.enabled=false
  include_environment_context=false include_permissions_instructions=false`;

const Usage = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cached_input_tokens: Count,
  cache_write_input_tokens: Count,
});
const TurnEvent = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: Usage.optional(),
});

const each = (flag: string, words: string) => words.split(/\s+/).flatMap((word) => [flag, word]);

export const codex = (model: ModelSettings): Backend =>
  programBackend({
    program: 'codex',
    args: async (files, prompt) =>
      [
        ['exec', '--json', '--ephemeral', '--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'],
        ['-s', 'read-only', '--output-schema', files.schema, '-c', `model_instructions_file=${files.system}`],
        each('-c', CONFIG),
        ['-c', `skills.config=[${(await skillsNamedIn(prompt)).map(switchedOff).join(',')}]`],
        each('--disable', FEATURES_OFF),
        model.name === PROGRAM_DEFAULT ? [] : ['-m', model.name],
        model.effort ? ['-c', `model_reasoning_effort=${model.effort}`] : [],
        ['-'],
      ].flat(),
    withEnv: withoutInstructions,
    read: (printed) => read(printed, model),
  });

const switchedOff = (skill: string) => `{path=${JSON.stringify(skill)},enabled=false}`;

/**
 * `$name` in the reviewed text, or a link, makes Codex upload the user's skill of that name, and skills can be switched
 * off only one by one. Those that the text does not name are left out, since Windows limits a command's length.
 */
async function skillsNamedIn({ messages }: Prompt): Promise<string[]> {
  const roots = [join(homedir(), '.agents'), codexHome(), '/etc/codex'].map((folder) => join(folder, 'skills'));
  const found = await Promise.all(roots.map((cwd) => glob('**/SKILL.md', { cwd, absolute: true, dot: true })));
  const text = messages.map(({ content }) => content).join('\n');
  const named: string[] = [];
  for (const skill of found.flat()) {
    const name = /^name:\s*["']?([\w-]+)/m.exec(await readFile(skill, 'utf8').catch(() => ''))?.[1] ?? '';
    if ([name, basename(dirname(skill)), 'SKILL.md'].some((word) => text.includes(word))) named.push(skill);
  }
  return named;
}

function read(printed: unknown[], model: ModelSettings): Reply | undefined {
  const events = printed.flatMap((value) => TurnEvent.safeParse(value).data ?? []);
  // Errors before the turn's end are warnings and retries.
  const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
  if (!end) return undefined;
  if (end.type === 'turn.failed') {
    const said = end.error?.message ?? '';
    const status = Number(/status:? ([45]\d\d)/.exec(said)?.[1]) || undefined;
    return { text: '', fault: programFault('codex', model, said, said, status) };
  }
  const usage = end.usage ?? Usage.parse({});
  return {
    text: events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '',
    tokens: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cached_input_tokens,
      cacheWriteTokens: usage.cache_write_input_tokens,
    },
  };
}
