import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import { UserError } from '../core/errors.ts';
import { Report, Severity } from '../core/report.ts';
import { evict, projectFile, readState, writePrivate, writeState } from './files.ts';

const MOST_PROJECTS = 64;
const MOST_REPORTS = 64;

/** A report, with what it takes to show it again and to act on it. */
const LatestReport = z.object({
  report: Report,
  /** The `project` of its subject, under which its findings are kept. */
  project: z.string(),
  /** A path of the report and that file's path from the project's top, where the two differ. */
  paths: z.array(z.tuple([z.string(), z.string()])),
  encoding: z.string().optional(),
  failOn: Severity.optional(),
  rulesOnly: z.boolean().optional(),
});
export type LatestReport = z.infer<typeof LatestReport>;

/** No review reads the latest report, and each replaces it. A later CI step may show it without holding a secret. */
const unsigned = (home: string) => ({ home, stateSecret: undefined });
const latestPath = (home: string, project: string) => projectFile({ home, project }, 'latest');

export async function storeLatestReport(home: string, folder: string, latest: LatestReport): Promise<void> {
  const path = latestPath(home, folder);
  try {
    await writeState(unsigned(home), path, latest, { fsync: false });
  } catch (error) {
    // An older report must not pass for this one.
    await rm(path, { force: true }).catch(() => {});
    throw error;
  }
  await evict(dirname(path), { files: MOST_PROJECTS });
}

export async function latestReport(home: string, folder: string): Promise<LatestReport> {
  let cause = `No report is stored for ${folder}.`;
  const onDamage = (movedTo: string) => (cause = `The latest report was damaged, and was set aside as ${movedTo}.`);
  const latest = await readState(unsigned(home), latestPath(home, folder), LatestReport, onDamage);
  if (!latest) throw new UserError(`${cause} Run a review there first.`);
  return latest;
}

/** Keeps a report that was too long to return whole, and gives its path. */
export async function saveReport(home: string, report: Report): Promise<string> {
  const path = join(home, 'reports', `${digest(report).slice(0, 16)}.json`);
  await writePrivate(path, JSON.stringify(report, null, 2), false);
  await evict(dirname(path), { files: MOST_REPORTS });
  return path;
}
