import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import * as z from 'zod';
import { readRequest } from '../quality/chat.ts';

/** The text of a request's messages, and its tool or response schema. */
export const Call = z.object({ messages: z.array(z.string()), schema: z.string() });
export type Call = z.infer<typeof Call>;

/** What the model writes, or the tool that it calls. */
export type Script = (call: Call) => string | { name: string; arguments: string };

export const tokensIn = (content: string) => countTokens(content, { disallowedSpecial: new Set() });
export const inputTokens = ({ messages, schema }: Call) => tokensIn([...messages, schema].join('\n'));

/** Runs `use` against an OpenAI-compatible loopback endpoint that answers at once, and gives the calls that it made. */
export async function withEndpoint<T>(script: Script, use: (url: string) => Promise<T>) {
  const calls: Call[] = [];
  const answer = async (body: string) => {
    const call = readRequest(body);
    calls.push(call);
    return JSON.stringify(completion(script(call), body));
  };
  return { result: await serving(answer, use), calls };
}

/** Runs `use` against a loopback server that gives each request's body to `answer`. Its failure is a 400. */
export async function serving<T>(answer: (body: string) => Promise<string>, use: (url: string) => Promise<T>) {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    text(request)
      .then(answer)
      .then((reply) => response.writeHead(200, { 'content-type': 'application/json' }).end(reply))
      .catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(server.address());
  try {
    return await use(`http://127.0.0.1:${port}/v1`);
  } finally {
    server.close().closeAllConnections();
  }
}

function completion(answer: ReturnType<Script>, request: string) {
  const choice =
    typeof answer === 'string'
      ? { message: { role: 'assistant', content: answer }, finish_reason: 'stop' }
      : {
          message: { role: 'assistant', content: null, tool_calls: [{ id: '1', type: 'function', function: answer }] },
          finish_reason: 'tool_calls',
        };
  // A guess, since counting here would add to the reviewer's time.
  const guess = Math.ceil(request.length / 4);
  return {
    id: 'bench',
    object: 'chat.completion',
    created: 0,
    model: 'bench',
    choices: [{ index: 0, ...choice }],
    usage: { prompt_tokens: guess, completion_tokens: 1, total_tokens: guess + 1 },
  };
}
