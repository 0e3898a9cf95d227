import type { SourceFile } from '../core/subject.ts';
import { describeFile, type FileEntry } from './compare.ts';
import { locator, statOf } from './disk.ts';
import { git, outputLines, unlessGitFails } from './git.ts';
import { repositoryAt } from './project-folder.ts';

const MOST_COMMITS = 200;
const MOST_COMMITS_WHEN_NEW = 20;

/**
 * A submodule that moves to another commit, as the list of the commits that it gains and loses. Nothing unless its
 * checkout in `project` has both.
 */
export async function readBump(
  project: string,
  entry: FileEntry,
  from: string | undefined,
  to: string,
): Promise<SourceFile | undefined> {
  const place = locator(project)(entry.path);
  const submodule = place && statOf(place)?.isDirectory() && repositoryAt(place);
  if (!submodule || from === to || ![from ?? to, to].every((id) => /^[\da-f]{40,64}$/.test(id))) return undefined;
  const range = ['--left-right', from ? `${from}...${to}` : to, '--'];
  const most = from ? MOST_COMMITS : MOST_COMMITS_WHEN_NEW;
  const answers = await unlessGitFails(
    Promise.all([
      git(submodule, ['rev-list', '--count', ...range]),
      git(submodule, ['rev-list', `--max-count=${most}`, '--reverse', '--format=%m %h %<(200,trunc)%s', ...range]),
    ]),
  );
  if (!answers) return undefined;

  const [lost = 0, gained = 0] = outputLines(answers[0].replace('\t', '\n')).map(Number);
  const commits = outputLines(answers[1])
    .filter((line) => /^[<>] /.test(line))
    .map((line) => `${line.startsWith('<') ? 'drops' : 'adds'} ${line.slice(2).trim()}`);
  const text = `${[to, ...commits].join('\n')}\n`;
  const total = lost + gained;
  const share = total > commits.length ? `the newest ${commits.length} of ${total}` : total;
  return {
    ...describeFile(entry),
    before: from ? { text: `${from}\n` } : undefined,
    after: { text },
    edits: [{ beforeStart: 1, beforeCount: from ? 1 : 0, afterStart: 1, afterCount: commits.length + 1 }],
    seen: `only the titles of ${share} commit(s) of this submodule were shown, not its code`,
  };
}
