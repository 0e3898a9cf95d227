import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Content, SourceFile, Subject } from '../input/subject.ts';
import { short } from './copies.ts';

/** The state of the file that causes a finding. */
export const Versions = z.object({
  /** Before the change that brought the finding. Empty for no file, and absent when no change was reviewed. */
  before: z.string().optional(),
  /** As last reviewed. */
  after: z.string(),
  /** When the file on disk had last been written, which a diff or a range need not be about. */
  written: z.number().optional(),
});
export type Versions = z.infer<typeof Versions>;

export const versionOf = (content?: Content): string => (content ? short(content.text) : '');

export const writtenAt = async ({ project }: Subject, path: string): Promise<number | undefined> =>
  (await lstat(join(project, path)).catch(() => undefined))?.ctimeMs;

export const versionsOf = async (subject: Subject, { path, before, after, change }: SourceFile): Promise<Versions> => ({
  before: change === 'whole' ? undefined : versionOf(before),
  after: versionOf(after),
  written: await writtenAt(subject, path),
});
