import { spawn } from 'node:child_process';
import { dirname, isAbsolute, resolve } from 'node:path';
import { isInside } from '../core/real-path.ts';
import { hasCode, UserError } from '../core/errors.ts';
import { memoizeWeakly } from '../core/memoize.ts';
import { borrowedHistory } from './borrowed.ts';
import { realPathOf } from './disk.ts';

export interface Repository {
  /** The real path of the working tree. */
  top: string;
  gitDir: string;
  /** Where refs and objects are. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

export interface GitOptions {
  input?: string;
  signal?: AbortSignal;
  /** Takes the output as it comes, instead of it being returned. */
  onData?: (chunk: Buffer) => void;
  /** Exit code 1 means "nothing found" for this command. */
  mayFindNothing?: boolean;
}

const TIME_LIMIT_SECONDS = 120;

const GLOBAL_FLAGS = ['--no-pager', '--literal-pathspecs', '--no-replace-objects', '--no-optional-locks'];
const SETTINGS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.untrackedCache=false', 'color.ui=false'];
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--text', '--no-color', '--no-relative', '--submodule=short'];

/** What git needs to start and to find the user's own configuration. Keys and `GIT_DIR` stay behind. */
const INHERITED =
  /^(PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|SYSTEMROOT|PROGRAMDATA|TMPDIR|TEMP|XDG_CONFIG_HOME|DEVELOPER_DIR|SUDO_UID|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/i;

/** Runs git so that nothing in the repository can start a program, reach the network or hide a change. */
export async function git(repository: Repository, args: string[], options: GitOptions = {}): Promise<string> {
  await checkHistory(repository);
  const [command = '', ...rest] = args;
  const isDiff = command.startsWith('diff');
  const readsWorkTree = isDiff && command !== 'diff-tree' && !rest.includes('--cached');
  const settings = [...SETTINGS, ...(readsWorkTree ? await withoutFilters(repository) : [])];
  // To see whether a submodule is dirty, git would run inside it, under that repository's own filters.
  const diffFlags = [...DIFF_FLAGS, `--ignore-submodules=${readsWorkTree ? 'dirty' : 'none'}`];
  const place = ['-C', repository.top, `--work-tree=${repository.top}`];
  const hardening = [...place, ...GLOBAL_FLAGS, ...settings.flatMap((setting) => ['-c', setting])];
  return run([...hardening, command, ...(isDiff ? diffFlags : []), ...rest], environment(repository), options);
}

/** The records of `-z` output. */
export const records = (output: string): string[] => output.split('\0').slice(0, -1);

export const outputLines = (output: string): string[] => output.split('\n').filter(Boolean);

/** Only the user can vouch for history outside the project, so the repository's own config does not count. */
const checkHistory = memoizeWeakly(async (repository: Repository) => {
  const cause = borrowedHistory(repository);
  if (!cause) return;
  const args = ['-C', repository.top, 'config', '-z', '--show-scope', '--path', '--get-all', 'safe.directory'];
  const fields = records(await run(args, environment(repository), { mayFindNothing: true }));
  const trusted = fields.filter((_, index) => index % 2 && /^(system|global|command)$/.test(fields[index - 1] ?? ''));
  if (trusted.some((folder) => folder === '*' || (isAbsolute(folder) && realPathOf(folder) === repository.top))) return;
  throw new UserError(
    `${repository.top} takes its history from outside the project: ${cause}. If you set it up that way, allow it with "git config --global --add safe.directory" and that path.`,
  );
});

/** The settings that bear on how working files are read. Ask early, and it is ready when a diff needs it. */
export const workTreeConfig = memoizeWeakly(async (repository: Repository): Promise<Map<string, string>> => {
  const args = ['config', '-z', '--get-regexp', String.raw`^(filter\.|core\.autocrlf$)`];
  const entries = records(await git(repository, args, { mayFindNothing: true })).map((entry) => entry.split('\n'));
  return new Map(entries.map(([key = '', value = 'true']) => [key, value]));
});

async function withoutFilters(repository: Repository): Promise<string[]> {
  const keys = [...(await workTreeConfig(repository)).keys()].filter((key) => key.startsWith('filter.'));
  const filters = [...new Set(keys.map((key) => key.slice(0, key.lastIndexOf('.'))))];
  if (filters.some((filter) => /[=\uFFFD]/.test(filter))) {
    throw new UserError('The git config has a filter whose name keeps it from being switched off. Remove that filter.');
  }
  return filters.flatMap((filter) => [`${filter}.clean=`, `${filter}.process=`, `${filter}.required=false`]);
}

function environment({ top, gitDir }: Repository): NodeJS.ProcessEnv {
  // In a pre-commit hook, `git commit -a` stages into an index of its own.
  const index = process.env.GIT_INDEX_FILE && realPathOf(resolve(top, process.env.GIT_INDEX_FILE));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...(index && isInside(gitDir, index) && { GIT_INDEX_FILE: index }),
    LC_ALL: 'C',
    GIT_CEILING_DIRECTORIES: dirname(top),
    GIT_TERMINAL_PROMPT: '0',
    GIT_NO_LAZY_FETCH: '1',
    // Older versions do not know the variable above, but cannot fetch without a transport.
    GIT_ALLOW_PROTOCOL: '',
    GIT_FLUSH: '0',
  };
}

