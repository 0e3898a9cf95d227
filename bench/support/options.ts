import { resolve } from 'node:path';
import { Command } from 'commander';
import { openCodeReview, prAgent } from './peers.ts';
import { BUILT_CLI } from './reviewer.ts';

export interface Options {
  out: string;
  cli: string;
  ocr?: string;
  prAgent?: string;
  parallel: number;
}

const absolute = (path: string) => resolve(path);

/** The options of every benchmark that runs coldread beside its peers. */
export const besidePeers = () =>
  new Command()
    .requiredOption('--out <dir>', "keeps every request; the peers' results are reused from it", absolute)
    .option('--cli <path>', 'the built command line', absolute, BUILT_CLI)
    .option('--ocr <path>', "open-code-review's program", absolute)
    .option('--pr-agent <path>', "PR-Agent's program, in its Python environment", absolute)
    .option('--parallel <n>', 'reviews at a time; times need 1', Number, 1);

export const peersOf = (options: Options) => ({
  ocr: options.ocr ? openCodeReview(options.ocr) : undefined,
  prAgent: options.prAgent ? prAgent(options.prAgent) : undefined,
});
