// What a file says about the files that it may load: which of its lines count, and what it does as a whole.
import { posix } from 'node:path';
import { isProse, isTest } from '../../lang/path-roles.ts';
import { isDirective } from '../directives.ts';
import type { FileText } from './texts.ts';

/** These show pages to people, or only list paths. */
const PUBLISHING =
  /(?:^|\/)(?:mkdocs[^/]*|docs?\/(?:source\/)?conf\.py|book\.toml|_(?:toc|config|quarto)\.yml|(?:docusaurus\.config|sidebars?|typedoc|docfx|mint)\.\w+|\.(?:vite|vue)press\/.*|\.[\w-]*ignore|\.gitattributes|CODEOWNERS|MANIFEST\.in|\.all-contributorsrc)$/;
/** Manifests, builds, pipelines and linters. They name whole folders of pages, to check, copy or leave them out. */
const TOOLING =
  /(?:^|\/)(?:\.[^/]+|\.(?:github|gitlab|circleci|vscode|husky)\/.*|(?:package|composer|deno|[jt]sconfig|jsr|biome|turbo|renovate|release-please)[^/]*\.jsonc?|(?:pyproject|Cargo|netlify)\.toml|setup\.(?:py|cfg)|(?:tox|pytest)\.ini|[^/]*\.(?:gemspec|\w+proj)|[^/]*\.config\.\w+|[^/]*(?:[Mm]ake|Docker|[Jj]ust|Rake)file|make\.bat|pom\.xml|build\.gradle[^/]*)$/;

/** How templates, site generators and agents pull one text into another. */
const INCLUDES = /include|import|embed|extends|partial|--8<--|\{\{|\{%|\{!|<<<|!\[\[|(?:^|\s)@[\w.~]/i;
const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*\s|#(?![[!]|include|embed)|--\s|<!--)/;
const LAST_COMMENT = /\s(?:\/\/|#) (?:[^"'`]*$|(?<=\s\s#.).*)/;
const LIST_ITEM = /^\s*(?:- \S+|["'][^"']*["'],?)\s*$/;
const LONGEST_LIST = 50;

/** The lines that may load something, each with the line that opens its call or list. Of prose, only its includes. */
export function workingLines(
  { path, text }: FileText,
  hasClue: (line: string) => boolean,
): { line: string; opener: string }[] {
  if (PUBLISHING.test(path)) return [];
  const isPage = isProse(path);
  return text.split('\n').flatMap((line, index, lines) => {
    if (!hasClue(line) || (isPage ? !INCLUDES.test(line) : COMMENT_LINE.test(line) && !isDirective(line))) return [];
    let above = index - 1;
    while (index - above < LONGEST_LIST && LIST_ITEM.test(lines[above] ?? '')) above--;
    const opener = lines[above]?.trimEnd() ?? '';
    return { line: line.replace(LAST_COMMENT, ''), opener: /[:([=,]$/.test(opener) ? opener : '' };
  });
}

export const LISTS_FILES =
  /(?:(?:read|list|scan|iter|open)_?dir|glob|walk|directory(?:loader|reader)|(?:list|get|enumerate)_?files)\w*\(|\bDir[.[]/i;
const DESCENDS = /\*\*\/|rglob|walk|recurs|AllDirectories|\bfind /i;
const PARSES = /parse|load|unmarshal|deserial|decode|from_str/i;
const BARE_EXTENSION = /(?:["'`}*s]\.|")(?:mdx?|markdown|txt|rst|adoc)["'`]/;

/** A file that mentions a path. What it does as a whole tells how to take the mention. */
export interface Loader {
  path: string;
  role: 'tooling' | 'test' | 'program';
  listsFiles: boolean;
  descends: boolean;
  /** It names a folder of the project, which is then where its wildcards apply. */
  namesFolder: boolean;
  /** It holds an extension by itself, so it may put a name together. */
  buildsNames: boolean;
  parses: boolean;
}

/** `folders`: the names of all the project's folders. */
export function describeLoader({ path, text }: FileText, folders: Set<string>): Loader {
  const quoted = Array.from(text.matchAll(/["'`]([\w./-]+)["'`]/g), ([, word = '']) => posix.basename(word));
  return {
    path,
    role: TOOLING.test(path) ? 'tooling' : isTest(path) ? 'test' : 'program',
    listsFiles: LISTS_FILES.test(text),
    descends: DESCENDS.test(text),
    namesFolder: quoted.some((word) => folders.has(word)),
    buildsNames: BARE_EXTENSION.test(text),
    parses: PARSES.test(text),
  };
}
