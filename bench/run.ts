// Lists the benchmarks, or runs one: npm run bench -- NAME [ARGUMENTS]
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

/** A benchmark is a file outside support/ that exports nothing. The comment at its top is its manual. */
const folder = new URL('.', import.meta.url);
const benchmarks = globSync('**/*.ts', { cwd: folder, ignore: ['run.ts', 'support'] })
  .sort()
  .flatMap((file) => {
    const path = fileURLToPath(new URL(file, folder));
    const source = readFileSync(path, 'utf8');
    const name = file.replace(/(?:\/run)?\.ts$/, '');
    const manual = (/^(?:\/\/.*\n)*/.exec(source)?.[0] ?? '')
      .replaceAll(`tsx bench/${file}`, `npm run bench -- ${name}`)
      .replace(/^\/\/ ?/gm, '  ');
    return /^export /m.test(source) ? [] : { name, path, manual };
  });

const [wanted, ...args] = process.argv.slice(2);
const chosen = benchmarks.find(({ name }) => name === wanted);
if (chosen) {
  // npm moves to the package's folder, and the user's paths are relative to where they were.
  const options = { cwd: process.env.INIT_CWD, stdio: 'inherit' } as const;
  process.exitCode = spawnSync(process.execPath, [...process.execArgv, chosen.path, ...args], options).status ?? 1;
} else if (wanted === undefined || wanted === '--help') {
  console.log('Run "npm run build" first, then "npm run bench -- NAME [ARGUMENTS]".\n');
  console.log(benchmarks.map(({ name, manual }) => `${name}\n${manual}`).join('\n'));
} else {
  console.error(`There is no benchmark "${wanted}". Choose from: ${benchmarks.map(({ name }) => name).join(', ')}.`);
  process.exitCode = 2;
}
