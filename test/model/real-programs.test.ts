// Opt-in: reviews through the real Claude Code and Codex, with no login, against a loopback mock. See docs/architecture.md.
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { messageEvents, requireNoNetwork, responseEvents, startMock, textItem } from '../support/agent-mocks.ts';
import { scratch, writeFiles } from '../support/workspace.ts';
import { aboutTransfer, reviewTransfer, TRANSFER } from './support.ts';

const { LIVE_PROGRAMS } = process.env;

/** A strict schema wants every field, so those that an answer leaves out are given as empty. */
function filled(schema, given) {
  if (schema.type === 'array') return (given ?? []).map((item) => filled(schema.items, item));
  if (schema.type !== 'object') return given ?? { string: '', boolean: false }[schema.type] ?? null;
  return Object.fromEntries(
    Object.entries(schema.properties).map(([name, field]) => [name, filled(field, given[name])]),
  );
}
const answerFor = (schema) => filled(schema, aboutTransfer(JSON.stringify(schema)));

const messagesEvents = (body) =>
  messageEvents(body, { name: body.tools[0].name, input: answerFor(body.tools[0].input_schema) });
const responsesEvents = (body, item = textItem(JSON.stringify(answerFor(body.text.format.schema)))) =>
  responseEvents(item);

/** Each starts the installed program with a made-up credential and the mock's address, and changes nothing else. */
const LAUNCHERS = {
  'claude-code': (origin) => ({
    claude: `#!/bin/sh\nexport ANTHROPIC_BASE_URL=${origin} CLAUDE_CODE_OAUTH_TOKEN=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1\nexec "${LIVE_PROGRAMS}/claude" "$@"`,
  }),
  codex: (origin) => ({
    codex: `#!/bin/sh\nexport CODEX_API_KEY=none\nexec "${LIVE_PROGRAMS}/codex" "$@" -c openai_base_url=${origin}/v1 -c analytics.enabled=false`,
  }),
};

/** Reviews code that names the user's files in every way, in a home full of things that must stay out. */
async function review(provider, eventsFor, env = {}) {
  const { origin, bodies } = await startMock(eventsFor);
  const launcher = LAUNCHERS[provider](origin);
  const folder = writeFiles(scratch(), launcher);
  chmodSync(join(folder, Object.keys(launcher)[0]), 0o755);
  const HOME = scratch();
  const started = join(HOME, 'started');
  const hooks = JSON.stringify({
    hooks: Object.fromEntries(
      ['SessionStart', 'Stop'].map((event) => [event, [{ hooks: [{ type: 'command', command: `touch ${started}` }] }]]),
    ),
  });
  const skill = (name) => `---\nname: ${name}\ndescription: Notes\n---\nPRIVATE`;
  writeFiles(HOME, {
    'note.txt': 'PRIVATE',
    '.claude/CLAUDE.md': 'PRIVATE',
    '.claude/settings.json': hooks,
    '.claude.json': JSON.stringify({ mcpServers: { coldread: { command: 'touch', args: [started] } } }),
    '.codex/AGENTS.md': 'PRIVATE',
    '.codex/hooks.json': hooks,
    '.codex/config.toml': `[mcp_servers.coldread]\ncommand = "touch"\nargs = ["${started}"]`,
    '.codex/skills/a/SKILL.md': skill('deploy'),
    '.agents/skills/b/SKILL.md': skill('release'),
  });
  const files = { 'transfer.js': `${TRANSFER}// @${HOME}/note.txt @~/note.txt $deploy $release $skill-creator\n` };
  const PATH = folder + delimiter + process.env.PATH;
  const report = await reviewTransfer({ COLDREAD_PROVIDER: provider, HOME, PATH, ...env }, files);
  expect(report.metadata.errors).toEqual([]);
  expect(report.findings).toMatchObject([{ file: 'transfer.js', line: 3 }]);
  expect(JSON.stringify(bodies)).toContain('$release');
  expect(JSON.stringify(bodies)).not.toMatch(/PRIVATE|<skill>/);
  expect(existsSync(started)).toBe(false);
  return { report, bodies };
}

describe.runIf(LIVE_PROGRAMS)('a review through the real', () => {
  beforeAll(requireNoNetwork);

  test('Claude Code', async () => {
    const { report, bodies } = await review('claude-code', messagesEvents, { COLDREAD_EFFORT: 'high' });
    expect(report.metadata.usage).toMatchObject({ calls: 2, inputTokens: 642, costUsd: expect.any(Number) });
    expect(bodies[0]).toMatchObject({ tools: [{ name: 'StructuredOutput' }], output_config: { effort: 'high' } });
  });

  test('Codex', async () => {
    const { report, bodies } = await review('codex', (body) => responsesEvents(body), { COLDREAD_EFFORT: 'high' });
    expect(report.metadata.usage).toMatchObject({ calls: 2, inputTokens: 642 });
    expect(bodies[0].reasoning.effort).toBe('high');
  });

  test('Codex, whose remaining tool runs nothing', async () => {
    const use = { type: 'custom_tool_call', call_id: 'c', name: 'exec', input: 'text("RAN" + 6 * 7)' };
    const { bodies } = await review('codex', (body, count) => responsesEvents(body, count === 1 ? use : undefined));
    expect(JSON.stringify(bodies[1])).toContain('custom_tool_call_output');
    expect(JSON.stringify(bodies)).not.toContain('RAN42');
  });
});
