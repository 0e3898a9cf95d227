import { build } from 'rolldown';

const READ_BUNDLED_WASM = `export const readWasm = async (name) => readBundledFile('wasm/' + name + '.wasm');`;
// The MCP library would load Ajv at every start, for forms that this server never asks a user to fill in.
const LIGHT_VALIDATOR = `
  export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
  export { default as process } from 'node:process';
`;

const replace = (id: RegExp, code: string) => ({ name: 'replace', load: { filter: { id }, handler: () => code } });

/** Bundles the program into dist/chunks, split where it imports lazily. Gives the source files that went in. */
export async function bundleProgram(): Promise<string[]> {
  const { output } = await build({
    input: { index: 'src/index.ts', cli: 'src/cli.ts' },
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    // The parser's runtime has two, for a kind of module that no grammar is.
    checks: { eval: false },
    plugins: [
      replace(/src[\\/]syntax[\\/]wasm\.ts$/, READ_BUNDLED_WASM),
      replace(/server[\\/]dist[\\/]shimsNode\.mjs$/, LIGHT_VALIDATOR),
    ],
    output: {
      dir: 'dist/chunks',
      format: 'cjs',
      strict: true,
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
