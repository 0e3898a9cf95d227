import { describe, expect, it } from 'vitest';
import { lockfileRule } from '../../src/rules/dependencies/lockfile-rule.ts';
import { triage } from '../../src/triage/triage.ts';
import { changed, SUBJECT } from '../triage/changes.ts';
import { LOCKFILES, plain, withChange } from './samples.ts';

async function review(path, pair, context?) {
  const file = changed(path, pair, context);
  const { findings } = await lockfileRule(file);
  const quotes = findings.map(({ line }) => pair[1].split('\n')[line - 1]);
  return { rules: findings.map(({ rule }) => rule), quotes, ...(await triage(file, SUBJECT, 'security')) };
}

describe.each(Object.keys(LOCKFILES).flatMap((path) => [undefined, 3, 0].map((context) => [path, context])))(
  '%s with %s lines of context',
  (path, context) => {
    it('is quiet about an update, and summarises it without its hashes', async () => {
      const { rules, summary } = await review(path, withChange(path, plain('middle', '1.3.0')), context);
      expect(rules).toEqual([]);
      expect(summary).toContain('1.3.0');
      if (context !== 0) expect(summary).toMatch(/^New versions: \S*middle v?1.2.3 → v?1.3.0$/);
    });

    it.runIf(context !== 0 || path !== 'composer.lock')('reports another hash at the same version', async () => {
      const pair = withChange(path, { bytes: 'other' });
      const { rules, quotes } = await review(path, pair, context);
      expect(rules).toEqual(['lockfile/hash-changed']);
      expect(pair[0]).not.toContain(quotes[0]);
    });

    it.runIf(path !== 'go.sum')('reports a move to another host', async () => {
      const { rules, quotes, summary } = await review(path, withChange(path, { host: 'files.example.org' }), context);
      expect(summary).toContain('files.example.org');
      if (context === 0) return;
      expect(rules).toEqual(['lockfile/host-changed']);
      expect(quotes[0]).toContain('files.example.org');
    });

    it('shows a line that it does not understand', async () => {
      const [text] = withChange(path, {});
      const odd = text.replace(/^.*middle.*\n/m, '$&      "surprise": "run me"\n');
      expect((await review(path, [text, odd], context)).summary).toContain('run me');
    });
  },
);

describe('a disguised entry is shown', () => {
  const path = 'package-lock.json';
  const [before, after] = withChange(path, plain('middle', '1.3.0'));

  it.each([
    'registry.npmjs.org%2F@evil.test',
    'registry.npmjs.org/%40evil',
    'x%2fmiddle%2f-%2f@registry.npmjs.org/evil/-',
  ])('from %s', async (start) => {
    const moved = after.replace(/registry.npmjs.org(?=\/middle)/, start);
    expect((await review(path, [before, moved])).summary).toContain('evil');
  });

  it('with the stated version in a fragment', async () => {
    const older = after.replace('middle-1.3.0.tgz', 'middle-0.1.0.tgz#-1.3.0.tgz');
    expect((await review(path, [before, older])).summary).toContain('middle-0.1.0');
  });

  it('as unread, behind a carriage return in a comment', async () => {
    const [text] = withChange('pnpm-lock.yaml', {});
    const hidden = `${text}# note\r  evil@1.0.0:\r    resolution: {tarball: https://evil.test/x.tgz}\n`;
    expect((await review('pnpm-lock.yaml', [text, hidden])).kind).toBe('unreadable');
  });

  it("under an alias, by the package's own name", async () => {
    const entry = '"kind@npm:evil@^1.0.0":\n  version "1.0.0"\n';
    expect((await review('yarn.lock', [undefined, entry])).summary).toContain('New packages: evil 1.0.0');
  });
});

