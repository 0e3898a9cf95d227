import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../../input/disk.ts';

/** Ten seconds of /proc's clock, which allows for a launcher such as npx. */
const TOGETHER_TICKS = 1000;
const WRITABLE = 0o200;

/**
 * Whether a command that started along with this one can still write to standard input, as in `a | coldread`. A pipe
 * that is merely inherited is held by an ancestor, or by something much older. Only Linux shows this, so
 * elsewhere there is no answer.
 */
export function hasPipelineWriter(): boolean | undefined {
  const pipe = attempt(() => readlinkSync('/proc/self/fd/0'));
  const self = statusOf('self');
  if (!self || !pipe) return undefined;
  const ancestors = new Set([String(process.pid)]);
  for (let id: string | undefined = self.parent; id && !ancestors.has(id); id = statusOf(id)?.parent) ancestors.add(id);

  const writesToPipe = (link: string) => attempt(() => readlinkSync(link) === pipe && lstatSync(link).mode & WRITABLE);
  return readdirSync('/proc')
    .filter((id) => /^\d+$/.test(id) && !ancestors.has(id))
    .filter((id) => (statusOf(id)?.started ?? -Infinity) >= self.started - TOGETHER_TICKS)
    .some((id) => attempt(() => readdirSync(`/proc/${id}/fd`))?.some((fd) => writesToPipe(`/proc/${id}/fd/${fd}`)));
}

/** Nothing for a process that has ended, or is another user's. */
function statusOf(id: string): { parent: string; started: number } | undefined {
  const line = attempt(() => readFileSync(`/proc/${id}/stat`, 'utf8'));
  // The program's name comes first, in brackets, and may hold anything.
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ');
  return fields && { parent: fields[1] ?? '', started: Number(fields[19]) };
}
