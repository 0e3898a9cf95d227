// What makes a line of prose do something when a site is built or a page is shown.

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** Active even in a code sample: includes, downloads piped to a shell, and hidden text. */
export const ALWAYS = anyOf(
  'u',
  /--8<--|\{\{ ?[#<%]|\{%-? ?(?:include|raw|endraw)|^\s*(?:\{!|<<< )/,
  /\b(?:curl|wget|iwr|irm)\b[^|]{0,300}\| *(?:sudo |(?:ba|z)?sh\b|iex\b)/,
  /[\u202A-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]|\r(?!\n)/u,
);

/** Elements whose contents are active too. */
export const CONTAINER = /<(\/?)(script|style|iframe|object|form|svg|math|template|textarea|noscript)(?![\w-])/gi;

export const ACTIVE_HTML = anyOf(
  'i',
  CONTAINER,
  /<(?:embed|meta|link|base|frame|frameset|applet|input|button|portal)(?![\w-])|<\?|<!-- ?(?:#|@?include)/,
  /(?:^|[\s"'/])(?:on[a-z]{3,30}|srcdoc|formaction|ping|(?:v-|hx-|[@:])[\w:.-]{1,30}|x-(?:data|init|html))\s*=/,
  /style\s*=.{0,300}(?:url\(|position)/,
);

export const ACTIVE_LINK = anyOf(
  'i',
  /(?:[(<="']|\]:|link:)\s{0,20}(?:j\s*a\s*v\s*a\s*s\s*c\s*r\s*i\s*p\s*t\s*\\?:|vbscript:|data:(?!image\/(?:png|jpe?g|gif|webp)))/,
  // A scheme spelt with character references.
  /(?:\]\(|\]:|(?:href|src)\s*=)[\s"'<]{0,20}[a-z]{0,10}&(?:#|colon|tab|newline)/,
  /javascript:[^\s*]/,
);

/** The templates, imports and components of site generators. */
export const TEMPLATE = anyOf(
  '',
  /\{\{|\{%|<%|^import\s.*["']|^export\s+(?:const|default|function|let|\{)/,
  /(?:^|\s)<[A-Z][a-z]\w*(?:\s+[\w:-]+=|\s*\/>)/,
  /^\s*(?:!include|@include|@import|\[!INCLUDE|::: \w+\.)/,
);

/** Of Sphinx and MyST. Any other may include a file, pass markup through or run code. */
export const HARMLESS_DIRECTIVE = anyOf(
  '',
  /^(?:note|warning|tip|hint|important|caution|danger|attention|error|admonition|seealso|todo|deprecated)$/,
  /^(?:code|code-block|sourcecode|highlight|version(?:added|changed|removed)|math|mermaid|image|figure)$/,
  /^(?:toctree|contents|rubric|topic|sidebar|epigraph|glossary|index|table|list-table|container|rst-class|replace)$/,
  /^(?:tabs?|tab-set|tab-item|group-tab|code-tab|option|envvar)$/,
  /^(?:py:)?(?:currentmodule|module|class|function|method|attribute|data|exception|property)$/,
);

/** In the middle of a file, such a line may belong to a script or to front matter that starts above the hunk. */
export const LOOKS_LIKE_CODE = anyOf(
  '',
  /^\s*(?:[\w$.[\]'"]{1,200} ?[+-]?= ?\S|(?:await |new |return )?[\w$.]{1,200}\((?!s\)))/,
  /^\s*(?:(?:const|let|var|function|import) .*[=({"']|(?:if|for|while) ?\()|(?:[{}]|\);)\s*$/,
  /^\s*(?:(?:- )?[a-z_-]+: \S+\s*$|:(?:file|url):)/,
);
