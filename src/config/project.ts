import type { Revision } from '../input/subject.ts';

/** A dismissal as `.coldread.json` and the user's state keep it. */
export interface Dismissal {
  id: string;
  reason: string;
  file?: string;
  title?: string;
  /** A digest of the dismissed code. The dismissal lapses when it changes. */
  code?: string;
}

export interface ProjectConfig {
  exclude: string[];
  perspectives: string[];
  context?: string;
  encoding?: string;
  dismissed: Dismissal[];
}

export const PROJECT_CONFIG_FILE = '.coldread.json';

/** Reads `.coldread.json` from the revision that review instructions come from. */
export async function readProjectConfig(base: Pick<Revision, 'read'> | undefined): Promise<ProjectConfig> {
  const text = await base?.read(PROJECT_CONFIG_FILE);
  if (!text?.trim()) return { exclude: [], perspectives: [], dismissed: [] };
  const { parseProjectConfig } = await import('./project-schema.ts');
  return parseProjectConfig(text);
}
