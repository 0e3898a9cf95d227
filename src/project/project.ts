import { memoize, once } from '../core/memoize.ts';
import { pace } from '../core/pace.ts';
import { Shelf } from '../core/shelf.ts';
import type { Content, SourceFile, Subject } from '../core/subject.ts';
import { anyOf } from '../core/words.ts';
import type { Masker } from '../secrets/masker.ts';
import { Document } from './document.ts';

/** Every document of one review: the reviewed files, and the rest of the project as it is asked for. */
export class Project {
  readonly #files: Map<string, SourceFile>;
  readonly #sides = new Map<SourceFile, { value: { before?: Document; after?: Document } }>();
  readonly #opened = new Map<string, { value: Promise<Document | undefined> }>();
  readonly #syntaxes = new Map<Content, Document['knownSyntax']>();
  readonly #shelf = new Shelf();

  constructor(
    readonly subject: Subject,
    readonly masker: Masker,
  ) {
    this.#files = new Map(subject.files.map((file) => [file.path, file]));
  }

  file(path: string): SourceFile | undefined {
    return this.#files.get(path);
  }

  readonly sides = memoize(
    ({ path, oldPath = path, before, after }: SourceFile) => ({
      before: before && new Document(oldPath, before, this.masker),
      after: after && new Document(path, after, this.masker, this.#syntaxes.get(after)),
    }),
    this.#sides,
  );

  /** A file as it stands in the reviewed revision. */
  readonly open = memoize(async (path: string): Promise<Document | undefined> => {
    const file = this.file(path);
    if (file) return this.sides(file).after;
    const text = await this.subject.revision?.read(path);
    return text === undefined ? undefined : new Document(path, { text }, this.masker);
  }, this.#opened);

  /** A file's text as `open` would give it, without keeping the file. */
  readonly textOf = async (path: string): Promise<string | undefined> =>
    this.file(path) ? this.file(path)?.after?.text : this.subject.revision?.read(path);

  /** Lets go of every document, and of all that was worked out from it. Its syntax is shelved, as later batches use it. */
  forget(): void {
    for (const {
      value: { after },
    } of this.#sides.values())
      if (after?.knownSyntax && !this.#syntaxes.has(after.content))
        this.#syntaxes.set(after.content, this.#shelf.put(after.knownSyntax()));
    this.#sides.clear();
    this.#opened.clear();
  }

  /** Has the masker remember a file's secrets, without keeping the file. */
  learnSecrets({ path, oldPath = path, before, after }: SourceFile): void {
    if (before) new Document(oldPath, before, this.masker).learnSecrets();
    if (after) new Document(path, after, this.masker).learnSecrets();
  }

  /** Every file that may be opened. */
  readonly paths = once(
    async (): Promise<string[]> =>
      (await this.subject.revision?.list()) ?? this.subject.files.filter((file) => file.after).map((file) => file.path),
  );

  /** The files that hold at least one of the strings. */
  async search(strings: string[], among?: string[]): Promise<string[]> {
    if (!strings.length) return [];
    const { revision, files } = this.subject;
    if (revision && !among) return revision.search(strings);
    // The reviewed files are at hand, and need not be read again.
    const paths = among ?? files.map(({ path }) => path);
    const others = paths.filter((path) => !this.file(path)?.after || this.file(path)?.after?.known);
    const found = new Set(revision && others.length ? await revision.search(strings, others) : []);
    const pattern = anyOf(strings);
    for (const path of paths) {
      await pace();
      if (pattern.test(this.file(path)?.after?.text ?? '')) found.add(path);
    }
    return paths.filter((path) => found.has(path));
  }

  show(path: string): string {
    return this.file(path)?.shownPath ?? this.subject.show(path);
  }
}
