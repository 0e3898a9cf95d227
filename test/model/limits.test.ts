import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { code, completion, connect, NONE, question, raw } from './support.ts';

const never = () => new Promise(() => {});
const times = (count, ask) => Promise.allSettled(Array.from({ length: count }, () => ask()));
const failures = (results) => results.filter(({ reason }) => reason).map(({ reason }) => reason.failure);

describe('the budget', () => {
  test.each([
    ['real usage', undefined],
    ['no usage', completion()],
    ['placeholder usage', completion({}, { prompt_tokens: 1, completion_tokens: 1 })],
  ])('holds for parallel calls, with %s', async (_, answer) => {
    const { ask, requests, model } = await connect(answer, { maxTokens: 9500 });
    const results = await times(20, () => ask(code(300)));
    expect(requests).toHaveLength(3);
    expect(failures(results)).toEqual(Array(17).fill('budget'));
    expect(model.usage().inputTokens).toBeLessThan(9500);
  });

  test('is not used up by reservations', async () => {
    const { ask } = await connect(undefined, { maxTokens: 2000 });
    expect(failures(await times(8, ask))).toEqual([]);
  });

  test('counts a repair', async () => {
    const { failure, requests } = await connect(() => 'Fine.', { maxTokens: 4000 });
    expect((await failure(code(300))).failure).toBe('budget');
    expect(requests).toHaveLength(1);
  });
});

describe('concurrency', () => {
  test('is bounded for each review, and a stuck review holds up no other', async () => {
    const cancel = new AbortController();
    const { ask, reopen, requests } = await connect(({ user }) => (user === 'large' ? never() : NONE), {
      env: { COLDREAD_CONCURRENCY: '3' },
      signal: cancel.signal,
    });
    const large = times(50, () => ask('large'));
    await vi.waitFor(() => expect(requests).toHaveLength(3), 10_000);
    expect(await reopen().ask(question('small'))).toEqual(NONE);
    cancel.abort('cancelled');
    expect((await large).map(({ reason }) => reason)).toEqual(Array(50).fill('cancelled'));
    expect(requests).toHaveLength(4);
    await vi.waitFor(() => expect(requests.every(({ response }) => response.closed)).toBe(true), 10_000);
  });

  test('after an outage the other questions fail without calls, in that review alone', async () => {
    const { ask, reopen, requests } = await connect(raw(401, ''), { env: { COLDREAD_CONCURRENCY: '1' } });
    expect(failures(await times(30, ask))).toEqual(Array(30).fill('unavailable'));
    expect(requests).toHaveLength(1);
    await expect(reopen().ask(question())).rejects.toThrow('401');
    expect(requests).toHaveLength(2);
  });

  test('a model that never answers properly is given up on', async () => {
    const { ask, requests } = await connect(() => 'Fine.', { env: { COLDREAD_CONCURRENCY: '1' } });
    expect(failures(await times(100, ask))).toHaveLength(100);
    expect(requests).toHaveLength(24);
  });
});

describe('time', () => {
  test.each([
    ['headers', never],
    ['body', ({ response }) => void response.write('{')],
  ])('the time-out covers the %s', async (_, answer) => {
    const { failure, model } = await connect(answer, { env: { COLDREAD_TIMEOUT_SECONDS: '0.2' } });
    expect((await failure()).message).toMatch(/timed out after 0.2 s.*COLDREAD_TIMEOUT_SECONDS/);
    expect(model.usage().calls).toBe(1);
  });

  test('cancellation ends the wait for a retry', async () => {
    const cancel = new AbortController();
    const { failure } = await connect(raw(429, '', { 'retry-after': '59' }), { signal: cancel.signal });
    void sleep(200).then(() => cancel.abort('cancelled'));
    expect(await failure()).toBe('cancelled');
  }, 20_000);
});