function run(args: string[], env: NodeJS.ProcessEnv, options: GitOptions): Promise<string> {
  const { input, signal, onData, mayFindNothing } = options;
  return new Promise((done, fail) => {
    // Windows looks for a program in the working directory first, so that must not be the reviewed one.
    const cwd = dirname(process.execPath);
    const child = spawn('git', args, { cwd, env, signal, windowsHide: true });
    const timer = setTimeout(() => child.kill(), TIME_LIMIT_SECONDS * 1000).unref();
    const output: Buffer[] = [];
    let complaint = '';
    child.stdout.on('data', (chunk: Buffer) => {
      try {
        if (onData) onData(chunk);
        else output.push(chunk);
      } catch (error) {
        fail(error);
        child.stdout.destroy();
      }
    });
    child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-1000)));
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) =>
      fail(hasCode(error, 'ENOENT') ? new UserError('git was not found. Install it, or add it to PATH.') : error),
    );
    child.on('close', (code) => {
      clearTimeout(timer);
      if (code === 0 || (code === 1 && mayFindNothing)) done(Buffer.concat(output).toString());
      else if (child.killed) fail(new UserError(`git did not finish in ${TIME_LIMIT_SECONDS} seconds.`));
      else fail(failureOf(complaint));
    });
  });
}

/** git stopped at an object that this clone does not have. */
class MissingObject extends UserError {}

/** For questions that may go unanswered. Our own errors and cancellations still come through. */
export const unlessGitFails = <T>(asking: Promise<T>): Promise<T | undefined> =>
  asking.catch((error: unknown) => (error instanceof UserError ? undefined : Promise.reject(error)));

export const unlessMissingObject = <T>(asking: Promise<T>): Promise<T | undefined> =>
  asking.catch((error: unknown) => (error instanceof MissingObject ? undefined : Promise.reject(error)));

function failureOf(complaint: string): UserError {
  if (/promisor|lazy fetch/.test(complaint)) {
    return new MissingObject(
      'This partial clone lacks files that the review needs, and coldread never fetches. Run "git diff" on the same range first, or clone without --filter.',
    );
  }
  const message = `git failed: ${complaint.replace(/^(fatal|error): /gm, '').trim()}`;
  return /(unable to|could not) read|is corrupt|tree object/i.test(complaint)
    ? new MissingObject(`${message}. Check the clone with "git fsck", or clone again.`)
    : new UserError(message);
}
