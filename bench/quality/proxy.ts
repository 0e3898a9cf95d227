import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { serving } from '../support/endpoint.ts';
import { postChat, type Prompt, readReply, readRequest, replyWith, textOf } from './chat.ts';
import { load, save, type Stage, tryParse } from './results.ts';

export interface Upstream {
  /** Who answers each stage: an endpoint's URL, or a script. */
  answerers: Record<Stage, string | ((prompt: Prompt) => string)>;
  apiKey: string | undefined;
  /** A folder that holds each request with its reply, for every arm. */
  store: string;
}

export interface Exchange extends Prompt {
  stage: Stage;
  answer: string;
}

const Stored = z.object({ request: z.string(), reply: z.string() });

/** Runs one review against a loopback endpoint that records its calls, and replays answers that were already paid for. */
export async function throughProxy<T>(upstream: Upstream, review: (url: string, calls: Exchange[]) => Promise<T>) {
  const exchanges: Exchange[] = [];
  const failures: unknown[] = [];

  async function forward(request: string): Promise<string> {
    const prompt = readRequest(request);
    const exchange = { ...prompt, stage: stageOf(prompt), answer: '' };
    exchanges.push(exchange);
    const answerer = upstream.answerers[exchange.stage];
    const reply = typeof answerer === 'string' ? await ask(upstream, answerer, request) : replyWith(answerer(prompt));
    exchange.answer = textOf(readReply(reply));
    return reply;
  }

  const answer = (request: string) =>
    forward(request).catch((error: unknown) => {
      failures.push(error);
      throw error;
    });
  const outcome = await serving(answer, (url) => review(url, exchanges));
  // coldread survives a failed challenge, but such a review must be run again, not scored.
  if (failures.length > 0) throw failures[0];
  return { outcome, exchanges };
}

function stageOf({ schema }: Prompt): Stage {
  if (schema.includes('"name":"second_look"')) return 'second-look';
  return schema.includes('"verdicts"') ? 'challenge' : 'find';
}

async function ask({ store, apiKey }: Upstream, url: string, request: string): Promise<string> {
  const path = join(store, `${createHash('sha256').update(request).digest('hex')}.json`);
  const stored = load(path, Stored);
  if (stored) return stored.reply;
  const { status, body: reply } = await postChat(url, apiKey, request);
  if (status !== 200) throw new Error(`HTTP ${status}: ${reply}`);
  const { content, tool_calls } = readReply(reply);
  if (tool_calls?.length || tryParse(content ?? '', z.object({}))) save(path, { request, reply });
  return reply;
}
