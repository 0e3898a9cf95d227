import type { ModelSettings } from '../config/settings.ts';
import { VENDORS } from '../config/vendors.ts';
import { bestDialect } from './dialect.ts';
import type { Dialect, Provider } from './provider.ts';

/** A model's endpoint, with what this process has learned about it. */
export interface Server {
  provider: Provider;
  url: URL;
  options: ReturnType<Provider['dialects']>;
  dialect: Dialect;
  /** It takes a schema without complaint, but the model follows it only when it is in the prompt. */
  ignoresSchema?: boolean;
  hasAnswered?: boolean;
}

const PROVIDERS = {
  anthropic: async () => (await import('./anthropic.ts')).anthropic,
  openai: async () => (await import('./openai.ts')).openai,
};

const servers = new Map<string, Server>();

export async function serverFor(model: ModelSettings): Promise<Server> {
  const provider = await PROVIDERS[model.provider]();
  const url = new URL(model.baseUrl ?? VENDORS[model.provider].baseUrl);
  url.pathname = provider.path(url.pathname.replace(/\/+$/, ''));
  const key = `${url.href} ${model.name}`;
  const options = provider.dialects(model);
  const server = servers.get(key) ?? { provider, url, options, dialect: bestDialect(options) };
  servers.set(key, server);
  return server;
}
