// How many real vulnerabilities the flow rules flag, and on how many of the fixes they go quiet, beside Semgrep.
// A record is flagged when an injection finding, or a step of its trace, lies in a function that the fix changed.
// Usage: tsx bench/flows-recall.ts --patcheval FILE --sven FOLDER [--clones FOLDER] [--list]
//          [--semgrep PROGRAM --rules FOLDER [--saved FILE]]
// --clones holds repositories named OWNER+NAME, for whole files. --saved keeps Semgrep's answer for the next run.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { within } from '../src/core/lines.ts';
import type { LineRange } from '../src/core/subject.ts';
import { compareVersions } from '../src/input/compare.ts';
import { flowRule } from '../src/rules/flow/flow-rule.ts';
import { parseSemgrep, runSemgrep } from './support/semgrep.ts';

const text = { type: 'string' } as const;
const { values: options } = parseArgs({
  options: {
    patcheval: text,
    sven: text,
    clones: text,
    semgrep: text,
    rules: text,
    saved: text,
    list: { type: 'boolean' },
  },
});

const INJECTION = /^CWE-0*(?:22|23|73|74|77|78|79|89|94|95|96|471|502|918|943|1321|1336)$/i;

interface Sample {
  path: string;
  text: string;
  lines?: LineRange;
}

interface Pair {
  group: string;
  id: string;
  vulnerable: Sample[];
  fixed: Sample[];
}

const Snippets = z.array(
  z.object({
    commit: z.string(),
    file_path: z.string(),
    start_line: z.coerce.number(),
    end_line: z.coerce.number(),
    snippet: z.string(),
  }),
);
const PatchEval = z.array(
  z.object({
    cve_id: z.string(),
    cwe_info: z.looseObject({}),
    repo: z.string(),
    vul_func: Snippets,
    fix_func: Snippets,
  }),
);
const Sven = z.object({ func_src_before: z.string(), func_src_after: z.string() });

function wholeFiles(clone: string, snippets: z.infer<typeof Snippets>, folder: string): Sample[] {
  return snippets.flatMap(({ commit, file_path, start_line: start, end_line: end }) => {
    const shown = spawnSync('git', ['show', `${commit}:${file_path}`], { cwd: clone, encoding: 'utf8' });
    return shown.status === 0
      ? [{ path: `${folder}/${basename(file_path)}`, text: shown.stdout, lines: { start, end } }]
      : [];
  });
}

function patchEvalPairs(file: string): Pair[] {
  const records = PatchEval.parse(JSON.parse(readFileSync(file, 'utf8')));
  return records
    .filter(({ cwe_info }) => Object.keys(cwe_info).some((cwe) => INJECTION.test(cwe)))
    .flatMap(({ cve_id: id, repo, vul_func, fix_func }) => {
      const alone = (snippets: typeof vul_func, side: string) =>
        snippets.map(({ file_path, snippet }, index) => ({
          path: `${id}/${side}${index}${extname(file_path)}`,
          text: snippet,
        }));
      const pair = { group: 'PatchEval, functions', id, vulnerable: alone(vul_func, 'a'), fixed: alone(fix_func, 'b') };
      const clone = options.clones && join(options.clones, repo.split('/').slice(-2).join('+'));
      if (!clone || !existsSync(clone)) return [pair];
      const [vulnerable, fixed] = [wholeFiles(clone, vul_func, `${id}/a`), wholeFiles(clone, fix_func, `${id}/b`)];
      return vulnerable.length > 0 ? [pair, { group: 'PatchEval, whole files', id, vulnerable, fixed }] : [pair];
    });
}

function svenPairs(folder: string): Pair[] {
  return readdirSync(folder).flatMap((file) =>
    readFileSync(join(folder, file), 'utf8')
      .trimEnd()
      .split('\n')
      .map((line, index) => {
        const { func_src_before, func_src_after } = Sven.parse(JSON.parse(line));
        const [cwe, id] = [basename(file, '.jsonl'), `${basename(file, '.jsonl')}-${index}`];
        const vulnerable = [{ path: `${id}/a.py`, text: func_src_before }];
        return { group: `SVEN, ${cwe}`, id, vulnerable, fixed: [{ path: `${id}/b.py`, text: func_src_after }] };
      }),
  );
}

/** The flagged lines of each sample, by path. */
type Flags = Map<string, number[]>;

async function ourFlags(samples: Sample[]): Promise<Flags> {
  const flags: Flags = new Map();
  for (const { path, text: content } of samples) {
    const { findings } = await flowRule(
      await compareVersions({ path, change: 'whole' }, { after: Buffer.from(content) }),
    );
    const injections = findings.filter(({ category }) => category === 'injection');
    flags.set(
      path,
      injections.flatMap(({ trace = [] }) => trace.map(({ line }) => line)),
    );
  }
  return flags;
}

/** Semgrep's parser rejects an indented method. */
const dedented = (code: string) => code.replace(new RegExp(`^${/^[ \t]*/.exec(code)?.[0]}`, 'gm'), '');

function semgrepFlags(samples: Sample[], program: string, rules: string): Flags {
  const folder = mkdtempSync(join(tmpdir(), 'coldread-recall-'));
  for (const { path, text: content } of samples) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), dedented(content));
  }
  const { saved } = options;
  const languages = ['javascript', 'typescript', 'python', 'go'];
  const json = saved && existsSync(saved) ? readFileSync(saved, 'utf8') : runSemgrep(program, rules, languages, folder);
  rmSync(folder, { recursive: true });
  if (saved) writeFileSync(saved, json);
  const flags: Flags = new Map();
  for (const { path, line, cwes } of parseSemgrep(json)) {
    if (cwes.some((cwe) => INJECTION.test(cwe))) flags.set(path, [...(flags.get(path) ?? []), line]);
  }
  return flags;
}

const isFlagged = (flags: Flags, samples: Sample[]) =>
  samples.some(({ path, lines }) => flags.get(path)?.some((line) => !lines || within(lines, line)));

function score(flags: Flags, pairs: Pair[]): string {
  const caught = pairs.filter(({ vulnerable }) => isFlagged(flags, vulnerable));
  const withFix = caught.filter(({ fixed }) => fixed.length > 0);
  const quiet = withFix.filter(({ fixed }) => !isFlagged(flags, fixed));
  return `${caught.length} flagged, quiet on ${quiet.length} of ${withFix.length} fixes`;
}

const pairs = [
  ...(options.patcheval ? patchEvalPairs(options.patcheval) : []),
  ...(options.sven ? svenPairs(options.sven) : []),
];
const samples = pairs.flatMap(({ vulnerable, fixed }) => [...vulnerable, ...fixed]);
const ours = await ourFlags(samples);
const theirs = options.semgrep && options.rules ? semgrepFlags(samples, options.semgrep, options.rules) : undefined;

for (const { group, id, vulnerable, fixed } of options.list ? pairs : []) {
  const outcome = isFlagged(ours, vulnerable) ? isFlagged(ours, fixed) && 'fix flagged' : 'missed';
  if (outcome)
    console.log(`${group} ${id}: ${outcome}${theirs && isFlagged(theirs, vulnerable) ? ' (Semgrep flags it)' : ''}`);
}
console.table(
  [...new Set(pairs.map(({ group }) => group)), 'all'].map((group) => {
    const members = pairs.filter((pair) => group === 'all' || pair.group === group);
    return {
      group,
      records: members.length,
      coldread: score(ours, members),
      semgrep: theirs && score(theirs, members),
    };
  }),
);
