import { GITLAB_SERVERS } from './settings.ts';
import { CI_SIGNS } from './variables.ts';

const prefixed = (prefix: string, names: string): string[] => names.split(' ').map((name) => `${prefix}_${name}`);

const TRACING = 'TRACING TRACING_V2 API_KEY ENDPOINT PROJECT WORKSPACE_ID HIDE_INPUTS HIDE_OUTPUTS';

/** Every variable that a review reads. A gateway's key that is passed on without its URL would go to the vendor. */
export const SETTING_NAMES = [
  ...prefixed('COLDREAD', 'MODEL PROVIDER BASE_URL API_KEY HOME TIMEOUT_SECONDS WAIT_SECONDS MAX_TOKENS CONCURRENCY'),
  ...prefixed('COLDREAD', 'HEADERS EFFORT CONTEXT_TOKENS'),
  ...prefixed('COLDREAD', 'GITHUB_TOKEN GITHUB_API_URL OSV OSV_URL TRACE_CONTENT'),
  ...prefixed('ANTHROPIC', 'API_KEY AUTH_TOKEN BASE_URL CUSTOM_HEADERS WORKSPACE_ID'),
  ...prefixed('OPENAI', 'API_KEY BASE_URL'),
  ...prefixed('GITHUB', 'TOKEN API_URL REPOSITORY'),
  ...prefixed('LANGSMITH', TRACING),
  ...prefixed('LANGCHAIN', TRACING),
  ...prefixed('COLDREAD', 'GITLAB_TOKEN STATE_SECRET TRUST_HOME'),
  ...prefixed('CI', 'PROJECT_PATH MERGE_REQUEST_PROJECT_PATH'),
  ...GITLAB_SERVERS,
  ...CI_SIGNS,
  'GITLAB_TOKEN',
  'GH_TOKEN',
  'XDG_CONFIG_HOME',
  'LOCALAPPDATA',
];
