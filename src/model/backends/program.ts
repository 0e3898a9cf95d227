// What the back ends that start an agent program share.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import spawn from 'cross-spawn';
import { SETTING_NAMES } from '../../config/names.ts';
import { findProgram, NESTED, type Program, PROGRAMS, trustedPath } from '../../config/programs.ts';
import type { ModelSettings } from '../../config/settings.ts';
import { messageOf } from '../../core/errors.ts';
import { type Backend, parseJson, type Prompt, type Reply } from './backend.ts';
import { type Fault, rejectionFault } from './faults.ts';

/** How to run one program for one answer. */
export interface Invocation {
  program: Program;
  /** The system prompt is given as a file, since an argument cannot carry a line break through a `.cmd` shim. */
  args(files: { system: string; schema: string }, prompt: Prompt): string[] | Promise<string[]>;
  /** Gives one run its own variables. What they lead to is set up before it, and cleared away after it. */
  withEnv: <Result>(run: (env: Record<string, string>) => Promise<Result>) => Promise<Result>;
  /** Reads the JSON values that it printed. Absent when they hold no result. */
  read(printed: unknown[]): Reply | undefined;
}

/** A key would outrank the login and bill another account, and coldread's other secrets are not the program's. */
const WITHHELD = new Set([...SETTING_NAMES.filter((name) => /KEY|TOKEN|SECRET/.test(name)), 'CODEX_API_KEY']);
const KEYS = { ANTHROPIC: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'], OPENAI: ['OPENAI_API_KEY', 'CODEX_API_KEY'] };
const NETWORK = /connect|network|timed out|ECONN|ENOTFOUND|certificate|stream/i;
const LOGGED_OUT = /not logged in|no_credential|log ?in again|run \/login/i;
const PLAN_SPENT = /(hit|reached) your .{0,30}limit|(usage|weekly|session|hour) limit reached/i;
const GRACE_MS = 2000;

export const programBackend = (invocation: Invocation): Backend => ({
  optionalParts: {},
  async send(prompt, _form, signal) {
    const { title, command } = PROGRAMS[invocation.program];
    const unavailable = (cause: string, next: string, detail?: string): Reply => ({
      text: '',
      fault: { failure: 'unavailable', cause, detail, next },
    });
    const path = findProgram(invocation.program);
    if (!path) return unavailable(`\`${command}\` is not on PATH`, `Install ${title}, or change COLDREAD_PROVIDER.`);
    const mend = `Check that \`${command}\` runs, is logged in and is up to date.`;
    try {
      const [stdout, stderr, code] = await invocation.withEnv((env) => run(path, invocation, env, prompt, signal));
      const whole = parseJson(stdout);
      const reply = invocation.read(whole ? [whole].flat() : stdout.split('\n').map(parseJson));
      if (reply && (reply.fault || code === 0)) return reply;
      const detail = (stderr.trim() || stdout.trim()).split('\n').slice(-3).join(' ');
      const cause = `${title} ended without an answer (exit ${String(code)})`;
      return { text: '', fault: { failure: 'failed', cause, detail, next: mend } };
    } catch (error) {
      signal.throwIfAborted();
      return unavailable(`Cannot start ${title}`, mend, messageOf(error));
    }
  },
});

async function run(path: string, invocation: Invocation, own: NodeJS.ProcessEnv, prompt: Prompt, signal: AbortSignal) {
  const folder = await mkdtemp(join(tmpdir(), 'coldread-model-'));
  try {
    const cwd = join(folder, 'empty');
    const files = { system: join(folder, 'system.md'), schema: join(folder, 'schema.json') };
    await mkdir(cwd);
    await writeFile(files.system, prompt.system);
    await writeFile(files.schema, JSON.stringify(prompt.schema));
    const args = await invocation.args(files, prompt);
    signal.throwIfAborted();
    const env = { ...environment(), PWD: cwd, ...own };
    const child = spawn(path, args, { cwd, env, windowsHide: true });
    // A program that exits early closes its input, and says why on its output.
    child.stdin?.on('error', () => {}).end(transcript(prompt));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding('utf8').on('data', (chunk: string) => (output[name] += chunk));
    }
    // Something that it started, such as an updater, may keep its output open long after it has answered.
    child.once('exit', () => setTimeout(() => setImmediate(closeOutput, child), GRACE_MS).unref());
    const [code]: unknown[] = await once(child, 'close', { signal }).catch(async (error: unknown) => {
      await stop(child);
      throw error;
    });
    return [output.stdout, output.stderr, code] as const;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

function environment(): NodeJS.ProcessEnv {
  // A gateway's address and headers go with its key. Left behind, the address would be sent the login instead.
  const keyed = Object.entries(KEYS).filter(([, keys]) => keys.some((name) => process.env[name]));
  const families = ['COLDREAD', ...keyed.map(([family]) => family)];
  const kept = Object.entries(process.env).filter(([given]) => {
    const name = given.toUpperCase();
    return !WITHHELD.has(name) && !families.includes(name.replace(/_.*/, '')) && !/^(PATH|CLAUDECODE)$/.test(name);
  });
  return { ...Object.fromEntries(kept), PATH: trustedPath().join(delimiter), [NESTED]: '1' };
}

/** A program takes one message, so earlier turns are told in it. */
const transcript = ({ messages }: Prompt): string =>
  messages.map(({ role, content }) => (role === 'user' ? content : `You answered:\n${content}`)).join('\n\n');

async function stop(child: ChildProcess): Promise<void> {
  if (!child.pid) return;
  // On Windows the child may be a shim's shell, whose end would leave the program running.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  if (process.platform === 'win32') spawn.sync(taskkill, ['/pid', String(child.pid), '/t', '/f']);
  else child.kill();
  await once(child, 'close', { signal: AbortSignal.timeout(GRACE_MS) }).catch(() => child.kill('SIGKILL'));
  closeOutput(child);
}

function closeOutput(child: ChildProcess): void {
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
}

/** The fault in an error that a program reports. `said` is its message with any codes. */
export function programFault(
  program: Program,
  model: ModelSettings,
  detail: string,
  said: string,
  status?: number,
): Fault {
  const { title, login } = PROGRAMS[program];
  if (status === 401 || LOGGED_OUT.test(said)) {
    return { failure: 'unavailable', cause: `${title} is not logged in`, detail, next: `Run \`${login}\`.` };
  }
  if (PLAN_SPENT.test(said)) {
    const next = 'Wait for it to reset, or use a key. Finished work is kept.';
    return { failure: 'unavailable', cause: `Your ${title} plan has reached its limit`, detail, next };
  }
  if (!status && NETWORK.test(said)) {
    const next = 'Check the network, and HTTPS_PROXY and NODE_EXTRA_CA_CERTS if you need them.';
    return { failure: 'failed', cause: `${title} cannot reach its server`, detail, next, passing: 'glitch' };
  }
  const fault = rejectionFault({ status: status ?? 400, said, detail, via: `through ${title}` }, model);
  const next =
    fault.failure === 'unavailable' && !/effort/i.test(said) && `Check COLDREAD_MODEL and your ${title} plan.`;
  // A program has no other form of request to try.
  return { ...fault, next: next || fault.next, complaint: undefined, unexplained: false };
}
