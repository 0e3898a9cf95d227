// The share of a repository's commits that pass with no model call, and a list of them to read.
// Usage: tsx bench/inert.ts REPOSITORY [LAST_COMMIT] [COUNT] [all|security]
import { resolve } from 'node:path';
import { loadSettings } from '../src/config/settings.ts';
import { loadSubject } from '../src/input/load.ts';
import { review } from '../src/pipeline/review.ts';
import { commitsOf } from './support/changes.ts';
import { share } from './support/figures.ts';
import { git, inEmptyFolder } from './support/programs.ts';

const [folder, last = 'HEAD', count = '300', focusName = 'all'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx bench/inert.ts REPOSITORY [LAST_COMMIT] [COUNT] [all|security]');
const focus = focusName === 'security' ? 'security' : 'all';

const commits = await commitsOf(resolve(folder), last, Number(count));

let [passed, files, inertFiles] = [0, 0, 0];
await inEmptyFolder(async (home) => {
  // With no model configured, only a change that needs none can pass.
  const settings = loadSettings({ COLDREAD_HOME: home });
  for (const { repository, base, head } of commits) {
    const subject = await loadSubject({ kind: 'range', range: `${base}..${head}` }, repository);
    const { approved, metadata } = await review(subject, { settings, focus });
    files += metadata.files.length;
    inertFiles += metadata.files.filter(({ status }) => status === 'inert').length;
    if (!approved) continue;
    passed++;
    console.log(await git(repository, 'log', '-1', '--format=%h %s', head));
    for (const { path, why } of metadata.files) console.log(`    ${path}: ${why}`);
  }
});

console.log(`\nCommits that pass with no call: ${share(passed, commits.length)}`);
console.log(`Changed files proved inert: ${share(inertFiles, files)}`);
