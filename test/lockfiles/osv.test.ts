import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { knownVulnerabilities } from '../../src/rules/dependencies/osv.ts';
import { listen } from '../support/loopback.ts';
import { changed } from '../triage/changes.ts';
import { LOCKFILES, plain, withChange } from './samples.ts';

const serve = (handle) => listen(createServer((request, response) => void handle(request, response)));

/** Gives a package's advisories one to a page. */
async function startOsv(byName = {}) {
  const batches = [];
  const url = await serve(async (request, response) => {
    const all = Object.values(byName).flat();
    if (request.method === 'GET')
      return response.end(JSON.stringify(all.find(({ id }) => request.url === `/v1/vulns/${id}`)));
    const { queries } = await json(request);
    batches.push(queries);
    const results = queries.map(({ package: { name }, page_token = '0' }) => {
      const [first, next] = byName[name]?.slice(Number(page_token)) ?? [];
      return { vulns: first && [{ id: first.id }], next_page_token: next && String(Number(page_token) + 1) };
    });
    response.end(JSON.stringify({ results }));
  });
  return { url, batches };
}

const rated = (id, severity, more = {}) => ({ id, database_specific: { severity }, ...more });
const update = (path, context?) => changed(path, withChange(path, plain('middle', '1.3.0')), context);
const added = (packages) => [changed('package-lock.json', [undefined, LOCKFILES['package-lock.json'](packages)])];

it.each(Object.keys(LOCKFILES))('asks only about the version that a diff of %s adds', async (path) => {
  const { url, batches } = await startOsv();
  expect(await knownVulnerabilities([update(path, 3)], url)).toEqual(new Map());
  expect(batches).toMatchObject([[{ package: { name: expect.stringMatching(/middle$/) }, version: '1.3.0' }]]);
});

it('reports serious and malicious versions from every page', async () => {
  const { url } = await startOsv({
    paged: [rated('GHSA-1', 'LOW'), rated('GHSA-2', 'HIGH', { summary: 'Runs input' })],
    evil: [{ id: 'MAL-1' }],
    minor: [rated('GHSA-3', 'MODERATE', { aliases: ['CVE-3'] }), { id: 'PYSEC-3', aliases: ['CVE-3'] }],
    withdrawn: [rated('GHSA-4', 'HIGH', { withdrawn: '2025-01-01' })],
  });
  const found = await knownVulnerabilities(
    added(['paged', 'evil', 'minor', 'withdrawn'].map((name) => plain(name))),
    url,
  );
  expect(found.get('package-lock.json')).toMatchObject([
    { rule: 'osv/vulnerable', severity: 'high', line: 5, description: expect.stringContaining('GHSA-2 (Runs input).') },
    { rule: 'osv/malicious', severity: 'critical' },
  ]);
});

it('splits large batches, and keeps the names of private packages', async () => {
  const { url, batches } = await startOsv();
  const packages = Array.from({ length: 1001 }, (_, index) => plain(`p${index}`));
  await knownVulnerabilities(added([...packages, { ...plain('ours'), host: 'private.example.org' }]), url);
  expect(batches.map((batch) => batch.length)).toEqual([1000, 1]);
});

it.each([
  ['HTTP 503', (response) => response.writeHead(503).end()],
  ["not in OSV's format", (response) => response.end('{}')],
  ['got 0 answers', (response) => response.end('{"results":[]}')],
  ['larger than 8 MB', (response) => response.end(' '.repeat(9 * 2 ** 20))],
  ['more than 20 pages', (response) => response.end('{"results":[{"next_page_token":"again"}]}')],
])('fails with "%s"', async (message, answer) => {
  const url = await serve((_request, response) => answer(response));
  await expect(knownVulnerabilities([update('yarn.lock')], url)).rejects.toThrow(message);
});

it('stops waiting for a silent server', async () => {
  const url = await serve(() => {});
  await expect(knownVulnerabilities([update('yarn.lock')], url, AbortSignal.timeout(50))).rejects.toThrow('timeout');
});
