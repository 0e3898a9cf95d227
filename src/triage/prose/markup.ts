import type { ProseFormat } from '../../lang/path-roles.ts';
import { ACTIVE_HTML, ACTIVE_LINK, CONTAINER, HARMLESS_DIRECTIVE, TEMPLATE } from './patterns.ts';

/** Whether a line is active. It must see every line outside code samples, in order. */
export interface LineTest {
  (line: string): boolean;
  /** The line lies inside something active, whatever it looks like. */
  isInside?(): boolean;
}

/** `mayBeRaw`: the lines may lie in a block that passes HTML through, which is otherwise escaped. */
export function restructuredText(mayBeRaw: boolean): LineTest {
  let directiveIndent = Infinity;
  return (line) => {
    const indent = line.search(/\S/);
    if (indent < 0 || indent > directiveIndent) return indent >= 0;
    const directive = /^[\s*-]*\.\.\s+(?:\|[^|]*\|\s+)?([\w:.+-]+?) ?::(?:\s|$)/.exec(line)?.[1];
    directiveIndent = directive && !HARMLESS_DIRECTIVE.test(directive) ? indent : Infinity;
    if (directiveIndent === indent || (mayBeRaw && ACTIVE_HTML.test(line))) return true;
    return /:raw[\w-]*:/.test(line) || ACTIVE_LINK.test(line);
  };
}

const OWN_SYNTAX: Partial<Record<ProseFormat, RegExp>> = {
  // An attribute's value may stand on the line below its name.
  markdown: /^\s*=\s*[^=\s]|^\s*:::+\s*\{/,
  mdx: /[<{]|^(?:import|export)\b/,
  asciidoc:
    /^(?:include|ifeval)::|pass:\w*\[|\+\+\+|^\[pass|^:(?:docinfo|stylesheet|source-highlighter|highlightjs)|\{(?:sys\d?|eval):/,
};
/** HTML that starts first wins over a code span, and a bar ends a table's cell even inside one. */
const CODE_SPAN = /\\.|<[^<>]*>?|(?<!`)(`{1,3})[^`|]+\1(?!`)|`+[^`]*`*/g;
const LEFT_OPEN = /\{[{%][^{}]*$|<%[^<>]*$|<[a-z?][^<>]*$/i;
/** Its attributes go on below, where a name, its equals sign and its value may each have a line. */
const OPEN_TAG =
  /<[a-z][\w-]*[\s/](?:[^<>"']|<(?![a-z][\w-]*[\s/])|"[^"]*"|'[^']*')*(?:"[^"]*|'[^']*)?$|<[a-z][\w-]*$/i;

/** Markdown, MDX and AsciiDoc, which all let HTML through. */
export function htmlMarkup(markup: ProseFormat): LineTest {
  let container: string | undefined;
  let [isOpen, spansAreSure] = [false, true];
  const test = (line: string) => {
    const wasInside = isOpen || container !== undefined;
    // A code span that goes on over lines, or a block of HTML, leaves the rest of the paragraph in doubt.
    spansAreSure = !line.trim() || (spansAreSure && !/^\s*</.test(line) && line.split('`').length % 2 === 1);
    const hasSpans = spansAreSure && !wasInside && markup !== 'asciidoc';
    const bare = hasSpans ? line.replace(CODE_SPAN, (all, ticks) => (ticks ? '' : all)) : line;
    for (const [, closes, name = ''] of bare.matchAll(CONTAINER)) {
      if (!closes) container ??= name.toLowerCase();
      else if (container === name.toLowerCase()) container = undefined;
    }
    const isActive =
      wasInside ||
      [ACTIVE_HTML, ACTIVE_LINK, TEMPLATE, OPEN_TAG, OWN_SYNTAX[markup]].some((pattern) => pattern?.test(bare));
    // Where code ends in MDX takes a parser to tell.
    if (markup === 'mdx') isOpen = isActive;
    else isOpen = isOpen ? !/[>}]\s*$/.test(line) : isActive && (LEFT_OPEN.test(bare) || OPEN_TAG.test(bare));
    return isActive;
  };
  return Object.assign(test, { isInside: () => isOpen || container !== undefined });
}
