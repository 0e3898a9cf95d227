import { readFileSync } from 'node:fs';
import { build, type Plugin } from 'rolldown';
import { globSync } from 'tinyglobby';
import { short } from '../src/core/digest.ts';

const READ_BUNDLED_WASM = `export const readWasm = async (name) => readBundledFile('wasm/' + name + '.wasm');`;
const START_THREAD = `export const startThread = startBundledThread;`;
// The MCP library would load Ajv at every start, for forms that this server never asks a user to fill in.
const LIGHT_VALIDATOR = `
  export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
  export { default as process } from 'node:process';
`;
// LangGraph's checkpoints would bring in all of LangChain, to revive its classes. This graph keeps no checkpoints.
const NO_REVIVAL = `export function load() { throw new Error('Checkpoints are not bundled.'); }`;
// LangChain's own tracer never runs (see src/model/trace.ts), yet every step would build a run and a client for it.
const NO_TRACER = `
  export class RunTree {} export class Client {} export function isRunTree() {}
  export function convertToDottedOrderFormat() {}`;

const replace = (id: RegExp, code: string) => ({ name: 'replace', load: { filter: { id }, handler: () => code } });
const withoutTracer: Plugin = {
  name: 'without-tracer',
  resolveId: {
    filter: { id: /^langsmith(\/run_trees)?$/ },
    handler: (_, importer) => (importer?.includes('@langchain') ? '\0no-tracer' : null),
  },
};

function digestOfSource(): string {
  const paths = [...globSync('src/**').sort(), 'package-lock.json'];
  return short(paths.map((path) => readFileSync(path, 'utf8')));
}

/** Bundles the program into dist/chunks, split where it imports lazily. Gives the source files that went in. */
export async function bundleProgram(): Promise<string[]> {
  const { output } = await build({
    input: { index: 'src/index.ts', cli: 'src/cli.ts', worker: 'src/adapters/worker.ts' },
    platform: 'node',
    transform: { define: { 'process.env.COLDREAD_BUILD': JSON.stringify(digestOfSource()) } },
    resolve: { mainFields: ['module', 'main'] },
    // The parser's runtime has two, for a kind of module that no grammar is.
    checks: { eval: false },
    plugins: [
      replace(/src[\\/]lang[\\/]wasm\.ts$/, READ_BUNDLED_WASM),
      replace(/src[\\/]core[\\/]start-thread\.ts$/, START_THREAD),
      replace(/server[\\/]dist[\\/]shimsNode\.mjs$/, LIGHT_VALIDATOR),
      replace(/@langchain[\\/]core[\\/]dist[\\/]load[\\/]index\.js$/, NO_REVIVAL),
      replace(/^\0no-tracer$/, NO_TRACER),
      withoutTracer,
    ],
    output: {
      dir: 'dist/chunks',
      format: 'cjs',
      strict: true,
      // V8 holds a whole chunk in two bytes a character if one character needs them.
      charset: 'ascii',
      dynamicImportInCjs: false,
      minify: true,
      keepNames: true,
      chunkFileNames: '[name]-[hash].js',
    },
  });
  return output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
}

/** Compiles one of the scripts that start the program. */
export async function bundleRuntime(name: string, file: string): Promise<void> {
  await build({ input: `scripts/runtime/${name}.ts`, platform: 'node', output: { file, format: 'cjs' } });
}
