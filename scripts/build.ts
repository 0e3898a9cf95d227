import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { build } from 'rolldown';
import { LANGUAGES } from '../src/syntax/languages.ts';
import { RUNTIME, wasmPath } from '../src/syntax/wasm.ts';

const READ_BUNDLED_WASM = `
  import { readFile } from 'node:fs/promises';
  export const readWasm = (name) => readFile(new URL('../wasm/' + name + '.wasm', import.meta.url));
`;

rmSync('dist', { recursive: true, force: true });
await build({
  input: { index: 'src/index.ts', cli: 'src/cli.ts' },
  platform: 'node',
  resolve: { mainFields: ['module', 'main'] },
  plugins: [
    { name: 'wasm', load: { filter: { id: /src[\\/]syntax[\\/]wasm\.ts$/ }, handler: () => READ_BUNDLED_WASM } },
  ],
  output: { dir: 'dist', format: 'esm', minify: true, keepNames: true, chunkFileNames: 'chunks/[name]-[hash].js' },
});

mkdirSync('dist/wasm');
for (const name of [RUNTIME, ...LANGUAGES.map(({ grammar }) => grammar)]) {
  copyFileSync(wasmPath(name), `dist/wasm/${name}.wasm`);
}
