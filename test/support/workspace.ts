import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'coldread-test-')));

export const scratch = () => mkdtempSync(join(scratchRoot, 'd'));
export const removeScratch = () => rmSync(scratchRoot, { recursive: true, force: true });

/** Inherits only what programs need to start. With a model server, it points coldread there. */
export function cleanEnv(model?) {
  const home = scratch();
  const { PATH, SystemRoot } = process.env;
  return {
    PATH,
    ...(SystemRoot && { SystemRoot, USERPROFILE: home, TEMP: tmpdir() }),
    HOME: home,
    COLDREAD_HOME: join(home, 'state'),
    GIT_CONFIG_NOSYSTEM: '1',
    ...(model && { COLDREAD_BASE_URL: model.url, COLDREAD_MODEL: 'local' }),
  };
}

/** `null` removes a file. */
export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries<string | Uint8Array | null>(files)) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else writeFileSync(path, content);
  }
  return dir;
}

/** A real repository on `main`, with `files` as its first commit when given. */
export function repository(files?) {
  const dir = scratch();
  const env = cleanEnv();
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: dir, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const write = (changed) => writeFiles(dir, changed);
  const commit = (changed = {}) => {
    write(changed);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', 'change');
    return git('rev-parse', 'HEAD').trim();
  };
  git('init', '--quiet', '--template=', '--initial-branch=main');
  if (files) commit(files);
  return { dir, git, write, commit };
}
