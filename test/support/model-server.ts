import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './loopback.ts';

const textOf = (content) => (Array.isArray(content) ? content.map((part) => part.text).join('\n') : (content ?? ''));

/**
 * A loopback model that speaks both providers' wire formats, and closes when the test ends.
 *
 * `answer` gets `{ kind, system, user, body, headers, response }`, where `kind` is the first list that the schema asks
 * for, such as "findings" or "verdicts". It returns the answer as an object or as text, or nothing for an empty
 * answer. It may instead write to `response` itself.
 */
export async function startModel(answer = (_request): unknown => undefined) {
  const requests = [];
  const server = createServer((incoming, response) => {
    json(incoming)
      .then(async (body) => {
        const request = { ...describe(body), body, url: incoming.url, headers: incoming.headers, response };
        requests.push(request);
        const reply = (await answer(request)) ?? { [request.kind]: [] };
        if (response.headersSent) return;
        const text = typeof reply === 'string' ? reply : JSON.stringify(reply);
        const [input, output] = [JSON.stringify(body), text].map((part) => Math.ceil(part.length / 4));
        const format = incoming.url.includes('/messages') ? anthropicReply : openaiReply;
        response.writeHead(200, { 'content-type': 'application/json' });
        response.end(JSON.stringify(format(body.model, text, input, output)));
      })
      .catch((error) => response.destroy(error));
  });
  const origin = await listen(server);
  return { origin, url: `${origin}/v1`, requests };
}

function describe(body) {
  const schema = body.response_format?.json_schema?.schema ?? body.output_config?.format?.schema;
  const messages = (role) =>
    body.messages.filter((message) => message.role === role).map(({ content }) => textOf(content));
  return {
    kind: Object.keys(schema?.properties ?? {})[0] ?? 'findings',
    system: textOf(body.system) || messages('system').join('\n'),
    user: messages('user').join('\n'),
  };
}

const openaiReply = (model, content, input, output) => ({
  id: 'chatcmpl-test',
  object: 'chat.completion',
  created: 0,
  model,
  choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
  usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
});

const anthropicReply = (model, text, input, output) => ({
  id: 'msg_test',
  type: 'message',
  role: 'assistant',
  model,
  content: [{ type: 'text', text }],
  stop_reason: 'end_turn',
  usage: { input_tokens: input, output_tokens: output },
});
