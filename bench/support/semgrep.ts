// Runs Semgrep beside the flow rules, with no network use and none of this machine's environment.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';

const Output = z.object({
  results: z.array(
    z.object({
      path: z.string(),
      start: z.object({ line: z.number() }),
      extra: z.object({ metadata: z.object({ cwe: z.union([z.string(), z.array(z.string())]).optional() }) }),
    }),
  ),
});

export const parseSemgrep = (json: string) =>
  Output.parse(JSON.parse(json)).results.map(({ path, start, extra }) => ({
    path,
    line: start.line,
    cwes: String(extra.metadata.cwe).match(/CWE-\d+/g) ?? [],
  }));

/** Semgrep's JSON for a folder, from the security rules that a checkout of semgrep-rules has for these languages. */
export function runSemgrep(program: string, rules: string, languages: string[], folder: string): string {
  const configs = languages
    .flatMap((language) => readdirSync(join(rules, language)).map((name) => join(rules, language, name, 'security')))
    .filter((path) => existsSync(path));
  const options = ['--json', '--quiet', '--metrics=off', '--disable-version-check', '--no-git-ignore', '--jobs=1'];
  const home = mkdtempSync(join(tmpdir(), 'coldread-semgrep-'));
  try {
    return execFileSync(program, ['scan', ...options, ...configs.map((path) => `--config=${path}`), '.'], {
      cwd: folder,
      env: { PATH: `${dirname(program)}:/usr/bin:/bin`, HOME: home, LANG: 'C.UTF-8' },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
