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
