import { homedir } from 'node:os';
import { join } from 'node:path';
import { addToJson } from './json-config.ts';
import type { Launch } from './launch.ts';
import { addToToml } from './toml-config.ts';

interface Client {
  title: string;
  /** Relative to the project, or else the absolute path of a file of the user's. */
  file(): string;
  /** Gives the file's text with coldread in it. Throws the reason when it cannot. */
  edit(text: string, launch: Launch): string;
}

const KEY_VARIABLES = ['COLDREAD_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GITHUB_TOKEN', 'LANGSMITH_API_KEY'];
const OTHER_VARIABLES = [
  ...['MODEL', 'PROVIDER', 'BASE_URL', 'HOME', 'TIMEOUT_SECONDS', 'WAIT_SECONDS', 'MAX_TOKENS'].map(
    (name) => `COLDREAD_${name}`,
  ),
  ...['TRACING', 'ENDPOINT', 'PROJECT'].map((name) => `LANGSMITH_${name}`),
  // Without its base URL, a key for a gateway would go to the vendor.
  'ANTHROPIC_BASE_URL',
  'OPENAI_BASE_URL',
  'GITHUB_API_URL',
  'XDG_CONFIG_HOME',
];

const mcpServers = (text: string, launch: Launch) => addToJson(text, 'mcpServers', launch);

export const CLIENTS: Record<string, Client> = {
  'claude-code': { title: 'Claude Code', file: () => '.mcp.json', edit: mcpServers },
  'claude-desktop': {
    title: 'Claude Desktop',
    file: () => join(applicationData(), 'Claude', 'claude_desktop_config.json'),
    edit: mcpServers,
  },
  cursor: { title: 'Cursor', file: () => '.cursor/mcp.json', edit: mcpServers },
  vscode: {
    title: 'VS Code',
    file: () => '.vscode/mcp.json',
    edit: (text, launch) => addToJson(text, 'servers', launch, { type: 'stdio' }),
  },
  // Codex passes on only the variables that are listed.
  codex: {
    title: 'Codex',
    file: () => '.codex/config.toml',
    edit: (text, launch) => addToToml(text, launch, { env_vars: [...KEY_VARIABLES, ...OTHER_VARIABLES] }),
  },
  // Gemini CLI withholds variables that look secret unless the entry refers to them.
  gemini: {
    title: 'Gemini CLI',
    file: () => '.gemini/settings.json',
    edit: (text, launch) =>
      addToJson(text, 'mcpServers', launch, {
        env: Object.fromEntries(KEY_VARIABLES.map((name) => [name, `\${${name}}`])),
      }),
  },
  bob: { title: 'IBM Bob', file: () => '.bob/mcp.json', edit: mcpServers },
};

function applicationData(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
