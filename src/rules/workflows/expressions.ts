const EXPRESSION = /\$\{\{((?:'[^'\n]{0,500}'|[^']){1,1000}?)\}\}/g;

const COMMIT = String.raw`(?:head_commit|commits\.\*)(?:\.(?:message|(?:author|committer)(?:\.(?:name|email))?|(?:added|modified|removed)(?:\.\*)?))?`;
const REPOSITORY = String.raw`(?:\.(?:default_branch|description|homepage))?`;
/** Text that anyone can write, and the objects that hold some. */
const EVENT_FIELDS = [
  String.raw`(?:issue|pull_request|discussion|comment|review|review_comment|answer)(?:\.(?:title|body))?`,
  String.raw`comment\.(?:path|diff_hunk)|changes\.(?:title|body)\.from|pages(?:\.\*(?:\.(?:page_name|title))?)?|commits`,
  String.raw`(?:workflow_run\.pull_requests\.\*|pull_request)\.head(?:\.(?:ref|label|repo${REPOSITORY}))?`,
  String.raw`(?:workflow_run|check_suite|check_run\.check_suite)(?:\.(?:head_branch|display_title|head_repository${REPOSITORY}|${COMMIT}))?`,
  String.raw`forkee${REPOSITORY}|${COMMIT}`,
];
const UNTRUSTED = new RegExp(String.raw`^github(?:\.head_ref|\.event(?:\.(?:${EVENT_FIELDS.join('|')}))?)?$`);

export const isUntrusted = (context: string): boolean => UNTRUSTED.test(context);

/** The contexts, such as "github.head_ref", whose text an expression in `value` can yield, with their line offsets. */
export function contextsIn(value: string): { context: string; offset: number }[] {
  let [offset, counted] = [0, 0];
  return [...value.matchAll(EXPRESSION)].flatMap(({ 1: expression = '', index }) => {
    offset += value.slice(counted, index).split('\n').length - 1;
    counted = index;
    return yielded(expression).map((context) => ({ context, offset }));
  });
}

/** Tests yield booleans, and the left side of `&&` is yielded only when it is empty. */
function yielded(expression: string): string[] {
  const rest = expression
    .toLowerCase()
    .replace(/\[ *'([\w-]+)' *\]/g, '.$1')
    .replace(/\[[^\]]*\]/g, '.*')
    .replace(/'[^']*'/g, '0')
    .replace(/(?:\b(?:contains|startswith|endswith|hashfiles)|!) *\((?:[^()]|\([^()]*\))*\)/g, '0');
  return [...rest.matchAll(/([!=<>] *)?([a-z_][\w.*-]*)([ )]*(?:[!=]=|[<>]|&&)| *\()?/g)]
    .filter(([, before, , after]) => !before && !after)
    .map(([, , context = '']) => context);
}
