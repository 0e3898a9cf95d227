import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { ModelError } from './model.ts';

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const MAX_REPLY_MB = 4;

/**
 * Posts JSON. `fetch` would not do: it gives up after 300 s without headers, which a local model can need, and it
 * takes longer to load than a small review takes to plan. Redirects are never followed, so a key stays with its host.
 */
export async function post(url: URL, headers: object, body: object, signal: AbortSignal): Promise<HttpReply> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, signal }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_REPLY_MB * 2 ** 20) {
      throw new ModelError('failed', `The model server's reply is over ${MAX_REPLY_MB} MB. Check the base URL.`);
    }
    chunks.push(chunk);
  }
  return {
    status: response.statusCode ?? 0,
    headers: response.headers,
    text: new TextDecoder().decode(Buffer.concat(chunks)),
  };
}
