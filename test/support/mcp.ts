import { spawn } from 'node:child_process';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI, SERVER } from './cli.ts';
import { cleanEnv, scratch } from './workspace.ts';

export const CURRENT_REVISION = '2026-07-28';

async function connect(transport, revision) {
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: revision && { mode: { pin: revision } } },
  );
  onTestFinished(() => client.close());
  await client.connect(transport);
  // Once it has the list, the client holds every result against its output schema.
  await client.listTools();

  /** The whole result, with its text as `text`. */
  const call = async (name, args = {}, options?) => {
    const result = await client.callTool({ name, arguments: args }, options);
    return { ...result, text: result.content.map((block) => block.text).join('\n') };
  };
  /** The report of a call that must not be an error. */
  const report = async (name, args?, options?) => {
    const { isError, text, structuredContent } = await call(name, args, options);
    if (isError) throw new Error(text);
    return structuredContent;
  };
  return { client, call, report };
}

/** The official client on the built stdio server, as an old client unless `revision` is given. Closes with the test. */
export function mcp({ cwd = scratch(), env = cleanEnv(), revision, args = [SERVER] } = {}) {
  return connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }), revision);
}

/** Starts `coldread mcp --http` on a free port. It stops with the test. */
export async function httpServer({ cwd = scratch(), env = cleanEnv(), args = [] } = {}) {
  const child = spawn(process.execPath, [CLI, 'mcp', '--http', '0', ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  const url = await new Promise<URL>((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (chunk) => {
      const address = /http:\S+\/mcp/.exec((said += chunk));
      if (address) resolve(new URL(address[0]));
    });
    child.on('close', () => reject(new Error(said)));
  });
  return {
    url,
    connect: ({ revision, headers = {} } = {}) =>
      connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }), revision),
  };
}
