import { posix } from 'node:path';
import { memoize, once } from '../../core/memoize.ts';
import { pace } from '../../core/pace.ts';
import { readEach } from '../../core/read-each.ts';
import type { Revision } from '../../core/subject.ts';
import { copyTree } from '../../lang/flow/syntax.ts';
import type { Sink } from '../../lang/flow/table.ts';
import { isSurelyUntrusted, type Taint } from '../../lang/flow/values.ts';
import { languageOf } from '../../lang/languages.ts';
import { isMinified } from '../../lang/minified.ts';
import { parserFor } from '../../lang/parser.ts';
import { isTest } from '../../lang/path-roles.ts';
import { analyse } from './analyse.ts';
import { fieldOf } from './engine/reads.ts';
import type { Flow } from './engine/run.ts';
import { withExcuses } from './excuses.ts';

interface Source {
  path: string;
  text: string;
}

/** How many files back request data is looked for: from a repository through a service to a controller. */
const MAX_HOPS = 2;
// These bound the work for all the flows of one file. A search counts as so many characters read.
const MAX_ASKED = 40;
const MAX_READ_CHARACTERS = 600_000;
const MAX_USERS_CHARACTERS = 3 * MAX_READ_CHARACTERS;
const SEARCH_COST = 20_000;
const APPLICATION_FILES = 100;
const RUNS_CODE = ['command', 'code', 'template', 'deserialization'];

/** What other files call the code that reads a value: the name of its function, and those of its class and module. */
function namesOf({ origin }: Taint, { path, text }: Source): { entry: string; owners: string[] } {
  const before = text.slice(0, origin.parameter?.of.at.start ?? origin.at.start);
  const name = origin.within || /(\w+)\s*[:=]\s*$/.exec(before.slice(-100))?.[1];
  const module = posix.parse(path.replace(/\/index\.\w+$/, '')).name;
  const owner = [...before.matchAll(/^[ \t]*(?:[a-z]+ ){0,3}class ([A-Z]\w*)/gm)].at(-1)?.[1] ?? module;
  const isNamed = name && origin.parameter && !/^(?:exports|constructor|initialize|__\w+)$/.test(name);
  return { entry: isNamed ? name : owner, owners: [owner, module] };
}

const plain = (name: string) => name.toLowerCase().replace(/[_-]|impl$/g, '');

const isSiblingOf = (home: string) => (path: string) =>
  path !== home && !isTest(path) && languageOf(path)?.name === languageOf(home)?.name;

const useOf = (word: string) =>
  new RegExp(
    `^(?![ \\t]*(?:import |from |use |export [{*]|#|//|\\*)).{0,300}\\b${word.replace(/\W/g, '.')}(?!\\w)`,
    'm',
  );

/** Whether one of the files uses a name outside its strings and comments. */
async function isUsedInCode(name: string, sources: Source[]): Promise<boolean> {
  for (const { path, text } of sources.slice(0, MAX_ASKED)) {
    await pace();
    const syntax = languageOf(path);
    const grammar = (await syntax?.flows?.())?.grammar;
    const root = syntax && (await parserFor(syntax))(text);
    if (root && grammar && useOf(name).test(copyTree(root, text, grammar).bare)) return true;
  }
  return false;
}

