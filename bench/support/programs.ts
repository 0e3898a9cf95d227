import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Launch {
  command: string[];
  cwd: string;
  /** With PATH, all that the program gets: no key or endpoint of this machine reaches it. */
  env: Record<string, string>;
}

/** The CPU time includes the program's children. The exit code is ignored, as findings give 1. Needs a POSIX shell. */
export async function timed({ command, cwd, env }: Launch) {
  const start = performance.now();
  const { stdout, stderr } = await promisify(execFile)('sh', ['-c', '"$@"; times >&2', 'sh', ...command], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    maxBuffer: Infinity,
  });
  const wallMs = performance.now() - start;
  const lines = stderr.trimEnd().split('\n');
  const children = [...(lines.at(-1) ?? '').matchAll(/(\d+)m([\d.]+)s/g)];
  const cpuMs = children.reduce((sum, [, minutes, seconds]) => sum + (Number(minutes) * 60 + Number(seconds)) * 1e3, 0);
  return { stdout, stderr: lines.slice(0, -2).join('\n'), wallMs, cpuMs };
}

export async function git(repository: string, ...args: string[]): Promise<string> {
  const options = { cwd: repository, env: { PATH: process.env.PATH }, maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)('git', ['-c', 'core.quotePath=false', ...args], options);
  return stdout.trimEnd();
}

export async function inEmptyFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'coldread-bench-'));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
