/** The files in which a name occurs, and those of them that seem to define it. */
export interface Mentions {
  users: string[];
  definers: string[];
}

const FIRST_CAPACITY = 256;
/** An entry is its name's hash in two halves, its file's number doubled (plus one for a definer), and a link. */
const [HASH, CHECK, FILE, EARLIER, WIDTH] = [0, 1, 2, 3, 4];

/**
 * Which files mention which names. A large project has millions of such pairs, and a map of arrays would outgrow the
 * text itself, so names are kept as hashes in one array of numbers.
 */
export class MentionTable {
  readonly #paths: string[] = [];
  #entries = new Int32Array(FIRST_CAPACITY * WIDTH);
  /** Where the latest entry of each bucket starts. No entry starts at 0. */
  #latest = new Int32Array(FIRST_CAPACITY / 2);
  #end = WIDTH;

  /** `names` tells of each whether the file seems to define it. */
  add(path: string, names: Map<string, boolean>): void {
    const file = this.#paths.push(path) - 1;
    for (const [name, isDefined] of names) {
      if (this.#end === this.#entries.length) this.#grow();
      const at = this.#end;
      [this.#entries[at + HASH], this.#entries[at + CHECK]] = hashesOf(name);
      this.#entries[at + FILE] = 2 * file + Number(isDefined);
      this.#link(at);
      this.#end += WIDTH;
    }
  }

  /** In the order in which the files were added. */
  get(name: string): Mentions {
    const [[hash, check], entries] = [hashesOf(name), this.#entries];
    const { users, definers }: Mentions = { users: [], definers: [] };
    for (let at = this.#latest[this.#bucketOf(hash)]; at; at = entries[at + EARLIER]) {
      if (entries[at + HASH] !== hash || entries[at + CHECK] !== check) continue;
      const file = entries[at + FILE] ?? 0;
      const path = this.#paths[file >> 1] ?? '';
      users.push(path);
      if (file & 1) definers.push(path);
    }
    return { users: users.reverse(), definers: definers.reverse() };
  }

  #bucketOf(hash: number): number {
    return hash & (this.#latest.length - 1);
  }

  #link(at: number): void {
    const bucket = this.#bucketOf(this.#entries[at + HASH] ?? 0);
    this.#entries[at + EARLIER] = this.#latest[bucket] ?? 0;
    this.#latest[bucket] = at;
  }

  #grow(): void {
    const entries = this.#entries;
    this.#entries = new Int32Array(entries.length * 2);
    this.#entries.set(entries);
    this.#latest = new Int32Array(this.#latest.length * 2);
    for (let at = WIDTH; at < this.#end; at += WIDTH) this.#link(at);
  }
}

/** Two of them, because among a million names some would share one. */
function hashesOf(name: string): [number, number] {
  let [first, second] = [0x811c9dc5, name.length];
  for (let at = 0; at < name.length; at++) {
    first = Math.imul(first ^ name.charCodeAt(at), 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ name.charCodeAt(at), 0x2c1b3c6d);
  }
  return [first ^ (first >>> 16), second];
}
