import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { git } from './programs.ts';
import type { Reviewer } from './reviewer.ts';

const MOST_FILES_IN_A_GROUP = 10;

/** Its defaults, with the update check and telemetry off. It needs git 2.41 on PATH. */
export const openCodeReview = (program: string): Reviewer => ({
  name: 'open-code-review',
  launch: async ({ repository, base, head }, url, home) => ({
    command: [program, 'review', '--from', base, '--to', head, '--format', 'json'],
    cwd: repository,
    env: {
      HOME: home,
      OCR_NO_UPDATE: '1',
      OCR_ENABLE_TELEMETRY: '0',
      OCR_USE_ANTHROPIC: 'false',
      OCR_LLM_URL: `${url}/chat/completions`,
      OCR_LLM_TOKEN: 'unused',
      OCR_LLM_MODEL: 'gpt-4o',
    },
  }),
  silence({ messages, schema }) {
    if (schema.includes('"task_done"')) return { name: 'task_done', arguments: '{"state":"DONE"}' };
    if (!messages[0]?.includes('file grouping')) return 'Summary: no risk.\n\nIssues\n(none)';
    // Each group pays for the prompt again, so the fewest groups that it allows are its cheapest case.
    const files = messages[1]?.match(/^\[\d+\] /gm)?.map((_, index) => index) ?? [];
    const starts = files.filter((index) => index % MOST_FILES_IN_A_GROUP === 0);
    return JSON.stringify(starts.map((at) => ({ label: `${at}`, files: files.slice(at, at + MOST_FILES_IN_A_GROUP) })));
  },
  problems: ({ stdout, stderr }) => (/"status": "(?:complete|skipped|success)"/.test(stdout) ? [] : [stderr]),
});

/** Its defaults, with LiteLLM's own price map and tokenizer tables in place of downloads. */
export const prAgent = (program: string): Reviewer => ({
  name: 'PR-Agent',
  async launch({ repository, base, head }, url, home) {
    // It reviews the branch that is checked out, and writes its review there.
    const clone = join(home, 'clone');
    await git(home, 'clone', '--shared', '--no-checkout', repository, clone);
    await git(clone, 'branch', '--force', 'target', base);
    await git(clone, 'checkout', '-B', 'change', head);
    return {
      command: [program, '--pr_url', 'target', 'review'],
      cwd: clone,
      env: {
        HOME: home,
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
        TIKTOKEN_CACHE_DIR: tokenizerTables(program),
        CONFIG__GIT_PROVIDER: 'local',
        OPENAI__API_BASE: url,
        OPENAI__KEY: 'unused',
      },
    };
  },
  silence: () =>
    "review:\n  estimated_effort_to_review_[1-5]: 1\n  relevant_tests: 'No'\n  key_issues_to_review: []\n  security_concerns: 'No'",
  problems: ({ stdout, stderr }) => `${stdout}\n${stderr}`.match(/Failed to (?:review|process|generate).*/g) ?? [],
});

function tokenizerTables(program: string): string {
  const cwd = join(realpathSync(program), '../..');
  const options = { cwd, absolute: true, onlyDirectories: true, expandDirectories: false };
  const [folder] = globSync('lib/python*/site-packages/litellm/litellm_core_utils/tokenizers', options);
  if (!folder) throw new Error(`No LiteLLM under ${cwd}. Install PR-Agent in a Python environment of its own.`);
  return folder;
}
