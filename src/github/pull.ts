import type { Subject } from '../input/subject.ts';
import type { Api } from './client.ts';

/** A pull request at one commit. */
export interface PullRequest {
  api: Api;
  number: number;
  head: string;
  subject: Subject;
}

export const readPull = async (api: Api, number: number) =>
  (await api.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', { ...api.repository, pull_number: number })).data;
