import * as z from 'zod';
import { parseJson } from './backends/backend.ts';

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

/** An answer may follow a think block, or sit in a code fence among a few words. */
export const jsonIn = (text: string): unknown => parseJson(text) ?? embeddedJson(text);

export function readAnswer<Answer>(text: string, schema: z.ZodType<Answer>): { answer: Answer } | { problem: string } {
  const value = jsonIn(text);
  if (value === undefined) return { problem: 'it is not one JSON object' };
  const result = schema.safeParse(value);
  if (result.success) return { answer: result.data };
  const issues = result.error.issues.slice(0, 3);
  return { problem: issues.map(({ path, message }) => `${path.join('.') || 'answer'}: ${message}`).join('; ') };
}

function embeddedJson(text: string): unknown {
  const whole = outermostObject(text);
  const value = parseJson(whole);
  // A server may leave out a think block's opening tag. So the answer is what follows the closing tag, unless that tag
  // is only quoted inside the answer.
  const end = /<\/(think|thinking|thought|reasoning)>/.exec(text);
  if (end && !(value && whole.includes(end[0]))) return parseJson(outermostObject(text.slice(end.index)));
  return /^\s*<(think|thinking|thought|reasoning)>/.test(text) ? undefined : value;
}

/** Spans every object in the text, so that two are no answer: taking an empty example would read as a pass. */
function outermostObject(text: string): string {
  const start = text.search(/\{\s*"/);
  if (start < 0) return '';
  const fenceEnd = text.indexOf('\n```', start);
  const alone = fenceEnd > 0 && !/\{\s*"/.test(text.slice(fenceEnd));
  const inList = text.slice(0, start).trimEnd().endsWith('[');
  return inList ? '' : text.slice(start, text.lastIndexOf('}', alone ? fenceEnd : undefined) + 1);
}
