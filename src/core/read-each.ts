import { pace } from './pace.ts';

const FILES_AT_ONCE = 200;

/** Reads many files in turn. Reads that are asked for together share one git process, and the rest take no memory yet. */
export async function* readEach<Value>(
  paths: string[],
  read: (path: string) => Promise<Value>,
): AsyncGenerator<[path: string, value: Value]> {
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const some = paths.slice(start, start + FILES_AT_ONCE);
    for (const pair of await Promise.all(
      some.map(async (path): Promise<[string, Value]> => [path, await read(path)]),
    )) {
      await pace();
      yield pair;
    }
  }
}
