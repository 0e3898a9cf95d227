import type { Node } from 'web-tree-sitter';
import { overlaps, splitLines } from '../core/lines.ts';
import { once } from '../core/memoize.ts';
import type { Content, LineRange } from '../core/subject.ts';
import { wordsOf } from '../core/words.ts';
import { scriptsOf } from '../lang/javascript/embedded.ts';
import type { Import, Language } from '../lang/language.ts';
import { languageOf } from '../lang/languages.ts';
import { layoutOutline } from '../lang/layout/outline.ts';
import { isNotebook, readNotebook } from '../lang/notebook.ts';
import { codeOutline, type Definition } from '../lang/outline.ts';
import { MAX_PARSED_CHARACTERS, parserFor } from '../lang/parser.ts';
import { isProse } from '../lang/path-roles.ts';
import { proseOutline } from '../lang/sections.ts';
import { codeStatements, lineStatements, sentences, type Statement } from '../lang/statements.ts';
import type { Masker } from '../secrets/masker.ts';
import { findSpots, type Spots } from '../secrets/spots.ts';

export interface Syntax {
  outline: Definition[];
  imports?: Import[];
}

/** They outlast a document, since a large review masks each file once to learn its secrets and again to send it. */
const spots = new WeakMap<Content, Spots>();

/** One version of one file. What is derived from it is worked out once, on first use. */
export class Document {
  readonly language: Language | undefined;
  readonly isNotebook: boolean;
  #lines?: string[];
  #unmaskedLines?: string[];
  #words?: Set<string>;

  constructor(
    readonly path: string,
    readonly content: Content,
    readonly masker: Pick<Masker, 'file' | 'again'>,
    /** Gives its syntax without parsing, once that is known: from here, another thread or an earlier batch. */
    public knownSyntax?: () => Syntax | undefined,
  ) {
    this.language = languageOf(path, content.text);
    this.isNotebook = isNotebook(path);
  }

  /** With secrets masked: the only form of the text that may be sent, stored or shown. */
  get lines(): string[] {
    return (this.#lines ??= this.#mask());
  }

  /** Masking teaches the masker. A text with nothing to mask teaches it nothing. */
  learnSecrets(): void {
    const { secrets, random } = this.#spots();
    if (secrets.length || random.length || this.isNotebook) this.#mask();
  }

  #spots(): Spots {
    const found = spots.get(this.content) ?? findSpots(this.content.text, this.path);
    spots.set(this.content, found);
    return found;
  }

  #mask(): string[] {
    const sources = this.isNotebook ? this.#maskedSources() : undefined;
    const lines = splitLines(this.masker.file(this.path, this.content.text, this.#spots()));
    // A line of JSON may still show what only its cell's source gives away.
    for (const [line, source] of sources ?? [])
      if (source !== this.unmaskedSource(line)) lines[line - 1] = JSON.stringify(source);
    return lines;
  }

  /** For digests and comparisons alone. */
  get unmaskedLines(): string[] {
    return (this.#unmaskedLines ??= splitLines(this.content.text));
  }

  /** Tells at once whether a name is worth looking for here. */
  get words(): Set<string> {
    return (this.#words ??= wordsOf(this.content.text));
  }

  /** The numbers of the masked lines that show `text`. */
  linesWith(text: string): number[] {
    const found: number[] = [];
    this.lines.forEach((_, index) => this.shown(index + 1)?.includes(text) && found.push(index + 1));
    return found;
  }

  line(number: number): string {
    return this.lines[number - 1] ?? '';
  }

  /**
   * What a model should see for a line: in a notebook, the source that it holds, which may be several lines, and
   * nothing for outputs and metadata.
   */
  shown(line: number): string | undefined {
    return this.isNotebook ? this.#maskedSources().get(line) : this.line(line);
  }

  /** A notebook's source on that line, for digests and comparisons alone. */
  unmaskedSource(line: number): string | undefined {
    return this.#notebook().sources.get(line);
  }

  /** The blocks of any file: by its grammar if it has one, and else by its layout. */
  readonly outline = once(async (): Promise<Definition[]> => {
    const { path, content } = this;
    if (this.isNotebook) return this.#notebook().cells ?? [];
    if (isProse(path)) return this.idOutline();
    if (content.text.length > MAX_PARSED_CHARACTERS) return [];
    const parsed = await this.#parsedOutline();
    if (!parsed) return layoutOutline(path, this.lines, content.known);
    const markup = this.#scripts()?.markup;
    return markup ? [...parsed, ...layoutOutline(path, this.lines, markup)].sort((a, b) => a.start - b.start) : parsed;
  });

  /** The outline whose symbols go into finding ids. Those are stored, so it leaves out all that rests on layout. */
  readonly idOutline = once(async (): Promise<Definition[]> => {
    if (isProse(this.path)) return proseOutline(this.lines);
    return (this.language && (await this.#parsedOutline())) ?? [];
  });

  /** Not masked, so that a changed secret is a changed statement. Keep only digests of them. */
  readonly statements = once(async (): Promise<Statement[]> => {
    const { text } = this.content;
    const parsed = this.language && (await this.#fromTree((root, language) => codeStatements(root, language, text)));
    return parsed ?? (isProse(this.path) ? sentences(text) : lineStatements(text));
  });

  async statementsOn(range: LineRange): Promise<Statement[]> {
    const firstLineOf = ({ start }: Statement) => Math.max(start, range.start);
    return (await this.statements())
      .filter((statement) => range.start <= range.end && overlaps(statement, range))
      .sort((a, b) => firstLineOf(a) - firstLineOf(b));
  }

  /** Nothing where a file sees names without importing them, or where its imports are not known. */
  async imports(): Promise<Import[] | undefined> {
    return (await this.syntax())?.imports;
  }

  async #parsedOutline(): Promise<Definition[] | undefined> {
    return (await this.syntax())?.outline;
  }

  /** Both at once, because a tree is not kept for long. */
  readonly syntax = once(async (): Promise<Syntax | undefined> => {
    const syntax =
      this.knownSyntax?.() ??
      (await this.#fromTree((root, language) => ({
        outline: codeOutline(root, language, this.unmaskedLines),
        imports: language.importsOf?.(root),
      })));
    this.knownSyntax = () => syntax;
    return syntax;
  });

  readonly #scripts = once(() => scriptsOf(this.path, this.content.text));

  readonly #notebook = once(() => readNotebook(this.content));

  /** Masked as source, because JSON's escapes hide from the masker what a cell assigns. */
  readonly #maskedSources = once(() => {
    const sources = [...this.#notebook().sources];
    const lines = this.masker.file(this.path, sources.map(([, text]) => text).join('\n')).split('\n');
    let next = 0;
    return new Map(
      sources.map(([line, text]) => [line, lines.slice(next, (next += text.split('\n').length)).join('\n')]),
    );
  });

  async #fromTree<T>(derive: (root: Node, language: Language) => T): Promise<T | undefined> {
    if (this.content.known) return undefined;
    const scripts = this.#scripts();
    const language = scripts ? languageOf(`script.${scripts.extension}`) : this.language;
    const root = language && (await parserFor(language))((scripts ?? this.content).text);
    return root && language && derive(root, language);
  }
}
