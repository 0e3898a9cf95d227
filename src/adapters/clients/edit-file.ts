import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { UserError, hasCode, messageOf } from '../../core/errors.ts';
import { isInside, realLocation } from '../../core/real-path.ts';

/** Rewrites a text file in one step, or not at all. Tells whether it changed. */
export async function editFile(path: string, edit: (text: string) => string, mode?: number): Promise<boolean> {
  try {
    const bytes = await readFile(path).catch((error) =>
      hasCode(error, 'ENOENT') ? Buffer.of() : Promise.reject(error),
    );
    const stored = bytes.toString();
    if (!bytes.equals(Buffer.from(stored))) throw new Error('it is not saved as UTF-8');
    const bom = stored.startsWith('\ufeff') ? '\ufeff' : '';
    const edited = bom + edit(stored.slice(bom.length));
    if (edited === stored) return false;
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, edited, { mode });
    return true;
  } catch (error) {
    throw new UserError(`${path} was left as it is: ${messageOf(error)}. Mend that and run this again.`);
  }
}

export async function refuseOutside(folders: string[], path: string, advice: string): Promise<void> {
  const real = await realLocation(path);
  if (!folders.some((folder) => isInside(folder, real))) {
    throw new UserError(`${path} is outside the project, or a link that leads out of it. ${advice}`);
  }
}
