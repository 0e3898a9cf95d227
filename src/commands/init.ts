import type { Command } from 'commander';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("add coldread to an agent's or editor's config, or as a pre-commit hook")
    .argument('<client>', 'claude-code, claude-desktop, cursor, vscode, codex, gemini, bob or git-hook')
    .action(async (client: string) => {
      const { init } = await import('../clients/init.ts');
      console.log(await init(client, process.cwd()));
    });
}
