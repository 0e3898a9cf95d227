// What the loopback GitHub and GitLab share, so that one test can drive either.
import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { loadPullRequest } from '../../src/adapters/forge/load.ts';
import { openForge } from '../../src/adapters/forges.ts';
import { loadSettings } from '../../src/config/settings.ts';
import { listen } from '../support/loopback.ts';
import { repository } from '../support/workspace.ts';

export const TOKEN = 'test-token';

/**
 * One pull request, from `topic` into `main` of a real repository.
 *
 * `intercept(call, proceed)` may answer a call in its own way, with `{ status, data, headers }`. Routes that match
 * `lacks` are answered with the status `refusal`.
 */
export function forgeState(base, head) {
  const repo = repository(base);
  const start = repo.git('rev-parse', 'main').trim();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit(head);
  return {
    repo,
    /** Where `main` stood at the last push. */
    start,
    title: 'A change',
    description: null,
    access: { maintainer: 'write', author: 'write', reader: 'read' },
    lacks: /^$/,
    refusal: 404,
    threads: [],
    comments: [],
    calls: [],
    intercept: (_call, proceed) => proceed(),
  };
}

/** Gives the server's origin. An `answer` that throws has met a request that breaks the API, which fails the test. */
export async function serve(answer) {
  const violations = [];
  const server = createServer((incoming, response) => {
    void answer(incoming)
      .catch((error) => (violations.push(error.message), { status: 400, data: { message: error.message } }))
      .then(({ status = 200, data, raw, headers }) =>
        response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(raw ?? JSON.stringify(data)),
      );
  });
  onTestFinished(() => expect(violations).toEqual([]));
  return listen(server);
}

/** The environment names the one forge that runs. */
export async function open(env, { address = env.GITLAB_HOST ? 'acme/web/shop!7' : 'acme/shop#7', root } = {}) {
  return loadPullRequest(await openForge(address, loadSettings(env), root), { root });
}

/** Many objects from one git process. */
export function readBlobs({ repo }, shas) {
  const output = execFileSync('git', ['cat-file', '--batch=%(objectsize)'], {
    cwd: repo.dir,
    input: shas.join('\n'),
    maxBuffer: 2 ** 28,
  });
  let end = -1;
  return shas.map(() => {
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + Number(output.toString('utf8', end + 1, start));
    return output.subarray(start, end);
  });
}

export function treeOf({ repo }, ...args) {
  const lines = repo
    .git('--literal-pathspecs', 'ls-tree', '-lz', ...args)
    .matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g);
  return [...lines].map(([, mode, type, sha, size, path]) => ({
    mode,
    type,
    sha,
    path,
    ...(type === 'blob' && { size: Number(size) }),
  }));
}

/** Newest first. */
export const commitsOf = ({ repo }) =>
  [...repo.git('log', '-z', '--format=%H %P%n%B', 'main..topic').matchAll(/(\w+) (.*)\n([^\0]*)\0/g)].map(
    ([, id, parents, message]) => ({ id, parents: parents.split(' '), message }),
  );
