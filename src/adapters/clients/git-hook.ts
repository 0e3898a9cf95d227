import { lstat, readFile, rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { readIfPresent, realPathOf } from '../../input/disk.ts';
import { type Repository, git, records } from '../../input/git.ts';
import { isText } from '../../input/text.ts';
import { editFile, refuseOutside } from './edit-file.ts';
import { launchOf, shellWord } from '../launch.ts';

const [BEGIN, END] = ['# coldread: begin', '# coldread: end'];
const BLOCK = new RegExp(`^${BEGIN}$[^]*?^${END}$`, 'm');
const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z|k)?sh\b.*\n/;
/** How scripts learn the name that they run under. A hook manager does, since its one script serves every hook. */
const OWN_NAME = /basename|\$\{?0|argv\[[01]\]|PROGRAM_NAME|__FILE__|__filename|BASH_SOURCE/i;
const EARLIER = 'pre-commit.before-coldread';

/** Only a finding stops a commit: with no model, a model that is down or coldread gone, it goes ahead and says so. */
function block(): string {
  const { command, args } = launchOf();
  const program = [command, ...args].map(shellWord);
  return `${BEGIN}
coldread_status=127
if [ -f ${program.at(-1)} ]; then
  ${program.join(' ')} diff --staged && coldread_status=0 || coldread_status=$?
fi
case $coldread_status in
  0) ;;
  1) echo 'coldread: commit stopped. Fix or dismiss the findings, or use --no-verify.' >&2; exit 1 ;;
  126 | 127) echo 'coldread: not found, so this commit is unreviewed. Run "coldread init git-hook" again.' >&2 ;;
  2 | 3) echo 'coldread: this commit goes ahead without a full review.' >&2 ;;
  *) exit $coldread_status ;;
esac
${END}`;
}

/** Adds the check to the repository's pre-commit hook, and keeps what that hook did before. */
export async function addGitHook(repository: Repository): Promise<string> {
  const folder = await hooksFolder(repository);
  const path = join(folder, 'pre-commit');
  const stats = await lstat(path).catch(() => undefined);
  const text = stats?.isFile() ? await readFile(path, 'utf8') : '';
  const runs = process.platform === 'win32' || Boolean(stats && stats.mode & 0o100);

  // A shell script stays in place, because hook managers go by the script's own name.
  if (BLOCK.test(text) || (runs && SHELL_SHEBANG.test(text))) {
    const edit = (script: string) =>
      BLOCK.test(script)
        ? script.replace(BLOCK, block)
        : script.replace(SHELL_SHEBANG, (first) => `${first}${block()}\n`);
    return (await editFile(path, edit)) ? `Added coldread to ${path}.` : `${path} already has coldread.`;
  }

  if (mayGoByItsName(path)) {
    throw new UserError(
      `${path} may go by its own name, so it cannot be moved aside. Add "coldread diff --staged" to it, or to the hook manager that it belongs to.`,
    );
  }
  const earlier = join(folder, EARLIER);
  if (stats && (await lstat(earlier).catch(() => undefined))) {
    throw new UserError(`Both ${path} and ${earlier} exist. Remove the one that you do not need and run this again.`);
  }
  if (stats) await rename(path, earlier);
  const runEarlier = `earlier="$(dirname "$0")/${EARLIER}"\nif [ -x "$earlier" ]; then "$earlier" "$@" || exit; fi\n`;
  await editFile(path, () => `#!/bin/sh\n${stats ? runEarlier : ''}${block()}\n`, 0o755).catch(async (error) => {
    if (stats) await rename(earlier, path);
    throw error;
  });
  return `Added coldread to ${path}.${stats ? `\nThe earlier hook is now ${EARLIER}, and runs first.` : ''}`;
}

/** A compiled program may do anything. */
function mayGoByItsName(hook: string): boolean {
  const real = realPathOf(hook);
  if (!real) return false;
  const bytes = readIfPresent(real);
  return !bytes || !isText(bytes) || OWN_NAME.test(bytes.toString());
}

async function hooksFolder(repository: Repository): Promise<string> {
  const { top, commonDir } = repository;
  // The last value is our own, with which every git call switches hooks off.
  const configured = records(await git(repository, ['config', '-z', '--type=path', '--get-all', 'core.hooksPath'])).at(
    -2,
  );
  const folder = configured ? resolve(top, configured) : join(commonDir, 'hooks');
  await refuseOutside(
    [top, commonDir],
    folder,
    'Other repositories may share it, so add "coldread diff --staged" to its pre-commit hook yourself.',
  );
  return folder;
}
