export const PROVIDERS = ['anthropic', 'openai'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const VENDORS = {
  anthropic: {
    defaultModel: 'claude-haiku-5-5',
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    urlVariable: 'ANTHROPIC_BASE_URL',
    modelNames: /^claude-/,
    keyPrefix: /^sk-ant-/,
  },
  openai: {
    defaultModel: 'gpt-6-luna',
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    urlVariable: 'OPENAI_BASE_URL',
    modelNames: /^(gpt-|o)\d/,
    keyPrefix: /^sk-(proj|svcacct)-/,
  },
} satisfies Record<Provider, unknown>;

export const vendorOfModel = (name = ''): Provider | undefined =>
  PROVIDERS.find((provider) => VENDORS[provider].modelNames.test(name));
