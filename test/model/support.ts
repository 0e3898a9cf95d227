import { expect } from 'vitest';
import * as z from 'zod';
import { loadSettings } from '../../src/config/settings.ts';
import { openModel } from '../../src/model/open.ts';
import { startModel } from '../support/model-server.ts';
import { cleanEnv } from '../support/workspace.ts';

export const Answer = z.object({ findings: z.array(z.object({ line: z.int().min(1), title: z.string().max(200) })) });
export const NONE = { findings: [] };
export const ONE = { findings: [{ line: 3, title: 'Closes `}` early' }] };

export const question = (user = 'Review this.') => ({
  name: 'find',
  system: 'You review code.',
  user,
  wire: Answer,
  answer: Answer,
});

/** About ten tokens a line. */
export const code = (lines) =>
  Array.from({ length: lines }, (_, line) => `${line} const value = compute(input);`).join('\n');

export function open(env, options = {}) {
  const settings = loadSettings({ ...cleanEnv(), ...env });
  return openModel({ settings, model: settings.model, maxTokens: 1e6, mask: (text) => text, ...options });
}

let models = 0;

/** A server with a model of its own, since what is learned about a model lasts for the process. */
export async function connect(answer?, { env = {}, ...options } = {}) {
  const server = await startModel(answer);
  const variables = { COLDREAD_BASE_URL: server.url, COLDREAD_MODEL: `local-${++models}`, ...env };
  const reopen = () => open(variables, options);
  const model = reopen();
  return {
    ...server,
    model,
    reopen,
    ask: (user?) => model.ask(question(user)),
    failure: (user?) =>
      model.ask(question(user)).then(
        () => expect.unreachable(),
        (error) => error,
      ),
  };
}

export const ANTHROPIC = { COLDREAD_PROVIDER: 'anthropic' };

export const raw =
  (status, body, headers = {}) =>
  ({ response }) =>
    void response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

export const completion = (choice = {}, usage?) =>
  raw(200, { choices: [{ message: { content: JSON.stringify(NONE) }, finish_reason: 'stop', ...choice }], usage });

export const message = (fields) =>
  raw(200, { content: [{ type: 'text', text: JSON.stringify(NONE) }], stop_reason: 'end_turn', ...fields });

/** Answers with each in turn, then normally. */
export const inTurn =
  (...answers) =>
  (request) => {
    const answer = answers.shift();
    return typeof answer === 'function' ? answer(request) : answer;
  };
