import * as z from 'zod';
import { OUTPUT_LIMIT, type Provider, type Reply } from './provider.ts';

const Count = z.int().nonnegative().catch(0);
const Parts = z.array(z.object({ type: z.string(), text: z.string().nullish() }));
const Choice = z.object({
  message: z.object({ content: z.union([z.string(), Parts]).nullish(), refusal: z.string().nullish() }).nullish(),
  finish_reason: z.string().nullish(),
});
const Body = z.object({
  choices: z.tuple([Choice], z.unknown()),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count }).optional().catch(undefined),
    })
    .optional()
    .catch(undefined),
});

const OLD_LIMIT = { name: 'max_tokens', tokens: OUTPUT_LIMIT };
const NEW_LIMIT = { name: 'max_completion_tokens', tokens: OUTPUT_LIMIT };

export const openai: Provider = {
  dialects: ({ baseUrl }) => ({
    // OpenAI's reasoning models reject the old name, and Ollama ignores the new one.
    limit: baseUrl ? [OLD_LIMIT, NEW_LIMIT, null] : [NEW_LIMIT, null],
    format: ['json_schema', 'json_object', null],
    system: ['plain', 'in_user'],
  }),

  path: (base) => `${(base || '/v1').replace(/\/chat\/completions$/, '')}/chat/completions`,

  headers: {},

  body: (model, { name, system, messages, schema }, { limit, format, system: place }) => ({
    model,
    messages:
      place === 'in_user'
        ? messages.map(({ role, content }, index) => ({ role, content: index ? content : `${system}\n\n${content}` }))
        : [{ role: 'system', content: system }, ...messages],
    ...(limit && { [limit.name]: limit.tokens }),
    ...(format && {
      response_format: {
        type: format,
        ...(format === 'json_schema' && { json_schema: { name, strict: true, schema } }),
      },
    }),
  }),

  read(body) {
    const { data } = Body.safeParse(body);
    if (!data) return undefined;
    const [choice] = data.choices;
    const content = choice.message?.content ?? '';
    const prompt = data.usage?.prompt_tokens ?? 0;
    const cached = data.usage?.prompt_tokens_details?.cached_tokens ?? 0;
    return {
      text:
        typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      tokens: {
        // Some gateways leave cached tokens out of `prompt_tokens`.
        inputTokens: cached > prompt ? prompt + cached : prompt,
        outputTokens: data.usage?.completion_tokens ?? 0,
        cacheReadTokens: cached,
      },
      stopped: stopped(choice),
    };
  },
};

function stopped({ message, finish_reason: detail }: z.infer<typeof Choice>): Reply['stopped'] {
  if (message?.refusal) return { kind: 'refused', detail: message.refusal };
  if (detail === 'length' || detail === 'model_length' || detail === 'max_tokens') return { kind: 'cut', detail };
  if (detail === 'content_filter' || detail === 'refusal') return { kind: 'refused', detail };
  if (detail === 'error' || detail === 'abort' || detail === 'insufficient_system_resource') {
    return { kind: 'broken', detail };
  }
  return undefined;
}
