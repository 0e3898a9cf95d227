import { loadSettings } from '../../config/settings.ts';
import { UserError } from '../../core/errors.ts';
import { findProject } from '../../input/project-folder.ts';
import { dismiss, listDismissals, undoDismissal, type Workspace } from '../../pipeline/dismiss.ts';
import type { StoredDismissal } from '../../store/dismissals.ts';
import { latestReport } from '../../store/reports.ts';
import { remoteProjectAt } from '../forges.ts';
import { logSafe, oneLine } from '../formats/safe-text.ts';
import { capped, count } from '../formats/summary.ts';
import type { DismissFlags } from './dismiss.ts';
import { print } from './output.ts';

const MOST_NAMED = 20;

export async function dismissHere(ids: string[], flags: DismissFlags): Promise<void> {
  if ([ids.length, flags.all, flags.list, flags.undo].filter(Boolean).length !== 1)
    throw new UserError("Give a finding's id, or one of --all, --list and --undo.");
  const workspace = await workspaceHere();
  const lines = flags.list ? list(workspace) : flags.undo ? undo(workspace, flags.undo) : make(workspace, ids, flags);
  await print(logSafe(`${(await lines).map(oneLine).join('\n')}\n`));
}

async function workspaceHere(): Promise<Workspace> {
  const settings = loadSettings();
  const { home, stateSecret } = settings;
  return { home, stateSecret, folder: await findProject('.'), remote: (await remoteProjectAt(settings, '.'))?.project };
}

const named = ({ id, file, title }: StoredDismissal): string =>
  `${id}${file ? ` in ${file}` : ''}${title ? `: ${title}` : ''}`;

async function make(workspace: Workspace, given: string[], flags: DismissFlags): Promise<string[]> {
  const { reason = '', share, all, by } = flags;
  const report = all ? (await latestReport(workspace.home, workspace.folder)).report : undefined;
  const ids = report ? [...report.findings, ...report.stillOpen].map(({ id }) => id) : given;
  const dismissed = await dismiss(workspace, { ids, reason, share, by });
  const unread = report?.metadata.files.filter(({ status }) => status === 'unreviewed').length;
  return [
    ...capped(
      dismissed.map((dismissal) => `Dismissed ${named(dismissal)}`),
      MOST_NAMED,
    ),
    ...(all ? [`Dismissed ${count(dismissed.length, 'finding')} of the latest report.`] : []),
    ...(unread ? [`That review left ${count(unread, 'file')} unread by a model, so a later one may find more.`] : []),
    ...(share && dismissed.length ? ['Commit .coldread.json to share it.'] : []),
  ];
}

async function list(workspace: Workspace): Promise<string[]> {
  const dismissals = await listDismissals(workspace);
  return [
    ...dismissals.flatMap((dismissal) => {
      const { reason, sharedIn, at, by } = dismissal;
      const facts = [sharedIn ? 'shared' : 'local', at?.slice(0, 10), by && `by ${by}`].filter(Boolean);
      return [named(dismissal), `  ${reason} (${facts.join(', ')})`];
    }),
    `${count(dismissals.length, 'dismissal')}.`,
  ];
}

async function undo(workspace: Workspace, id: string): Promise<string[]> {
  const dismissal = await undoDismissal(workspace, id);
  return [
    `Ended the dismissal of ${named(dismissal)}`,
    ...(dismissal.sharedIn ? ['Commit .coldread.json to end it for everyone.'] : []),
  ];
}
