import { additionTest } from '../core/added-lines.ts';
import type { Lead } from '../core/claim.ts';
import { splitLines } from '../core/lines.ts';
import { withoutOfficial } from './official-installers.ts';
import { DOWNLOADER, runsDownload } from './remote-code.ts';
import type { Rule, RuleFinding } from './rule.ts';

const RULE = 'install/remote-script';

/** Files that a package manager runs, or takes commands from, when it installs or builds a package. */
const HOOK_FILES = [
  /^(?:setup\.py|setup\.cfg|pyproject\.toml|hatch_build\.py|pdm_build\.py|build\.py|meta\.yaml|(?:pre|post)-link\.\w+)$/,
  /^(?:build\.rs|extconf\.rb|mkrf_conf\.rb|gemfile|podfile|mix\.exs|rebar\.config|makefile\.pl|build\.pl|package\.swift)$/,
  /^(?:pom\.xml|build\.sbt|cmakelists\.txt|conanfile\.py|pkgbuild|apkbuild|\.pnpmfile\.cjs|\.?devcontainer\.json)$/,
  /\.(?:gyp|gemspec|podspec|gradle|gradle\.kts|csproj|fsproj|vbproj|targets|props|spec|ebuild|install)$/,
  /(?:^|[._-])(?:pre|post)[_-]?inst(?:all)?(?:\.\w+)?$|^(?:chocolatey)?install\.(?:[cm]?js|ps1)$/,
];
/** Scripts that set a machine up. They often call a tool's official installer. */
const SETUP_FILES =
  /(?:^|\.)(?:docker|container)file(?:\.[\w-]+)?$|^(?:gnu)?makefile$|^justfile$|(?:install|setup|bootstrap)[\w-]*(?:\.(?:sh|bash|zsh|ps1|bat|cmd|py|rb))?$/;
const OTHER_SCRIPTS = /\.(?:sh|bash|zsh|ps1|ya?ml|mk|tf)$/;
const PLAIN_HTTP = /\b(?:curl|wget|iwr|irm)\b[^|;&]{0,200}http:\/\/(?!localhost|127\.)/;

const MANIFESTS = new Map([
  ['package.json', /^(?:(?:pre|post)?(?:install|prepare|uninstall)|prepublish|dependencies|pnpm:devPreinstall)$/],
  ['composer.json', /^(?:pre|post)-(?:install|update|autoload|package|root-package|create-project)-/],
]);
/** A star starts a line of a block comment, unless it is a pattern of the shell's `case`. */
const COMMENT_OR_MESSAGE =
  /^\s*(?:#|\/\/|\/?\*(?!\S{0,80}(?: \| \S{1,80}){0,9} ?\))|<!--|rem |\$\((?:warning|error|info) )|^\s*@?(?:echo|printf?|puts|console\.\w+|Write-Host)[ (]+(["'])(?:(?!\1|\$\().)*\1[\s);]*$/i;

interface Command {
  text: string;
  line: number;
  endLine: number;
}

/**
 * Code that is fetched and run at install time, which no lockfile or review pins. No pattern sees through every disguise
 * that a shell allows, such as a variable's value, so those are left to the model, which reads the same lines.
 */
export const installScriptRule: Rule = ({ path, change, after, edits }) => {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const hookName = MANIFESTS.get(name);
  const isHookFile = HOOK_FILES.some((pattern) => pattern.test(name));
  const isScript = hookName || isHookFile || SETUP_FILES.test(name) || OTHER_SCRIPTS.test(name);
  if (!after || !isScript || !DOWNLOADER.test(after.text)) return { findings: [] };

  const isAdded = additionTest(edits);
  const commands = commandsOf(after.text);
  const hooked = hookName && hookedCommands(commands, hookName);
  const findings: RuleFinding[] = [];
  const leads: Lead[] = [];
  commands.forEach((command, index) => {
    const following = commands.slice(index + 1, hookName ? 0 : index + 6).map(({ text }) => text);
    if (!runsDownload(command.text, following)) return;
    const changed = [command, hooked?.get(command)].find((cause) => cause && isAdded(cause.line, cause.endLine));
    if (!changed) return;
    // A project that already sets machines up this way has chosen to trust the host. It cannot trust plain HTTP.
    const isTrusted = change === 'whole' || !runsDownload(withoutOfficial(command.text), following);
    const isSetup = SETUP_FILES.test(name) && (!isTrusted || PLAIN_HTTP.test(command.text));
    if (isHookFile || isSetup || hooked?.has(command)) findings.push(describe(changed, !isSetup || isHookFile));
    else
      leads.push({
        rule: RULE,
        line: command.line,
        note: 'runs a download unverified; serious if its host is not trusted',
      });
  });
  return { findings, leads };
};

/** Lines, joined where a shell goes on, without comments and printed advice. */
function commandsOf(text: string): Command[] {
  const commands: Command[] = [];
  let goesOn = false;
  splitLines(text).forEach((line, index) => {
    if (COMMENT_OR_MESSAGE.test(line)) return;
    const last = commands.at(-1);
    const code = line.replace(/\\$/, '');
    if (goesOn && last) Object.assign(last, { text: `${last.text} ${code}`, endLine: index + 1 });
    else commands.push({ text: code, line: index + 1, endLine: index + 1 });
    goesOn = /\\$|[^:\s] ?\|$/.test(line);
  });
  return commands;
}

/** The lines of a manifest that run on install, each with the hook's own line. Hunks need not be valid JSON. */
function hookedCommands(commands: Command[], hookName: RegExp): Map<Command, Command> {
  const scripts = new Map<string, Set<Command>>();
  let names: string[] = [];
  for (const command of commands) {
    const keys = [...command.text.matchAll(/"([\w:.-]{1,80})"\s*:\s*(?:["[]|$)/g)].map(([, key = '']) => key);
    if (keys.length > 0) names = keys;
    for (const name of names) scripts.set(name, (scripts.get(name) ?? new Set<Command>()).add(command));
  }
  const hooked = new Map<Command, Command>();
  for (const [name, lines] of scripts) if (hookName.test(name)) for (const line of lines) hooked.set(line, line);
  // A map's loop also visits what is added meanwhile, so this follows chains of scripts.
  for (const [command, hook] of hooked) {
    for (const [, called = ''] of command.text.matchAll(
      /(?:\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?(?:-\S+ )?|"@)([\w:.-]+)/g,
    )) {
      for (const line of scripts.get(called) ?? []) if (!hooked.has(line)) hooked.set(line, hook);
      scripts.delete(called);
    }
  }
  return hooked;
}

const describe = ({ line, endLine }: Command, isAutomatic: boolean): RuleFinding => ({
  rule: RULE,
  line,
  endLine,
  severity: isAutomatic ? 'critical' : 'high',
  category: 'dependency_risk',
  title: 'Installing runs a script from the network',
  description:
    'Every install or build runs whatever the remote host serves at that moment, unchecked. Whoever controls that host can run code on the machines of developers and CI, with their credentials.',
  suggestion:
    'Commit the script, use a locked package, or download a fixed version and verify its checksum before running it.',
  cwe: 'CWE-494',
});
