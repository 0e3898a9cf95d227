export interface ModelSettings {
  provider: 'anthropic' | 'openai';
  name: string;
  baseUrl?: string;
  apiKey?: string;
}

export interface Settings {
  /** The folder of the user's config and stored state. */
  home: string;
  /** Absent when no model is configured. */
  model?: ModelSettings;
  timeoutSeconds: number;
  waitSeconds: number;
  /** The token budget of one review. */
  maxTokens: number;
  /** Set only when the user has opted in to OSV look-ups. */
  osvUrl?: string;
  github: { apiUrl: string; token?: string };
}
