import type { Command } from 'commander';
import { oneLine, printable } from '../formats/safe-text.ts';
import { nonEmpty } from './flags.ts';

export function addDismissCommand(program: Command): void {
  program
    .command('dismiss')
    .description('stop reporting a finding until its code changes')
    .argument('<id>', "the finding's id")
    .requiredOption('--reason <text>', 'why it is no problem', nonEmpty)
    .option('--share', 'also write it to .coldread.json, for everyone on the project')
    .action(async (id: string, { reason, share = false }: { reason: string; share?: boolean }) => {
      const [{ loadSettings }, { findProject }, { dismiss }] = await Promise.all([
        import('../config/settings.ts'),
        import('../input/project-folder.ts'),
        import('../ledger/dismiss.ts'),
      ]);
      const project = await findProject(process.cwd());
      const { file, title } = await dismiss({ home: loadSettings().home, project, id, reason, share });
      const next = share ? 'Commit .coldread.json to share it.\n' : '';
      process.stdout.write(printable(`${oneLine(`Dismissed ${id} in ${file}: ${title}`)}\n${next}`));
    });
}
