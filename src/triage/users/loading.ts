// Whether a mention loads a file. The vaguer the mention, the more the code around it has to show.
import { posix } from 'node:path';
import { isProjectPage } from '../../lang/path-roles.ts';
import { LISTS_FILES, type Loader } from './loaders.ts';
import { isWild, type Mention, reachOf, stepsOf } from './mentions.ts';

export type LoadTest = (loader: Loader, mention: Mention, path: string) => boolean;

/** A call or a command that reads, lists or takes in what follows it. */
const LOADING =
  /(?:read|open|load|glob|embed|include|ingest|index|walk|(?:list|scan|iter)_?dir|director|files|getresource|contents|require\.context)[\w.:!<>]*\s*\(|\b(?:fetch\(|Dir[.[])|\.(?:read|glob) ["']|go:embed|\b(?:cat|find|ls|for \w+ in) |Include=/i;
const THEN_LOADS = /^[^,;]*\.(?:r?glob|read|open|iterdir|walk|list|each)/;
const BUILDS_PATH =
  /(?:join|resolve|path|combine|file|url)[\w.]*\((?:[^()]|\([^()]*(?:\([^()]*\))?\))*$|[\w)] \/ ["']$/i;
/** The name of a variable, a key or an option that holds a place. */
const HOLDS_PLACE = /(?:dir|directory|folder|path|root|glob|location)s?\b["']?\s*(?:[:=]|\s["']?$)/i;
const ASSIGNED = /^\s*(?:\w+\s+){0,4}[$@]?[\w.]+\s*(?::[^=]{0,30})?=\s*(?:[[(]\s*)?["'`]$/;
/** Where tooling hands text to a program or a model. */
const FEEDS = /prompt|instruction|context|knowledge|embed|resource|doctest|package.data|\bcat\b|\bread\b/i;
/** A setting that names what a model is given. */
const GIVES_TO_MODEL = /(?:prompt|instruction|context|\bread\b)[\w-]*["']?\s*[:=][^:=]*$/i;
/** More of the path follows, as in `join('docs', 'a.md')`. */
const GOES_ON = /^["'`]\s*[,/]\s*["'`][\w-]+\.\w+["'`]/;
/** Frameworks look up names under these. */
const RESOURCE_FOLDER = /^(?:resources|public|static|assets|data|content|src|app|wwwroot)$/i;
export const READS_TEXT =
  /read_?(?:file|text|all|to_string|string)|open\(|include_(?:str|bytes)|embed|get_contents|\b(?:raw|cat)\b/i;
const DATA = /\.(?:jsonc?|ya?ml|toml|xml|ini|properties)$/;

const isLoading = ({ lead, trail }: Mention) => LOADING.test(lead) || THEN_LOADS.test(trail);
/** It is kept or handed on as a path. */
const isPlace = ({ lead }: Mention) => HOLDS_PLACE.test(lead) || BUILDS_PATH.test(lead);
const isPattern = ({ steps }: Mention) => /\*.*\.[\w*]+$/.test(steps.at(-1) ?? '');
const isAbove = (folder: string, path: string) => folder === '.' || path.startsWith(`${folder}/`);

export const loadsPage: LoadTest = (loader, mention, page) => {
  const reach = reachOf(mention, page);
  if (!reach) return false;
  if (reach === 'name') return !isProjectPage(page) || loadsProjectPage(loader, mention, page);
  if (loader.role === 'tooling' && (!FEEDS.test(mention.lead) || isProjectPage(page))) return false;
  // Tests are full of made-up paths.
  if (loader.role === 'test' && !loader.listsFiles && !mention.steps.some(isWild)) return false;
  return { stem: loadsByStem, kind: loadsByKind, folder: loadsByFolder }[reach](loader, mention, page);
};

/** Every package names its README and its licence, mostly to ship them. A bare name means one above the loader. */
const loadsProjectPage: LoadTest = ({ path, role }, mention, page) => {
  const { lead, steps, isLiteral } = mention;
  if (role !== 'test' && GIVES_TO_MODEL.test(lead)) return true;
  if (role === 'tooling') return /prompt|embed|doctest/i.test(lead);
  if (steps.length === 1 && !isAbove(posix.dirname(page), path)) return false;
  const isKept = isPlace(mention) || ASSIGNED.test(lead) || (isLiteral && /import|require/.test(lead));
  return isLoading(mention) || (role === 'program' && isKept);
};

const loadsByStem: LoadTest = ({ buildsNames }, mention) =>
  mention.isLiteral && (buildsNames || (mention.steps.length > 1 && isLoading(mention)));

/** A wildcard with no folder applies beside the program, and under it when the program names no other place. */
const loadsByKind: LoadTest = ({ path, role, listsFiles, descends, namesFolder }, mention, page) => {
  if (role === 'tooling') return true;
  if (!listsFiles && !isLoading(mention) && !isPlace(mention) && !ASSIGNED.test(mention.lead)) return false;
  const home = posix.dirname(path);
  if (home === posix.dirname(page)) return !(namesFolder && isProjectPage(page));
  return !namesFolder && (mention.steps.includes('**') || (descends && isAbove(home, page)));
};

const loadsByFolder: LoadTest = (loader, mention, page) => {
  const { steps, lead, trail, isLiteral } = mention;
  if (isPattern(mention)) return loader.role !== 'test' || isLoading(mention);
  // A folder's README is about the folder. Only a listing of that very folder meets it.
  if (isProjectPage(page) && !(loader.listsFiles && steps.includes(stepsOf(page).at(-2) ?? ''))) return false;
  if (GOES_ON.test(trail) || !leadsTo(loader, mention, page)) return false;
  // Commands and settings need no quotes.
  if (/go:embed|\b(?:find|ls) $/.test(lead) || (HOLDS_PLACE.test(lead) && /[:=]\s*$/.test(lead) && !trail.trim()))
    return true;
  if (!isLiteral) return false;
  const isListed = LISTS_FILES.test(lead + trail) || (loader.listsFiles && (ASSIGNED.test(lead) || isPlace(mention)));
  if (loader.role === 'test') return isListed;
  return (
    isListed || loader.role === 'tooling' || isLoading(mention) || isPlace(mention) || /prompt|knowledge/i.test(lead)
  );
};

/** One word, such as "models", means a folder only if the program can get there: from above itself, or step by step. */
const leadsTo: LoadTest = ({ path }, { steps, lead }, page) => {
  const [first = '', ...rest] = steps.filter((step) => !isWild(step));
  const way = stepsOf(page);
  const depth = way.indexOf(first);
  if (rest.length || depth <= 0) return true;
  const parent = way[depth - 1] ?? '';
  const isStep = lead.includes(parent) || /(?:dir|folder|path|root)\w*\s*[,/+]\s*["'`]$/i.test(lead);
  return isStep || isAbove(page.split('/', depth).join('/'), path) || RESOURCE_FOLDER.test(parent);
};

/** Whether a program puts the file's name together, as in `icons/${name}.svg`. */
export const loadsByPattern: LoadTest = ({ role }, mention, path) =>
  role === 'program' && isPattern(mention) && reachOf(mention, path) === 'folder';

/** Whether code or data is taken in as text, comments and layout included, and not run or parsed. */
export const loadsAsText: LoadTest = ({ role, parses }, mention, path) =>
  role !== 'tooling' &&
  !(parses && DATA.test(path)) &&
  READS_TEXT.test(mention.lead + mention.trail) &&
  reachOf(mention, path) === 'name';
