// Codex adds the AGENTS.md in its home folder to every prompt, and has no switch against that. So where there is one,
// it runs in a stand-in for that folder, which holds nothing but links to what the login needs.
import { existsSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, rename, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Invocation } from './program.ts';

const INSTRUCTIONS = ['AGENTS.md', 'AGENTS.override.md'];
const LOGIN = 'auth.json';
/** The login with its lock, the user's proxy settings, and an administrator's policy. */
const SHARED = [LOGIN, 'auth.lock', '.env', 'managed_config.toml'];

export const codexHome = (): string => resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));

export const withoutInstructions: Invocation['withEnv'] = async (run) => {
  const home = codexHome();
  if (!INSTRUCTIONS.some((name) => existsSync(join(home, name)))) return run({});
  await mkdir(join(home, 'tmp'), { recursive: true });
  const standIn = await mkdtemp(join(home, 'tmp', 'coldread-'));
  try {
    // Through a hard link, or with a copy, Codex would spend the old token and lose the new one.
    for (const name of SHARED) await symlink(join(home, name), join(standIn, name), 'file').catch(refuse);
    return await run({ CODEX_HOME: standIn });
  } finally {
    // Codex writes a renewed login through the link. Should a version replace the link instead, the file goes back.
    const login = await lstat(join(standIn, LOGIN)).catch(() => undefined);
    if (login?.isFile()) await rename(join(standIn, LOGIN), join(home, LOGIN));
    await rm(standIn, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
};

function refuse(cause: unknown): never {
  throw new Error(
    'keeping your global AGENTS.md out of the prompt takes symbolic links. On Windows, switch on Developer Mode, or log in under another CODEX_HOME',
    { cause },
  );
}
