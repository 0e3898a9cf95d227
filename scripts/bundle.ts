import { build } from 'rolldown';

const READ_BUNDLED_WASM = `export const readWasm = async (name) => readBundledFile('wasm/' + name + '.wasm');`;

/** Bundles the program into dist/chunks, split where it imports lazily. Gives the source files that went in. */
export async function bundleProgram(): Promise<string[]> {
  const { output } = await build({
    input: { index: 'src/index.ts', cli: 'src/cli.ts' },
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    // The parser's runtime has two, for a kind of module that no grammar is.
    checks: { eval: false },
    plugins: [
      { name: 'wasm', load: { filter: { id: /src[\\/]syntax[\\/]wasm\.ts$/ }, handler: () => READ_BUNDLED_WASM } },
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
