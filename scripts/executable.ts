// Packs dist/ into a copy of the running Node, as one file for this platform.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { bundleRuntime } from './bundle.ts';

const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
const target = join('release', process.platform === 'win32' ? 'coldread.exe' : 'coldread');
const onMac = process.platform === 'darwin';
const exec = (program: string, ...args: string[]) =>
  execFileSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });

if (Reflect.get(process.config.variables, 'node_shared')) {
  throw new Error(
    'This Node keeps its code in a shared library, so it cannot become one file. Use one from nodejs.org.',
  );
}

const work = mkdtempSync(join(tmpdir(), 'coldread-executable-'));
try {
  const [main, blob, config] = [join(work, 'main.cjs'), join(work, 'blob'), join(work, 'config.json')];
  await bundleRuntime('executable', main);
  const files = globSync('*/**', { cwd: 'dist' }).map((file) => [file, join('dist', file)]);
  // A thread starts from the text of the main script.
  const assets = Object.fromEntries([...files, ['main.cjs', main]]);
  writeFileSync(config, JSON.stringify({ main, output: blob, assets, disableExperimentalSEAWarning: true }));
  exec(process.execPath, '--experimental-sea-config', config);

  rmSync('release', { recursive: true, force: true });
  mkdirSync('release');
  copyFileSync(process.execPath, target);
  chmodSync(target, 0o755);
  if (onMac) exec('codesign', '--remove-signature', target);
  const postject = createRequire(import.meta.url).resolve('postject/dist/cli.js');
  exec(
    process.execPath,
    postject,
    target,
    'NODE_SEA_BLOB',
    blob,
    '--sentinel-fuse',
    FUSE,
    '--macho-segment-name',
    'NODE_SEA',
  );
  if (onMac) exec('codesign', '--sign', '-', target);
} finally {
  rmSync(work, { recursive: true });
}

copyFileSync('LICENSE', 'release/LICENSE');
copyFileSync('dist/NOTICES.txt', 'release/NOTICES.txt');
const nodeLicence = ['LICENSE', '../LICENSE', '../share/doc/node/LICENSE', '../share/doc/nodejs/copyright']
  .map((path) => join(dirname(process.execPath), path))
  .find(existsSync);
if (nodeLicence) copyFileSync(nodeLicence, 'release/NODE-LICENSE');
else console.warn("Node's licence was not found. Add it to release/ before you pass the file on.");
console.log(`Built ${target}`);
