import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { cleanEnv, scratch } from './workspace.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const SERVER = fileURLToPath(new URL('../../dist/index.js', import.meta.url));

/** Runs the built command line. */
export function cli(args, { cwd = scratch(), env = cleanEnv(), input = '' } = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args],
      { cwd, env, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The JSON report of a command, with its exit code. */
export async function cliReport(args, options?) {
  const { code, stdout, stderr } = await cli([...args, '--format', 'json'], options);
  if (!stdout.startsWith('{')) throw new Error(`exit ${String(code)}: ${stderr}`);
  return { ...JSON.parse(stdout), code };
}
