// Takes real statements of several lines for a model's fixes, written in each of the ways that models indent them,
// and counts how many come back right to the column. The wrong ones go to stderr.
// Usage: tsx bench/exact-fixes.ts FOLDER...
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { replacementOf } from '../src/analysis/exact-fix.ts';
import { splitLines } from '../src/core/lines.ts';
import { languageOf } from '../src/lang/languages.ts';
import { parserFor } from '../src/lang/parser.ts';
import { Document } from '../src/project/document.ts';

const FILES = 60;
const SAMPLES_IN_A_FILE = 8;
const NO_MASK = { file: (_path: string, text: string) => text, again: (text: string) => text };

const spread = <T>(items: T[], most: number): T[] =>
  items.filter((_, index) => index % Math.ceil(items.length / most) === 0);

async function statementsOf(path: string, text: string) {
  const language = languageOf(path);
  const root = language && (await parserFor(language))(text);
  const lines = splitLines(text);
  return (root?.descendantsOfType([...(language?.blocks ?? [])]) ?? [])
    .flatMap((block) => block.namedChildren)
    .filter(({ type, startPosition: from, endPosition: to }) => {
      const isWholeLines = !lines[from.row]?.slice(0, from.column).trim() && !lines[to.row]?.slice(to.column).trim();
      return type !== 'comment' && isWholeLines && from.row < to.row && to.row < from.row + 12;
    })
    .map(({ startPosition, endPosition }) => ({ start: startPosition.row + 1, end: endPosition.row + 1 }));
}

for (const cwd of process.argv.slice(2)) {
  const counts = { right: 0, 'not offered': 0, wrong: 0 };
  for (const path of spread(globSync('**/*.{py,js,ts,go,rb,php,java}', { cwd, absolute: true }).sort(), FILES)) {
    const text = readFileSync(path, 'utf8');
    if (text.length > 60_000) continue;
    const lines = splitLines(text);
    for (const { start, end } of spread(await statementsOf(path, text), SAMPLES_IN_A_FILE)) {
      const right = lines.slice(start - 1, end).join('\n');
      const margin = /^\s*/.exec(right)?.[0] ?? '';
      const faulty = [...lines.slice(0, start - 1), `${margin}faulty();`, ...lines.slice(end)].join('\n');
      const document = new Document(path, { text: faulty }, NO_MASK);
      for (const fix of [right, right.trimStart(), right.replace(new RegExp(`^${margin}`, 'gm'), '')]) {
        const got = await replacementOf(document, { start, end: start }, 'faulty();', fix);
        const isRight = got?.replace(/[ \t]+$/gm, '') === right.replace(/[ \t]+$/gm, '');
        counts[got === undefined ? 'not offered' : isRight ? 'right' : 'wrong']++;
        if (got !== undefined && !isRight) console.error(`${path}:${start}\n${right}\n--- came back as\n${got}\n`);
      }
    }
  }
  console.log(cwd, counts);
}
