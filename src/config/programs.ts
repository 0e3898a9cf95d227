// Agent programs that can serve as the model, under their own login.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isInside } from '../core/real-path.ts';

export const PROGRAM_NAMES = ['claude-code', 'codex'] as const;
export type Program = (typeof PROGRAM_NAMES)[number];

/** The name of the model when the program is left to choose it. */
export const PROGRAM_DEFAULT = 'default';

export const PROGRAMS = {
  'claude-code': { title: 'Claude Code', command: 'claude', login: 'claude auth login', defaultModel: 'sonnet' },
  codex: { title: 'Codex', command: 'codex', login: 'codex login', defaultModel: PROGRAM_DEFAULT },
} satisfies Record<Program, unknown>;

/** Set for a program that serves as the model. Should a hook of it start coldread, that one has no model to start. */
export const NESTED = 'COLDREAD_NESTED';

export const isProgram = (name: string): name is Program => name in PROGRAMS;

/** PATH, less what the reviewed project can fill: relative folders, and the `node_modules/.bin` that npm adds. */
export const trustedPath = (): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => {
      const [, owner] = /^(.*[\\/])node_modules[\\/]\.bin[\\/]?$/.exec(folder) ?? [];
      return isAbsolute(folder) && !(owner && isInside(owner, process.cwd()));
    });

/** Only looks. Nothing is run, and no file of the program's is read. */
export function findProgram(program: Program): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return trustedPath()
    .flatMap((folder) => endings.map((ending) => join(folder, PROGRAMS[program].command + ending)))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What to tell a user who has no model: the installed programs first, each with the line that selects it. */
export function noModelHint(): string {
  const logins = PROGRAM_NAMES.filter(findProgram).map(
    (program) => `COLDREAD_PROVIDER=${program} to use your ${PROGRAMS[program].title} login`,
  );
  const ways = [
    ...logins,
    'COLDREAD_API_KEY to an Anthropic or OpenAI key',
    'or COLDREAD_BASE_URL and COLDREAD_MODEL for any other server',
  ];
  return `No model is configured: set ${ways.join(', ')}. ANTHROPIC_API_KEY and OPENAI_API_KEY are read too.`;
}
