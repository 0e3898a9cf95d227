import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import * as z from 'zod';

export interface Reply {
  status: number;
  body: string;
}

/** Not fetch, which gives up on an answer that takes five minutes. */
export async function postChat(baseUrl: string, apiKey: string | undefined, body: string): Promise<Reply> {
  const url = new URL(`${baseUrl.replace(/\/$/, '')}/chat/completions`);
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  const { request } = url.protocol === 'https:' ? https : http;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, agent: false }, resolve).on('error', reject).end(body);
  });
  return { status: response.statusCode ?? 502, body: await text(response) };
}

const Text = z.union([
  z.string(),
  z.array(z.object({ text: z.string() })).transform((parts) => parts.map((part) => part.text).join('\n')),
]);

const Request = z.object({
  messages: z.array(z.object({ content: Text.nullish() })),
  response_format: z.unknown().optional(),
  tools: z.unknown().optional(),
});

export function readRequest(body: string): { messages: string[]; schema: string } {
  const { messages, response_format, tools } = Request.parse(JSON.parse(body));
  return {
    messages: messages.map(({ content }) => content ?? ''),
    schema: JSON.stringify(tools ?? response_format) ?? '',
  };
}

const Message = z.object({
  content: z.string().nullish(),
  tool_calls: z.array(z.object({ function: z.object({ arguments: z.string().optional() }) })).nullish(),
});
const Completion = z.object({ choices: z.array(z.object({ message: Message.optional(), delta: Message.optional() })) });

export const isStream = (body: string) => !body.trimStart().startsWith('{');

/** What the model wrote, whether streamed or whole, as content or as a tool call. */
export function readAnswer(body: string): string {
  const chunks = isStream(body) ? (body.match(/(?<=^data: ?)\{.*/gm) ?? []) : [body];
  return chunks
    .flatMap((chunk) => Completion.parse(JSON.parse(chunk)).choices)
    .map(({ message, delta }) => message ?? delta)
    .map((part) => part?.tool_calls?.[0]?.function.arguments ?? part?.content ?? '')
    .join('');
}
