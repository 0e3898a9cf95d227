// The HTTP client. Names that end in .test are never resolved: only the loopback proxy sees them.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { connect as connectGitHub } from '../../src/adapters/forge/github/client.ts';
import { httpFetch, request } from '../../src/core/http.ts';
import { proxyFor } from '../../src/core/proxy.ts';
import { listen } from '../support/loopback.ts';
import { scratch } from '../support/workspace.ts';
import { completion, open, question, reviewTransfer } from './support.ts';

afterEach(() => void vi.unstubAllEnvs());

const get = (url, seconds = 20) =>
  request(new URL(url), { signal: AbortSignal.timeout(seconds * 1000), maxMegabytes: 1 });
const failure = (COLDREAD_BASE_URL) =>
  open({ COLDREAD_BASE_URL, COLDREAD_MODEL: 'm' })
    .ask(question())
    .catch((error) => error.message);

test.each([
  ['https://model.test', { HTTPS_PROXY: 'proxy.test:3128' }, 'http://proxy.test:3128'],
  ['http://model.test', { http_proxy: 'https://proxy.test' }, 'https://proxy.test'],
  ['http://model.test', { HTTP_PROXY: 'me:5%x%40@proxy.test' }, 'http://me:5%25x%40@proxy.test'],
  ['https://model.test', { HTTP_PROXY: 'proxy.test' }, undefined],
  ['https://a.corp.test', { HTTPS_PROXY: 'proxy.test', NO_PROXY: 'x, corp.test' }, undefined],
  ['https://a.corp.test:8443', { HTTPS_PROXY: 'proxy.test', no_proxy: '.corp.test:8443' }, undefined],
  ['https://notcorp.test', { HTTPS_PROXY: 'proxy.test', NO_PROXY: 'corp.test' }, 'http://proxy.test'],
  ['http://localhost:11434', { HTTP_PROXY: 'proxy.test' }, undefined],
  ['http://[::1]:11434', { HTTP_PROXY: 'proxy.test' }, undefined],
])('%s with %o goes through %s', async (url, env, address) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect((await proxyFor(new URL(url)))?.address).toBe(address);
});

test("a forge's requests pass the proxy, with its password", async () => {
  const proxy = await listen(
    createServer(({ url, headers }, response) => {
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ url, login: headers['proxy-authorization'] }));
    }),
  );
  vi.stubEnv('HTTP_PROXY', proxy.replace('//', '//me:pass@'));
  const { data } = await connectGitHub({ apiUrl: 'http://forge.test' }, { owner: 'o', repo: 'r' }).request('GET /meta');
  expect(data).toEqual({ url: 'http://forge.test/meta', login: `Basic ${btoa('me:pass')}` });
});

test.each(['http', 'https'])(
  "a proxy's refusal of %s is not blamed on the key, and shows no password",
  async (scheme) => {
    const server = createServer((_, response) => response.writeHead(407).end());
    const proxy = await listen(server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')));
    vi.stubEnv(`${scheme}_proxy`, proxy.replace('//', '//me:private@'));
    const message = await failure(`${scheme}://model.test`);
    expect(message).toMatch(/proxy answered HTTP 40\d. Check the proxy in https?_proxy/);
    expect(message).not.toContain('private');
  },
);

test('a proxy that never answers is given up on', async () => {
  vi.stubEnv(
    'HTTPS_PROXY',
    await listen(createServer().on('connect', (_, socket) => socket.on('error', () => {}).resume())),
  );
  await expect(get('https://model.test', 0.3)).rejects.toThrow('timeout');
});

test.skipIf(spawnSync('openssl', ['version']).error)(
  'a private authority is named, then trusted, through a tunnel',
  async () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratch(), name));
    const subject = '-subj /CN=model.test -addext subjectAltName=DNS:model.test';
    execFileSync(
      'openssl',
      [...`req -x509 -newkey rsa:2048 -nodes ${subject}`.split(' '), '-keyout', key, '-out', cert],
      { stdio: 'ignore' },
    );
    const model = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      completion()({ response }),
    );
    await listen(model);
    const tunnel = createServer().on('connect', (_, socket) => {
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(model.address().port, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    const env = { COLDREAD_BASE_URL: 'https://model.test', COLDREAD_MODEL: 'm', HTTPS_PROXY: await listen(tunnel) };
    expect((await reviewTransfer(env)).metadata.errors).toEqual([expect.stringContaining('NODE_EXTRA_CA_CERTS')]);
    expect((await reviewTransfer({ ...env, NODE_EXTRA_CA_CERTS: cert })).verdict).toBe('pass');
  },
);

test('the size limit holds after decompression', async () => {
  const packed = gzipSync(Buffer.alloc(2 ** 22));
  const url = await listen(
    createServer((_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed)),
  );
  await expect(get(url)).rejects.toThrow('larger than');
});

test('a redirect keeps a token on its own origin alone', async () => {
  const handle = ({ url, headers }, response) => {
    const location = new URL(url, 'http://here.test').searchParams.get('to');
    response.writeHead(location ? 301 : 200, location ? { location } : {}).end(headers['private-token']);
  };
  const [home, away] = [await listen(createServer(handle)), await listen(createServer(handle))];
  const tokenAt = async (target) => {
    const init = { headers: { 'PRIVATE-TOKEN': 't' }, signal: AbortSignal.timeout(20_000) };
    return (await httpFetch(`${home}/?to=${target}`, init)).text();
  };
  expect([await tokenAt('/moved'), await tokenAt(away)]).toEqual(['t', '']);
});
