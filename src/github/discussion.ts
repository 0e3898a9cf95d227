import { type Api, hasStatus } from './client.ts';
import { readMarker, type Tracked } from './marker.ts';

/** A finding that an earlier run posted. */
export interface Posted extends Tracked {
  /** Absent for a finding that stands in the summary. */
  thread?: { id: string; commentId: number; body: string; resolvedBy?: string };
}

export interface Discussion {
  posted: Posted[];
  summary?: { commentId: number; body: string };
}

interface Comment {
  fullDatabaseId: string;
  body: string;
  viewerDidAuthor: boolean;
  author: { __typename: string; login: string } | null;
}

interface Thread {
  id: string;
  isResolved: boolean;
  resolvedBy: { login: string } | null;
  comments: { nodes: Comment[] };
}

interface Page<Node> {
  viewer: { login: string };
  repository: { pullRequest: { list: { nodes: Node[]; pageInfo: { hasNextPage: boolean; endCursor: string } } } };
}

const COMMENT = 'fullDatabaseId body viewerDidAuthor author { __typename login }';
const THREAD = `id isResolved resolvedBy { login } comments(first: 1) { nodes { ${COMMENT} } }`;

/** What this token's account has posted on a pull request. Anyone can write a marker, so other comments do not count. */
export async function readDiscussion(api: Api, number: number): Promise<Discussion> {
  if (!api.signedIn) return { posted: [] };
  const [threads, comments] = await Promise.all([
    readList<Thread>(api, number, 'reviewThreads', THREAD),
    readList<Comment>(api, number, 'comments', COMMENT),
  ]);
  const tracked = ({ body, viewerDidAuthor, author }: Comment, kind: 'thread' | 'summary'): Tracked[] | undefined => {
    // An app is "name[bot]" as the viewer, and "name" as an author.
    const ours = viewerDidAuthor || (author?.__typename === 'Bot' && `${author.login}[bot]` === threads.viewer);
    const marker = ours ? readMarker(body) : undefined;
    return marker?.kind === kind ? marker.findings : undefined;
  };
  const located = ({ fullDatabaseId, body }: Comment) => ({ commentId: Number(fullDatabaseId), body });
  const inThreads = threads.nodes.flatMap(({ id, isResolved, resolvedBy, comments: { nodes } }) =>
    nodes.flatMap((comment) => {
      const thread = { id, ...located(comment), resolvedBy: isResolved ? resolvedBy?.login : undefined };
      return (tracked(comment, 'thread') ?? []).map((finding) => ({ ...finding, thread }));
    }),
  );
  const summary = comments.nodes.find((comment) => tracked(comment, 'summary'));
  return {
    posted: [...inThreads, ...((summary && tracked(summary, 'summary')) ?? [])],
    summary: summary && located(summary),
  };
}

async function readList<Node>(api: Api, number: number, list: string, fields: string) {
  const query = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
    viewer { login }
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
      list: ${list}(first: 100, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }
    } }
  }`;
  const nodes: Node[] = [];
  for (let after: string | undefined; ;) {
    const { viewer, repository } = await api.graphql<Page<Node>>(query, { number, after });
    const page = repository.pullRequest.list;
    nodes.push(...page.nodes);
    if (!page.pageInfo.hasNextPage) return { viewer: viewer.login, nodes };
    after = page.pageInfo.endCursor;
  }
}

/** A pull request's author may resolve threads too, so only the resolver's access makes it a dismissal. */
export async function readDismissers(api: Api, posted: Posted[]): Promise<Map<Posted, string>> {
  const dismissers = new Map<Posted, string>();
  const access = new Map<string, boolean>();
  for (const finding of posted) {
    const login = finding.thread?.resolvedBy;
    if (!login || finding.fixed) continue;
    if (!access.has(login)) access.set(login, await canWrite(api, login));
    if (access.get(login)) dismissers.set(finding, login);
  }
  return dismissers;
}

async function canWrite(api: Api, username: string): Promise<boolean> {
  try {
    const { data } = await api.request('GET /repos/{owner}/{repo}/collaborators/{username}/permission', {
      ...api.repository,
      username,
    });
    return ['admin', 'write'].includes(data.permission);
  } catch (error) {
    if (hasStatus(error, 403, 404)) return false;
    throw error;
  }
}
