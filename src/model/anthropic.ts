import * as z from 'zod';
import { OUTPUT_LIMIT, type Provider, type Reply } from './provider.ts';

const Count = z.int().nonnegative().catch(0);
const Body = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().nullish() })),
  stop_reason: z.string().nullish(),
  stop_details: z.object({ category: z.string() }).optional().catch(undefined),
  usage: z
    .object({
      input_tokens: Count,
      output_tokens: Count,
      cache_read_input_tokens: Count,
      cache_creation_input_tokens: Count,
    })
    .optional()
    .catch(undefined),
});

export const anthropic: Provider = {
  dialects: () => ({
    limit: [
      { name: 'max_tokens', tokens: OUTPUT_LIMIT },
      { name: 'max_tokens', tokens: 4096 },
    ],
    format: ['json_schema', null],
    system: ['cached', 'plain'],
  }),

  path: (base) => `${base.replace(/\/v1(\/messages)?$/, '')}/v1/messages`,

  headers: { 'anthropic-version': '2026-10-21' },

  body: (model, { system, messages, schema }, dialect) => ({
    model,
    max_tokens: dialect.limit?.tokens,
    system:
      dialect.system === 'cached' ? [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }] : system,
    messages,
    ...(dialect.format && { output_config: { format: { type: 'json_schema', schema } } }),
  }),

  read(body) {
    const { data } = Body.safeParse(body);
    if (!data) return undefined;
    const cacheReadTokens = data.usage?.cache_read_input_tokens ?? 0;
    const cacheWriteTokens = data.usage?.cache_creation_input_tokens ?? 0;
    return {
      text: data.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      tokens: {
        // Here `input_tokens` counts only what follows the cached prefix.
        inputTokens: (data.usage?.input_tokens ?? 0) + cacheReadTokens + cacheWriteTokens,
        outputTokens: data.usage?.output_tokens ?? 0,
        cacheReadTokens,
        cacheWriteTokens,
      },
      stopped: stopped(data),
    };
  },
};

function stopped({ stop_reason: detail, stop_details }: z.infer<typeof Body>): Reply['stopped'] {
  if (detail === 'max_tokens' || detail === 'model_context_window_exceeded') return { kind: 'cut', detail };
  if (detail === 'refusal') return { kind: 'refused', detail: stop_details?.category ?? detail };
  if (detail === 'pause_turn' || detail === 'schema_enforcement_failed') return { kind: 'broken', detail };
  return undefined;
}
