import type { Dialect, Provider } from './provider.ts';

type Options = ReturnType<Provider['dialects']>;

/** How a complaint names each part of a request. */
const MENTIONS = {
  limit: /max_(completion_|output_|new_)?tokens|(?<!\b0) (in the completion|output tokens)/i,
  format: /response.?format|output.(config|format)|json.(object|mode)|schema|structured.output|grammar|\bstrict\b/i,
  system: /cache_control|system.{0,3}(role|message|prompt|instruction)|developer instruction|role.{0,60}system/i,
};

export const bestDialect = ({ limit, format, system }: Options): Dialect => ({
  limit: limit[0],
  format: format[0],
  system: system[0],
});

/** The dialect with the next value for the part that the server complained about, while there is one. */
export function adapt(dialect: Dialect, options: Options, complaint: string): Dialect | undefined {
  for (const field of ['limit', 'format', 'system'] as const) {
    const values: unknown[] = options[field];
    const next = values[values.indexOf(dialect[field]) + 1];
    if (next !== undefined && MENTIONS[field].test(complaint)) return { ...dialect, [field]: next };
  }
  return undefined;
}
