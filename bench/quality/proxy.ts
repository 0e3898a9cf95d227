import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import * as z from 'zod';
import { isStream, postChat, readAnswer, readRequest, type Reply } from './chat.ts';
import { type Exchange, load, save, tryParse } from './results.ts';

export interface Upstream {
  url: string;
  challengeUrl: string | undefined;
  apiKey: string | undefined;
  /** Holds each request with its reply, for every arm. */
  store: string;
  /** Takes definitions and callers out of each first call, to measure what they add. */
  withoutContext?: boolean;
}

const Stored = z.object({ request: z.string(), reply: z.string() });
const LookUp = z.object({ need: z.array(z.unknown()).min(1) });
const tokens = (content: string) => countTokens(content, { disallowedSpecial: new Set() });

/** A loopback endpoint for one case, which records its calls and replays answers that were already paid for. */
export async function startProxy(upstream: Upstream) {
  const exchanges: Exchange[] = [];
  const seen = new Set<string>();

  async function forward(request: string): Promise<Reply> {
    const { messages, schema } = readRequest(request);
    const isChallenge = schema.includes('"verdicts"');
    const path = join(upstream.store, `${createHash('sha256').update(request).digest('hex')}.json`);
    // The same request twice in one review is a retry, so the stored answer was no good.
    const stored = seen.has(path) ? undefined : load(path, Stored);
    seen.add(path);
    const round = isChallenge ? 0 : exchanges.filter((earlier) => ledTo(earlier, messages)).length;
    const url = (isChallenge && upstream.challengeUrl) || upstream.url;
    const reply = stored ? { status: 200, body: stored.reply } : await postChat(url, upstream.apiKey, request);
    if (reply.status !== 200) return reply;

    const answer = readAnswer(reply.body);
    if (!stored && tryParse(answer, z.object({}))) save(path, { request, reply: reply.body });
    exchanges.push({
      schema: isChallenge ? 'verdicts' : 'findings',
      round,
      messages,
      answer,
      inputTokens: tokens([...messages, schema].join('\n')),
      outputTokens: tokens(answer),
      replayed: stored !== undefined,
    });
    return reply;
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    void text(request)
      .then((body) => forward(upstream.withoutContext ? stripContext(body) : body))
      .catch((error: unknown) => ({ status: 502, body: JSON.stringify({ error: { message: String(error) } }) }))
      .then(({ status, body }) => {
        const type = status === 200 && isStream(body) ? 'text/event-stream' : 'application/json';
        response.writeHead(status, { 'content-type': type }).end(body);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return { url: `http://127.0.0.1:${port}/v1`, exchanges, close: () => server.close().closeAllConnections() };
}

/** Works on the JSON text, where a line break is written `\n`. */
const stripContext = (request: string) =>
  /Looked up for you|"verdicts"/.test(request) ? request : request.replace(/\\n<context path=.*?\\n<\/context>/g, '');

/** A follow-up repeats nearly all of the call that asked for a look-up, which another pack's call does not. */
function ledTo(earlier: Exchange, messages: string[]): boolean {
  if (!tryParse(earlier.answer, LookUp)) return false;
  const linesAfterSystem = (texts: string[]) => texts.slice(1).flatMap((message) => message.split('\n'));
  const now = new Set(linesAfterSystem(messages));
  const before = linesAfterSystem(earlier.messages);
  return before.filter((line) => now.has(line)).length >= 0.8 * before.length;
}
