// Ships as dist/loader.js, and as the main script of the single executable. It runs the bundle's chunks from V8's
// code cache, which Node 20 cannot do by itself.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import type { Worker } from 'node:worker_threads';

type Read = (file: string) => Buffer;

export interface Compiled {
  chunk: string;
  cacheFile: string;
  script: Script;
}

export const compiled: Compiled[] = [];

/** A cache holds for one V8 and one set of flags, and the parser changes those while the program runs. */
export const cacheFileOf = (chunk: string): string => `cache/${chunk}.${cachedDataVersionTag()}`;

function startWorkerFile(): Worker {
  const threads: typeof import('node:worker_threads') = require('node:worker_threads');
  return new threads.Worker(join(__dirname, 'worker.js'), { stdout: true });
}

/** Runs an entry chunk. Chunks get `read`, which gives the files of dist/, and `startThread`, which runs "worker". */
export function run(
  entry: string,
  read: Read = (file) => readFileSync(`${__dirname}/${file}`),
  startThread = startWorkerFile,
): void {
  const modules = new Map<string, { exports: unknown }>();

  function load(id: string): unknown {
    // Everything else is bundled, so a library's optional import never finds a package in the reviewed project.
    if (!id.startsWith('./')) return require(id.startsWith('node:') ? id : `node:${id}`);
    const known = modules.get(id);
    if (known) return known.exports;
    const module = { exports: {} };
    modules.set(id, module);
    const chunk = id.slice(2);
    const cacheFile = cacheFileOf(chunk);
    const filename = `${__dirname}/chunks/${chunk}`;
    const code = read(`chunks/${chunk}`).toString().replace(/^#!/, '//');
    const source = `(function (exports, require, module, __filename, __dirname, readBundledFile, startBundledThread) {${code}\n})`;
    const script = new Script(source, { filename, cachedData: optional(read, cacheFile) });
    compiled.push({ chunk, cacheFile, script });
    script.runInThisContext()(module.exports, load, module, filename, __dirname, read, startThread);
    return module.exports;
  }
  load(`./${entry}.js`);
}

function optional(read: Read, file: string): Buffer | undefined {
  try {
    return read(file);
  } catch {
    return undefined;
  }
}
