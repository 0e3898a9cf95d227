// A loopback server for the real Claude Code and Codex, which stream their answers.
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { listen } from './loopback.ts';

const USAGE = { input_tokens: 321, output_tokens: 7, total_tokens: 328 };

/** Anthropic's events for a call of the tool `name`, or else for `text`. */
export const messageEvents = ({ model }, { name = '', input = {}, text = '', id = 't' }) => [
  {
    type: 'message_start',
    message: { id: `m${id}`, type: 'message', role: 'assistant', model, content: [], usage: USAGE },
  },
  {
    type: 'content_block_start',
    index: 0,
    content_block: name ? { type: 'tool_use', id, name, input: {} } : { type: 'text', text: '' },
  },
  {
    type: 'content_block_delta',
    index: 0,
    delta: name ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text },
  },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage: USAGE },
  { type: 'message_stop' },
];

export const textItem = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });

/** OpenAI's events for one output item. */
export const responseEvents = (item) => [
  { type: 'response.created', response: { id: 'r' } },
  { type: 'response.output_item.done', item },
  { type: 'response.completed', response: { id: 'r', usage: USAGE } },
];

export function requireNoNetwork() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (!addresses.every(({ internal }) => internal)) throw new Error('Run this in a network namespace.');
}

export async function startMock(eventsFor) {
  const bodies = [];
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(request.headers.upgrade ? 426 : 404).end();
    void json(request).then((body) => {
      bodies.push(body);
      const events = eventsFor(body, bodies.length).map(
        (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
      );
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
    });
  });
  return { origin: await listen(server), bodies };
}
