import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { ModelSettings, Settings } from '../config/settings.ts';
import { converse } from './conversation.ts';
import { Meter } from './meter.ts';
import { type Model, ModelError, type Question } from './model.ts';
import { serverFor } from './server.ts';

export interface ModelOptions {
  settings: Settings;
  model: ModelSettings;
  maxTokens: number;
  mask: (text: string) => string;
  signal?: AbortSignal;
}

/** After this many failures in a row the fault is not in the questions, and the rest would only cost time or money. */
const HOPELESS = 12;

/** Each review has its own queue, so a large one never holds up a small one. */
export function openModel({ settings, model, maxTokens, mask, signal }: ModelOptions): Model {
  const limit = pLimit(settings.concurrency);
  const meter = new Meter(maxTokens);
  let outage: ModelError | undefined;
  let overBudget: ModelError | undefined;
  let failuresInARow = 0;
  // Every call in flight listens, and Node warns past ten.
  if (signal) setMaxListeners(0, signal);

  function check() {
    signal?.throwIfAborted();
    if (outage) throw outage;
  }

  async function ask<Answer>(question: Question<Answer>): Promise<Answer> {
    check();
    const server = await serverFor(model);
    const line = { model, server, meter, timeoutSeconds: settings.timeoutSeconds, signal, mask, check };
    try {
      const answer = await converse(line, question);
      failuresInARow = 0;
      return answer;
    } catch (error) {
      if (error instanceof ModelError) {
        if (error.failure === 'budget') overBudget = error;
        if (error.failure === 'failed') failuresInARow += 1;
        if (error.failure === 'unavailable' || failuresInARow >= HOPELESS) {
          outage ??= new ModelError('unavailable', error.message);
        }
      }
      throw error;
    }
  }

  return {
    ask: (question) => limit(() => ask(question)),
    refusal: () => outage ?? overBudget,
    usage: () => ({ ...meter.usage }),
  };
}
