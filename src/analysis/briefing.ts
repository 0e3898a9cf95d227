import { digest } from '../core/digest.ts';
import type { Focus } from '../core/subject.ts';
import type { Model } from '../model/model.ts';
import type { Guideline } from '../project/guidelines.ts';
import type { Project } from '../project/project.ts';
import type { Cache } from '../store/cache.ts';
import * as PROMPTS from './prompts.ts';

/** What the user asks of a review. */
export interface Instructions {
  focus: Focus;
  perspectives: string[];
  context: string;
  language?: string;
}

/** All that a prompt is made from. */
export interface Briefing {
  project: Project;
  instructions: Instructions;
  guidelinesOf: (path: string) => Promise<Guideline[]>;
  mask: (text: string) => string;
}

/** A briefing, with the model to ask and the store for its answers. */
export interface Analyst extends Briefing {
  model: Model;
  cache: Cache;
  /** See `digestOfAsking`. */
  asked: string;
  ignoresStored: boolean;
}

/** Part of every stored answer's key, so that none outlives its prompts, instructions or model. */
export const digestOfAsking = (instructions: Instructions, model?: string): string =>
  digest(Object.values(PROMPTS).sort(), instructions, model);
