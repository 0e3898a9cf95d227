import { splitStyles, STRING, type StyleStatement } from './statements.ts';

/** What a style sheet offers to other files, and what it needs from them. */
export interface StyleNames {
  /** Each name as a use spells it. The key also holds what else a use relies on, such as a mixin's parameters. */
  defined: Map<string, string>;
  /** Variables and mixins. */
  used: Set<string>;
  /** Statements for a tool or the browser, whose effect no search can follow. */
  directives: Set<string>;
}

const NAME = /(?:[\w\u0080-\uffff-]|\\.)+/.source;
const VARIABLE = RegExp(`^((?:\\$|@|--)${NAME}) ?:`);
const DEFINITION = RegExp(
  `^(?:@(?:mixin|define-mixin|function|(?:-\\w+-)?keyframes|property|counter-style|utility|custom-\\w+|value) |=):?(${NAME})`,
);
const SELECTOR = RegExp(`(?:[.#%]|&(?=[\\w-]))((?!\\d)${NAME})`, 'g');
const NAMING_PROPERTY = /^(?:container(?:-name)?|grid-template(?:-areas)?|counter-reset|[\w-]+-name) ?:(.*)/;
const USE = RegExp(`\\$${NAME}|(?<=var\\( ?)--${NAME}(?= ?\\))|(?<=^@include (?:[\\w-]+\\.)?)${NAME}(?![\\w.-])`, 'g');
/** These only say when ordinary rules apply. */
const CONDITION = /^@(?:media|supports|container|if|else|each|for|while|page|starting-style)\b/;

export function styleNamesOf(path: string, text: string): StyleNames {
  const names: StyleNames = { defined: new Map(), used: new Set(), directives: new Set() };
  if (path.endsWith('.svg')) {
    // Pages use the parts of a sprite by their ids.
    for (const [, id] of text.matchAll(/\sid=["']([^"']+)/g)) names.defined.set(`#${id}`, `#${id}`);
    return names;
  }
  for (const statement of splitStyles(path, text).statements) {
    if (statement.kind === 'comment') continue;
    for (const [name] of statement.text.matchAll(USE)) names.used.add(name);
    // The indented syntax has no braces, so any line but a property may be a selector.
    const isHead = statement.kind === 'head' || (path.endsWith('.sass') && !/^[\w-]+: /.test(statement.text));
    addNames(names, statement, isHead);
  }
  return names;
}

function addNames({ defined, directives }: StyleNames, { text, heads }: StyleStatement, isHead: boolean): void {
  const define = (name: string, detail = '') => defined.set(`${name} ${detail}`, name.replaceAll('\\', ''));
  const [variable, definition] = [VARIABLE.exec(text)?.[1], DEFINITION.exec(text)?.[1]];
  if (variable) {
    // Tailwind makes classes of other names from these.
    if (heads.some((head) => head.startsWith('@theme'))) directives.add(variable);
    // The keys of a Sass map are looked up by name too.
    for (const [key] of text.slice(variable.length).matchAll(/(?<![\w-])[\w-]+(?=["']? ?:)/g)) define(key, variable);
    define(variable, heads.join('{'));
  } else if (definition) {
    define(definition, text.replace(/:[^,)]*/g, ':').replaceAll(' ', ''));
    for (const [parameter] of text.matchAll(/\$[\w-]+/g)) define(parameter, definition);
  } else if (/^[@+]/.test(text) && !text.startsWith('+ ')) {
    if (!CONDITION.test(text)) directives.add(text.replace(/ ?\(.*/, ''));
    else for (const [bound] of /^.* (?:in|from) /.exec(text)?.[0].matchAll(/\$[\w-]+/g) ?? []) define(bound, 'loop');
  } else if (isHead) {
    // A name that is put together cannot be searched for.
    if (/[#@]\{/.test(text)) directives.add(text);
    // Less calls a rule as a mixin, and Sass adds a suffix to the parent's name.
    const parameters = /^[.#][\w-]+ ?(\(.*)/.exec(text)?.[1]?.replace(/:[^,;)]*/g, ':');
    for (const selector of text.replace(STRING, '').split(/ ?, ?/)) {
      for (const [all, name = ''] of selector.matchAll(SELECTOR)) {
        define(name, all.startsWith('&') ? heads.join('{') : `${all[0]}${parameters ?? ''}`);
        // `.button:hover` does not make up for the loss of `.button`.
        if (all === selector && !heads.length) define(name, 'alone');
      }
    }
  } else if (heads.at(-1) === '@font-face') {
    const family = /^font-family ?: ?["']?([^"']+)/.exec(text)?.[1];
    if (family) define(family);
  } else if (!text.startsWith('animation')) {
    for (const [name] of NAMING_PROPERTY.exec(text)?.[1]?.matchAll(/[a-z-][\w-]+/gi) ?? []) define(name, 'area');
  }
}
