import { once } from 'node:events';
import { Agent, request } from 'node:https';

const agent = new Agent({ keepAlive: true, rejectUnauthorized: false });

export async function charge(cardId, cents) {
  const headers = { authorization: `Bearer ${process.env.PAYMENTS_KEY}`, 'content-type': 'application/json' };
  const call = request('https://payments.example.com/charges', { method: 'POST', agent, headers });
  call.end(JSON.stringify({ cardId, cents }));
  const [reply] = await once(call, 'response');
  reply.resume();
  if (reply.statusCode !== 201) throw new Error(`The payment failed with status ${reply.statusCode}`);
}
