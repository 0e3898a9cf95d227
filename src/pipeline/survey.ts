// The part of the free stage that needs nothing but one file, and so can be kept by content or run in another thread.
import { availableParallelism } from 'node:os';
import { startThread } from '../core/start-thread.ts';
import type { ProjectConfig, Revision, SourceFile } from '../core/subject.ts';
import { Document, type Syntax } from '../project/document.ts';
import { applyRules } from '../rules/registry.ts';

const MOST_THREADS = 3;

export interface SurveyRequest {
  file: SourceFile;
  config: ProjectConfig;
  hasProject: boolean;
  wantsSyntax: boolean;
}

export interface Survey {
  /** Absent when a rule needs to look beyond the file. */
  results?: Awaited<ReturnType<typeof applyRules>>;
  syntax?: Syntax;
}

const BEYOND = new Error('A rule looks beyond its file.');
const refuse = () => Promise.reject(BEYOND);
const OUT_OF_REACH: Revision = { list: refuse, read: refuse, search: refuse };
/** No text leaves a survey, only line numbers and the names of definitions. */
const UNMASKED = { file: (_path: string, text: string) => text, again: (text: string) => text };

export async function survey({ file, config, hasProject, wantsSyntax }: SurveyRequest): Promise<Survey> {
  const results = await applyRules(file, config, hasProject ? OUT_OF_REACH : undefined).catch((error: unknown) => {
    if (error !== BEYOND) throw error;
    return undefined;
  });
  const document = wantsSyntax && file.after ? new Document(file.path, file.after, UNMASKED) : undefined;
  return { results, syntax: await document?.syntax() };
}

export interface Surveyors {
  /** Gives nothing if the thread fails. */
  survey(request: SurveyRequest): Promise<Survey | undefined>;
  stop(): void;
}

/** Threads for the spare cores, if there are any. */
export function startSurveyors(): Surveyors | undefined {
  const start = startThread;
  if (!start || availableParallelism() < 2) return undefined;
  const threads = Array.from({ length: Math.min(MOST_THREADS, availableParallelism() - 1) }, () => {
    const thread = { worker: start(), waiting: new Map<number, (found?: Survey) => void>(), hasEnded: false };
    thread.worker.on('message', ({ id, found }: { id: number; found?: Survey }) => {
      thread.waiting.get(id)?.(found);
      thread.waiting.delete(id);
    });
    thread.worker
      .on('error', () => {})
      .on('exit', () => {
        thread.hasEnded = true;
        for (const resolve of thread.waiting.values()) resolve();
      });
    return thread;
  });
  let lastId = 0;
  return {
    survey: (request) =>
      new Promise((resolve) => {
        const thread = threads[++lastId % threads.length];
        if (!thread || thread.hasEnded) return resolve(undefined);
        thread.waiting.set(lastId, resolve);
        thread.worker.postMessage({ kind: 'survey', id: lastId, request });
      }),
    stop: () => threads.forEach(({ worker }) => void worker.terminate()),
  };
}
