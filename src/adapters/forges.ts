// Tells which forge an address or a clone belongs to.
import type { Settings } from '../config/settings.ts';
import { UserError } from '../core/errors.ts';
import { cloneAt, remotesOf } from './forge/clone.ts';
import type { Forge } from './forge/forge.ts';
import * as github from './forge/github/address.ts';
import * as gitlab from './forge/gitlab/address.ts';

type Servers = Pick<Settings, 'github' | 'gitlab'>;

/** Takes a URL, a short address, or a number in the repository of `root` or of the CI job. It makes no request. */
export async function openForge(input: string, settings: Servers, root?: string, signal?: AbortSignal): Promise<Forge> {
  const number = /^[#!]?([1-9]\d{0,8})$/.exec(input.trim())?.[1];
  const address = number ? (await prefixHere(settings, root, number)) + number : input.trim();
  return gitlab.isMergeRequest(address)
    ? (await import('./forge/gitlab/forge.ts')).openGitLab(address, settings.gitlab, signal)
    : (await import('./forge/github/forge.ts')).openGitHub(address, settings.github, signal);
}

async function prefixHere(settings: Servers, root: string | undefined, number: string): Promise<string> {
  const { targetProject, project } = settings.gitlab;
  // A fork's pipeline runs in a clone of the fork, and its merge request is the target's.
  if (targetProject) return `${targetProject}!`;
  const prefix = (await remoteProjectAt(settings, root))?.prefix;
  if (prefix) return prefix;
  if (settings.github.repository) return `${settings.github.repository}#`;
  if (project) return `${project}!`;
  throw new UserError(
    `No git remote here is on the GitHub or GitLab that coldread is set up for. Give the pull request's URL, OWNER/REPO#${number} or GROUP/PROJECT!${number}, or set GITHUB_API_URL or GITLAB_HOST.`,
  );
}

/** What the clone's remotes name: its `project` in stored state, and what stands before a number in a short address. */
export async function remoteProjectAt(
  settings: Servers,
  root?: string,
): Promise<{ project: string; prefix: string } | undefined> {
  const { apiUrl } = settings.github;
  for (const remote of await remotesOf(cloneAt(root))) {
    const repository = github.parseRemote(remote, apiUrl);
    if (repository)
      return { project: github.projectOf(repository, apiUrl), prefix: `${repository.owner}/${repository.repo}#` };
    const server = gitlab.serverOf(settings.gitlab);
    const path = gitlab.parseRemote(remote, server);
    if (path) return { project: gitlab.projectOf(path, server), prefix: `${path}!` };
  }
  return undefined;
}
