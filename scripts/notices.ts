import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

const Manifest = z.object({ name: z.string(), version: z.string(), license: z.string().optional() });

/** The package of compiled grammars does not carry their notices. All are under the MIT licence. */
const GRAMMAR_HOLDERS: Record<string, string> = {
  bash: '2017 Max Brunsfeld',
  'c-sharp': '2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors',
  cpp: '2014 Max Brunsfeld',
  css: '2018 Max Brunsfeld',
  go: '2014 Max Brunsfeld',
  java: '2017 Ayman Nadeem',
  javascript: '2014 Max Brunsfeld',
  php: '2017 Josh Vera, GitHub; 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White',
  python: '2016 Max Brunsfeld',
  ruby: '2016 Rob Rix',
  rust: '2017 Maxim Sokolov',
  tsx: '2017 Max Brunsfeld',
  typescript: '2017 Max Brunsfeld',
};

/** Libraries that bundled packages have copied into themselves, also under the MIT licence. */
const COPIED_HOLDERS = {
  'content-type': '2015 Douglas Christopher Wilson',
  'fast-json-patch': '2017-2022 Joachim Wester',
  'js-sha256': '2014-2025 Chen, Yi-Cyuan',
};

/** The licences of every package that one of `files` comes from, and of the grammars. */
export function notices(files: string[], grammars: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0] ?? []));
  const copied = Object.entries(COPIED_HOLDERS).map(([name, holders]) => `${name} (MIT)\n\n${mit(holders)}`);
  const sections = new Set([...[...folders].map(packageNotice).sort(), ...copied, ...grammars.map(grammarNotice)]);
  return ['coldread includes the following software.', ...sections].join(`\n\n${'-'.repeat(80)}\n`) + '\n';
}

function packageNotice(folder: string): string {
  const read = (name: string) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license } = Manifest.parse(JSON.parse(read('package.json')));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third.?party)/i.test(entry.name))
    .map((entry) => read(entry.name));
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  if (texts.length === 0 && license === 'MIT') texts.push(mit(`the authors of ${name}`));
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}

function grammarNotice(grammar: string): string {
  const holders = GRAMMAR_HOLDERS[grammar];
  if (!holders) throw new Error(`Add the copyright of the ${grammar} grammar to scripts/notices.ts.`);
  return `tree-sitter-${grammar} (MIT)\n\n${mit(holders)}`;
}

const mit = (holders: string): string =>
  readFileSync('LICENSE', 'utf8')
    .trim()
    .replace(/^Copyright .*/m, `Copyright (c) ${holders}`);
