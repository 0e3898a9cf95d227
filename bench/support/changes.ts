import type { Call } from './endpoint.ts';
import { git } from './programs.ts';
import type { Change } from './reviewer.ts';

/** The latest commits that have one parent. */
export async function commitsOf(repository: string, last: string, count: number): Promise<Change[]> {
  const log = await git(repository, 'rev-list', '--parents', '--no-merges', '--min-parents=1', `-${count}`, last);
  return log.split('\n').map((line) => {
    const [head = '', base = ''] = line.split(' ');
    return { repository, base, head };
  });
}

/** For each file, the lines that the change adds or removes, trimmed and without blank ones. */
export async function changedLines({ repository, base, head }: Change): Promise<Map<string, string[]>> {
  const diff = await git(repository, 'diff', '--no-ext-diff', '--no-prefix', '--unified=0', base, head);
  return new Map(
    diff.split(/^diff --git /m).flatMap((file) => {
      const [header = '', ...hunks] = file.split(/^@@.*/m);
      const path = header.match(/(?<=^(?:---|\+\+\+) )(?!\/dev\/null)[^\t\n]+/gm)?.at(-1);
      const lines = hunks.flatMap((hunk) => hunk.match(/(?<=^[+-]).*/gm) ?? []).map((line) => line.trim());
      return path ? [[path, lines.filter(Boolean)] as const] : [];
    }),
  );
}

/** The files whose every changed line reached the model. */
export function filesSent(lines: Map<string, string[]>, calls: Call[]): Set<string> {
  const sent = calls.flatMap(({ messages }) => messages).join('\n');
  const isSent = ([path, own]: [string, string[]]) => sent.includes(path) && own.every((line) => sent.includes(line));
  return new Set([...lines].filter(isSent).map(([path]) => path));
}