/** Finds out what the rest of a project passes to the code of one file. */
export class Callers {
  #room = MAX_READ_CHARACTERS;
  readonly #usersOf = memoize((home: string) =>
    memoize(async (entry: string) => {
      const users = await this.using(entry, isSiblingOf(home));
      return (await isUsedInCode(entry, users)) ? users : [];
    }),
  );

  constructor(readonly revision: Revision) {}

  /** The source files, apart from tests, that use a word for more than an import. */
  async using(word: string, isWanted: (path: string) => boolean): Promise<Source[]> {
    const paths = (await this.revision.list()).filter((path) => isWanted(path) && languageOf(path) && !isTest(path));
    const use = useOf(word);
    const found = await this.revision.search([word], paths);
    const sources: Source[] = [];
    let room = MAX_USERS_CHARACTERS;
    for await (const [path, text = ''] of readEach(found, (each) => this.revision.read(each))) {
      if (!use.test(text)) continue;
      sources.push({ path, text });
      // A common word is in most of a project, and only a little of that is analysed.
      if ((room -= text.length) < 0) break;
    }
    return sources;
  }

  /** Where one of the files, or a caller of theirs, gives request data to the sink, as "path:line". */
  async requestInto(sink: Sink, sources: Source[], hops = MAX_HOPS): Promise<string | undefined> {
    for (const source of sources) {
      const syntax = languageOf(source.path);
      const language = await syntax?.flows?.();
      if (!syntax || !language || source.text.length > this.#room || isMinified(source.path, source.text.split('\n')))
        continue;
      this.#room -= source.text.length;
      await pace();
      const analysis = analyse(await parserFor(syntax), source, language, sink);
      if (!analysis) continue;
      for (const { taint, site, sure } of withExcuses(analysis.flows, analysis.code, false)) {
        if (taint && sure && isSurelyUntrusted(taint)) return `${source.path}:${analysis.linesOf(site.at).start}`;
        const further =
          taint?.doubt === 0 &&
          hops > 1 &&
          (this.#room -= SEARCH_COST) > 0 &&
          (await this.supplierOf(taint, sink.kind, source, hops - 1));
        if (further && further.at) return further.at;
      }
    }
    return undefined;
  }

  /** Whether other files use the code that reads a parameter or a field, and where they pass it request data. */
  async supplierOf(taint: Taint, kind: Sink['kind'], home: Source, hops?: number) {
    const { entry, owners } = namesOf(taint, home);
    const users = await this.#usersOf(home.path)(entry);
    const [own = '', ...fields] = taint.label.replace('$', '').split('.');
    const index = taint.origin.parameter?.index;
    const pick: Sink['pick'] = ({ names, args, keywords }) => {
      // Many functions share a name of one word, such as `find`, so a method's call must name the owner too.
      const isBare = names.join() === entry && owners[0] === owners[1];
      const isThisOne =
        isBare || /[a-z][_A-Z]/.test(entry) || owners.some((owner) => plain(names.join()).includes(plain(owner)));
      const value = keywords.get(own) ?? args[index ?? args.length];
      return isThisOne && value ? [fields.reduce(fieldOf, value)] : [];
    };
    const at =
      index === undefined ? undefined : await this.requestInto({ kind, names: `*.${entry}`, pick }, users, hops);
    return { isUsed: users.length > 0, at };
  }
}

/**
 * A parameter is as dangerous as its callers make it. Where the project has some, it takes request data to keep a
 * flow sure. Where it has none, the function is there for strangers, unless it lies among the old code of an
 * application: that is mostly copied libraries and updaters, whose parameters and archives are not an attacker's.
 */
export async function judgeByCallers(
  flows: Flow[],
  home: Source,
  revision: Revision,
  isWhole: boolean,
): Promise<Flow[]> {
  const callers = new Callers(revision);
  const siblings = once(async () => (await revision.list()).filter(isSiblingOf(home.path)).length);
  const judged: Flow[] = [];
  let asked = 0;
  for (const flow of flows) {
    const { taint, sure, kind, isInternal = true } = flow;
    // A large application checks paths and addresses in layers that we do not see. Whole SQL comes from a console.
    const mayRise = async () => RUNS_CODE.includes(kind) || (await siblings()) < APPLICATION_FILES;
    const isUndoubted = taint?.doubt === 0 && kind !== 'sql';
    const isParameter = taint?.origin.kind === 'parameter' && (sure || (isUndoubted && (await mayRise())));
    const isCallers = isParameter || (sure && taint?.origin.kind === 'field');
    const isArchive = sure && (kind === 'extraction' || taint?.origin.kind === 'archive');
    const { isUsed, at } = (isCallers && asked++ < MAX_ASKED && (await callers.supplierOf(taint, kind, home))) || {};
    const isBuried = (isCallers || isArchive) && isWhole && (await siblings()) >= APPLICATION_FILES;
    // A file that stands alone shows too little of its project to tell.
    const isOwn = isUsed || isBuried || (isCallers && isInternal && (await siblings()) > 0);
    judged.push({ ...flow, sure: !!at || (sure && !isOwn), suppliedAt: at });
  }
  return judged;
}
