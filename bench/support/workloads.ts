import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { git } from './programs.ts';

const CODE = '**/*.{ts,js,py,go,java,php,rb,rs,cs}';
const ONE_LINE_CALL = /^[ \t]+[\w$][\w$.>:= -]*\([^(){}\n]*\);?\r?\n/gm;

/** A repository of `files` files, with a change that either edits `edited` of them or adds `addedBytes`. */
export interface Workload {
  files: number;
  edited?: number;
  addedBytes?: number;
}

interface Source {
  path: string;
  text: string;
}

/** The code in these folders without end: once it runs out, it comes again under another path. */
function* sources(folders: string[]): Generator<Source, never> {
  const all = folders.flatMap((cwd) =>
    globSync(CODE, { cwd, ignore: ['**/node_modules'] })
      .sort()
      .map((path) => ({ cwd, path })),
  );
  if (!all.length) throw new Error('These folders hold no code.');
  for (let copy = 0; ; copy++) {
    for (const { cwd, path } of all) {
      yield { path: join(`${basename(cwd)}${copy || ''}`, path), text: readFileSync(join(cwd, path), 'utf8') };
    }
  }
}

/** An older version of a file, which lacks three of its calls. */
function older(text: string): string {
  const step = Math.ceil((text.match(ONE_LINE_CALL)?.length ?? 0) / 3);
  let count = 0;
  return text.replace(ONE_LINE_CALL, (line) => (count++ % step ? line : ''));
}

export async function commitAll(folder: string): Promise<void> {
  await git(folder, '-c', 'core.compression=1', 'add', '--all');
  const settings = ['user.name=bench', 'user.email=bench@example.com', 'gc.auto=0'].flatMap((it) => ['-c', it]);
  await git(folder, ...settings, 'commit', '--quiet', '--allow-empty', '--message=bench');
}

/** The change is both uncommitted work and the range HEAD..change. A folder that exists is left as it is. */
export async function buildWorkload(folder: string, code: string[], { files, edited = 0, addedBytes = 0 }: Workload) {
  if (existsSync(folder)) return;
  const commit = async (written: Source[]) => {
    for (const { path, text } of written) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    await commitAll(folder);
  };

  const supply = sources(code);
  const base = Array.from({ length: files }, () => supply.next().value);
  const editable = base.filter(({ text }) => edited && older(text) !== text);
  const step = Math.max(1, Math.floor(editable.length / edited));
  const change = new Set(editable.filter((_, index) => index % step === step >> 1).slice(0, edited));
  for (let bytes = 0; bytes < addedBytes;) {
    const added = supply.next().value;
    change.add(added);
    bytes += added.text.length;
  }

  mkdirSync(folder, { recursive: true });
  await git(folder, 'init', '--quiet', '--initial-branch=main');
  await commit(base.map((source) => (change.has(source) ? { ...source, text: older(source.text) } : source)));
  await commit([...change]);
  await git(folder, 'tag', 'change');
  await git(folder, 'reset', '--quiet', '--soft', 'HEAD~1');
}
