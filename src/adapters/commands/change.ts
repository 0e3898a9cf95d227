import { statSync } from 'node:fs';
import { UserError } from '../../core/errors.ts';
import type { Subject } from '../../core/subject.ts';
import { git } from '../../input/git.ts';
import { type Input, loadSubject } from '../../input/load.ts';
import { findRepository, realRoot } from '../../input/project-folder.ts';
import { readDiffText } from '../../input/read-diff.ts';
import { PRIVATE } from '../../input/unread.ts';
import { hasPipelineWriter } from './pipe-writer.ts';
import { type Piped, type Stdin, watchStdin } from './stdin.ts';

/** How long a silent input is given to start a diff: long where one is likely, and else a moment. */
const [PATIENT_MS, MOMENT_MS] = [4000, 100];
const PIPELINE_SECONDS = 120;
/** What git and agents give a hook: lines of refs and commit ids, or an event. */
const HOOK_INPUT = /^(\S+ )?[\da-f]{40,64} \S*[\da-f]{40}|^\S+ [\da-f]{40,64} refs\/|^\s*\{[^]*"hook_event_name"/;
const PUSHED_BRANCH = /^\S+ (?!0+ )([\da-f]{40,64}) refs\/heads\//gm;
const SILENT_PIPE = 'The pipe on standard input stayed silent. To wait for a diff from it, run "coldread -".';
const NO_INPUT = 'To review the work in progress, add "< /dev/null".';

export async function loadChange(
  change: string | undefined,
  { staged, base }: { staged?: boolean; base?: string },
  signal?: AbortSignal,
): Promise<Subject> {
  const load = (input: Input) => loadSubject(input, process.cwd(), signal);
  if (change !== undefined) return load(await inputOf(change));
  if (staged) return load({ kind: 'staged' });
  return base ? load({ kind: 'work', base }) : loadUnnamed(load);
}

/** A diff on standard input if there is one, and otherwise the work in progress. */
async function loadUnnamed(load: (input: Input) => Promise<Subject>): Promise<Subject> {
  const stdin = await watchStdin();
  if (!stdin) return load({ kind: 'work' });
  let piped = await stdin.read(stdin.isPipeline ? PATIENT_MS : MOMENT_MS);
  const hasWriter = piped.isOpen && stdin.isPipeline ? hasPipelineWriter() : false;
  if (hasWriter) piped = await awaitPipeline(stdin);
  if (piped.isDiff) return load({ kind: 'diff', text: piped.text });

  const loading = load({ kind: 'work' });
  const hasWork = await loading.then(
    ({ files }) => files.some(({ unread }) => unread?.why !== PRIVATE),
    () => false,
  );
  if (!hasWork) piped = await stdin.read(PATIENT_MS);
  const isHook = HOOK_INPUT.test(piped.text);
  // With no work to review, whatever was piped is what the user meant, and is refused if it is no diff.
  if (piped.isDiff || (!hasWork && !isHook && piped.text.trim())) return load({ kind: 'diff', text: piped.text });

  // Nobody awaits this, so it ends the process as any unhandled error does, before a report on something else.
  void stdin.diffBegins.then(() => {
    throw new UserError('A diff came on standard input after the review had begun. To wait for it, run "coldread -".');
  });
  const work = await loading;
  if (isHook) await checkPushed(piped.text);
  else if (piped.text.trim()) work.notes.push('Standard input holds no diff, so the work in progress was reviewed.');
  else if (stdin.isPipeline && piped.isOpen) {
    // An empty review would pass, in place of a diff that may be on its way.
    if (!hasWork && hasWriter === undefined) throw new UserError(`${SILENT_PIPE} ${NO_INPUT}`);
    work.notes.push(SILENT_PIPE);
  }
  return work;
}

/** The command before the pipe will end, and what it writes is what the user meant. */
async function awaitPipeline(stdin: Stdin): Promise<Piped> {
  process.stderr.write('coldread: waiting for a diff from the command before the pipe.\n');
  const piped = await stdin.read(PIPELINE_SECONDS * 1000);
  if (!piped.isOpen) return piped;
  throw new UserError(
    `The command before the pipe gave no diff in ${PIPELINE_SECONDS} seconds. To wait for it, run "coldread -". ${NO_INPUT}`,
  );
}

/** A pre-push hook is told what is pushed, which need not be what is checked out. */
async function checkPushed(hookInput: string): Promise<void> {
  const commits = [...hookInput.matchAll(PUSHED_BRANCH)].map(([, commit = '']) => commit);
  const repository = findRepository(realRoot('.'));
  if (!repository || !commits.length) return;
  const args = ['rev-list', '--max-count=1', '--ignore-missing', ...commits, '--not', 'HEAD', '--remotes', '--'];
  const other = (await git(repository, args)).slice(0, 12);
  if (!other) return;
  throw new UserError(
    `The push holds ${other}, which is not checked out. Check it out, or review it with "coldread diff HEAD...${other}".`,
  );
}

async function inputOf(change: string): Promise<Input> {
  if (change === '-') return { kind: 'diff', text: await readDiffText(process.stdin) };
  const entry = statSync(change, { throwIfNoEntry: false });
  const isPath = entry ?? /^\.{0,2}[/\\]|\.(diff|patch)$/.test(change);
  if (!isPath || (await isRange(change))) return { kind: 'range', range: change };
  if (entry?.isDirectory())
    throw new UserError(`${change} is a folder. To read it whole, run "coldread review ${change}".`);
  return { kind: 'diff', text: await readDiffText(change) };
}

/**
 * A range wins over a file of its name, or a change could add a file called "main...HEAD" and be judged by that.
 * The dots alone decide, since a shallow clone may lack either end.
 */
async function isRange(name: string): Promise<boolean> {
  if (/^\.{0,2}[/\\]|^\.\.?$/.test(name)) return false;
  if (/\.\.|[~^]\d*!?$/.test(name) && !/[/\\]\.\.[/\\]/.test(name)) return true;
  const repository = findRepository(realRoot('.'));
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return repository !== undefined && (await git(repository, args, { mayFindNothing: true })) !== '';
}