describe('package-lock.json', () => {
  const path = 'package-lock.json';
  const write = LOCKFILES[path];
  const many = (count, part = {}) => Array.from({ length: count }, (_, index) => ({ ...plain(`p${index}`), ...part }));
  const adding = (one) => review(path, [write(many(2)), write([...many(2), one])]);

  it.each([
    [{ hasInstallScript: true }, 'runs code when installed'],
    [{ resolved: 'git+ssh://git@github.com/someone/fork.git#abc' }, 'github.com/someone/fork'],
    [{ resolved: 'https://registry.npmjs.org/other/-/other-1.2.3.tgz' }, 'other-1.2.3.tgz'],
    [{ name: 'other' }, 'name: other'],
    [{ dependencies: { a: 'npm:other@1' } }, 'npm:other@1'],
  ])('a new package with %j is pointed out, and is no finding', async (extra, text) => {
    expect(await adding({ ...plain('new'), extra })).toMatchObject({
      rules: [],
      summary: expect.stringContaining(text),
    });
  });

  it('points out an address that steps out of its package on a known host', async () => {
    const from = (name, rest = '') => ({
      ...plain(name),
      extra: { resolved: `https://npm.example.org/download/${name}/1.2.3/${rest}archive` },
    });
    const { summary } = await review(path, [write([from('a')]), write([from('a'), from('b', '../../c/1.0.0/')])]);
    expect(summary).toContain('c/1.0.0');
  });

  it.each(['files.example.org', 'registry.npmjs.org.example.org', 'registry.npmjs.org@example.org'])(
    'reports a new package from %s',
    async (host) => expect((await adding({ ...plain('new'), host })).rules).toEqual(['lockfile/host-changed']),
  );

  it.each([0, 1, 2, 3, 4])(
    "is quiet about a new package from the project's own registry, with %i lines of context",
    async (context) => {
      const ours = many(3, { host: 'private.example.org' });
      expect((await review(path, [write(ours.slice(0, 2)), write(ours)], context)).rules).toEqual([]);
    },
  );

  it('reports a move to plain HTTP', async () => {
    const [text] = withChange(path, {});
    expect((await review(path, [text, text.replace('https:', 'http:')])).rules).toEqual(['lockfile/host-changed']);
  });

  it.each([
    ['a move to a mirror', write(many(6)), write(many(6, { host: 'mirror.example.org' }))],
    ["a move to the registry's other name", write(many(2)), write(many(2, { host: 'registry.yarnpkg.com' }))],
    ['a stronger hash', write(many(1, { extra: { integrity: 'sha1-AAAA' } })), write(many(1))],
    ['a new file', undefined, write(many(2, { host: 'private.example.org' }))],
  ])('is quiet about %s', async (_name, before, after) => {
    expect((await review(path, [before, after])).rules).toEqual([]);
  });

  it('takes no move for a mirror if one hash is of another kind', async () => {
    const [first, ...rest] = many(6, { host: 'mirror.example.org' });
    const after = write([{ ...first, extra: { integrity: 'sha1-AAAA' } }, ...rest]);
    expect((await review(path, [write(many(6)), after])).rules).toEqual(['lockfile/host-changed']);
  });

  it('points out a hash that is dropped', async () => {
    const { summary } = await review(path, withChange(path, { extra: { integrity: undefined } }));
    expect(summary).toContain('No longer checked by a hash: middle 1.2.3');
  });

  it('reads any layout', async () => {
    const pair = withChange(path, { bytes: 'other' }).map((text) => JSON.stringify(JSON.parse(text)));
    expect((await review(path, pair)).rules).toEqual(['lockfile/hash-changed']);
  });

  it('names thousands of new packages in a few characters each, and shows the odd one', async () => {
    const odd = { ...plain('odd'), extra: { hasInstallScript: true } };
    const { summary } = await review(path, [undefined, write([...many(3000), odd])]);
    expect(summary).toContain('p2999 1.2.3');
    expect(summary.length).toBeLessThan(3000 * 14);
    expect(summary).toContain('odd 1.2.3 runs code');
  });

  it('counts as unread when the unusual entries do not fit', async () => {
    const { kind } = await review(path, [undefined, write(many(900, { extra: { hasInstallScript: true } }))]);
    expect(kind).toBe('unreadable');
  });
});

describe('a new package whose file is on another host', () => {
  const tarball = 'https://files.example.org/b-1.0.0.tgz';
  const yarn = (key, address) => `"${key}":\n  version "1.0.0"\n  resolved "${address}"\n\n`;
  const rulesFor = async (path, old, added) => (await review(path, [old, old + added])).rules;
  const old = yarn('a@^1', 'https://registry.yarnpkg.com/a/-/a-1.0.0.tgz');

  it('is reported, unless a manifest asks for that address', async () => {
    expect(await rulesFor('yarn.lock', old, yarn('b@^1', tarball))).toEqual(['lockfile/host-changed']);
    expect(await rulesFor('yarn.lock', old, yarn(`b@${tarball}`, tarball))).toEqual([]);
  });

  it('is reported when it claims the public registry', async () => {
    const entry = (name) =>
      `[[package]]\nname = "${name}"\nversion = "1"\nsource = { registry = "https://pypi.org/simple" }\n`;
    expect(await rulesFor('uv.lock', entry('a'), `${entry('b')}sdist = { url = "${tarball}" }\n`)).toEqual([
      'lockfile/host-changed',
    ]);
  });
});
