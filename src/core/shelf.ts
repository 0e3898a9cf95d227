import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize, setFlagsFromString } from 'node:v8';
import { once } from './memoize.ts';
import type { Content, SourceFile } from './subject.ts';

const CHARACTERS_IN_MEMORY = 16_000_000;
/** A shorter text is smaller than the record of where it lies. */
const SHORTEST_SHELVED = 500;

const unused = new FinalizationRegistry(closeSync);

/**
 * Holds the texts of a large input outside memory, and reads each back when it is asked for. They lie in a temporary
 * file that has no name, so nothing else can open it, and it goes with the process however that ends.
 */
export class Shelf {
  #room = CHARACTERS_IN_MEMORY;
  #size = 0;
  readonly #descriptor = once(() => {
    // V8 would let garbage grow to three times what is in use before it collects.
    setFlagsFromString('--heap-growing-percent=50');
    const path = join(tmpdir(), `coldread-${randomUUID()}`);
    const descriptor = openSync(path, 'wx+', 0o600);
    unused.register(this, descriptor);
    unlinkSync(path);
    return descriptor;
  });

  file(file: SourceFile): SourceFile {
    const { before, after } = file;
    return { ...file, ...(before && { before: this.content(before) }), ...(after && { after: this.content(after) }) };
  }

  content(content: Content): Content {
    const { text, ...facts } = content;
    const stays = (this.#room -= text.length) >= 0 || text.length < SHORTEST_SHELVED;
    return stays ? content : readOnDemand(facts, this.put(text));
  }

  /** Gives the function that reads a plain value back. Where the file cannot be written, the value stays in memory. */
  put<Value>(value: Value): () => Value {
    const [bytes, start] = [serialize(value), this.#size];
    try {
      if (writeSync(this.#descriptor(), bytes, 0, bytes.length, start) < bytes.length) return holding(value);
    } catch {
      return holding(value);
    }
    this.#size += bytes.length;
    return this.#reader(start, bytes.length);
  }

  /** Functions made in one place share all that any of them refers to, so this one is made apart from the value. */
  #reader<Value>(start: number, length: number): () => Value {
    return () => {
      const bytes = Buffer.allocUnsafe(length);
      return deserialize(bytes.subarray(0, readSync(this.#descriptor(), bytes, 0, length, start)));
    };
  }
}

const holding =
  <Value>(value: Value) =>
  () =>
    value;

function readOnDemand(facts: Omit<Content, 'text'>, read: () => string): Content {
  let latest: WeakRef<{ text: string }> | undefined;
  return {
    ...facts,
    get text() {
      let held = latest?.deref();
      if (!held) latest = new WeakRef((held = { text: read() }));
      return held.text;
    },
  };
}

/** A piece of a string keeps all of that string in memory. This one stands alone. */
export const copyOf = (piece: string): string => ` ${piece}`.slice(1);
