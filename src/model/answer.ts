import * as z from 'zod';

const NOT_STRICT = /^(\$schema|(exclusive)?(minimum|maximum)|(min|max)(Length|Items)|multipleOf|default)$/i;

/** The shortest schema that both vendors' strict modes accept. Bounds are checked on the answer instead. */
export function wireSchema(wire: z.ZodType): object {
  const { $schema: _, ...schema } = z.toJSONSchema(wire, {
    override({ jsonSchema }) {
      for (const keyword of Object.keys(jsonSchema)) if (NOT_STRICT.test(keyword)) delete jsonSchema[keyword];
    },
  });
  return schema;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads an answer that may follow a think block, or sit in a code fence among a few words. */
export function readAnswer<Answer>(text: string, schema: z.ZodType<Answer>): { answer: Answer } | { problem: string } {
  const value = parseJson(text) ?? embeddedJson(text);
  if (value === undefined) return { problem: 'it is not one JSON object' };
  const result = schema.safeParse(value);
  if (result.success) return { answer: result.data };
  const issues = result.error.issues.slice(0, 3);
  return { problem: issues.map(({ path, message }) => `${path.join('.') || 'answer'}: ${message}`).join('; ') };
}

/** Two objects in one reply are no answer: the wrong one might be an empty example, which would read as a pass. */
function embeddedJson(text: string): unknown {
  const thought = /<\/(think|thinking|thought|reasoning)>/.exec(text);
  // A draft inside a block that never ends is not the answer.
  if (!thought && /^\s*<(think|thinking|thought|reasoning)>/.test(text)) return undefined;
  const rest = text.slice(thought ? thought.index + thought[0].length : 0);
  // The opening tag may be part of the chat template, and a finding may quote the closing one.
  const quotesTag = thought && rest.trimStart().search(/^(```|\{)/) < 0 && !text.trimStart().startsWith('<');
  return outermostObject(rest) ?? (quotesTag ? outermostObject(text) : undefined);
}

function outermostObject(text: string): unknown {
  const start = text.search(/\{\s*"/);
  if (start < 0 || /\[\s*$/.test(text.slice(Math.max(0, start - 40), start))) return undefined;
  const fenceEnd = text.indexOf('\n```', start);
  const alone = fenceEnd > 0 && !/\{\s*"/.test(text.slice(fenceEnd));
  return parseJson(text.slice(start, text.lastIndexOf('}', alone ? fenceEnd : undefined) + 1));
}
