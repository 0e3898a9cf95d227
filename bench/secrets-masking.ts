// Masking, both ways: the share of planted secrets that it hides, and the share of real lines that it touches.
//
//   tsx bench/secrets-masking.ts TREE...
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { createMasker, PLACEHOLDER } from '../src/secrets/masker.ts';
import { BASE62, DIGITS, fakeBytes, fakeChars, fakeHex, UPPER } from '../test/support/fake-secrets.ts';
import { share } from './support/figures.ts';
import { FORMS } from './support/secrets-forms.ts';

const trees = process.argv.slice(2);
if (trees.length === 0) throw new Error('Usage: TREE...');

const LOWER = UPPER.toLowerCase();
/** What common generators give. */
const RANDOM: Record<string, (seed: string) => string> = {
  '16 letters and digits': (seed) => fakeChars(seed, 16),
  '32 letters and digits': (seed) => fakeChars(seed, 32),
  '20 lower-case letters and digits': (seed) => fakeChars(seed, 20, LOWER + DIGITS),
  '24 letters': (seed) => fakeChars(seed, 24, LOWER + UPPER),
  '20 with signs': (seed) => fakeChars(seed, 20, `${BASE62}!@#%^*_-`),
  'base32 of 20 bytes': (seed) => fakeChars(seed, 32, `${UPPER}234567`),
  'base64 of 30 bytes': (seed) => fakeBytes(seed, 30).toString('base64'),
  'base64url of 32 bytes': (seed) => fakeBytes(seed, 32).toString('base64url'),
  'hex of 16 bytes': (seed) => fakeHex(seed, 32),
  'hex of 20 bytes': (seed) => fakeHex(seed, 40),
  UUID: (seed) => [8, 4, 4, 4, 12].map((length, part) => fakeHex(seed + part, length)).join('-'),
};
const CHOSEN = ['Harbour2031!', 'marmalade77', 'thunderbolt'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^]*?-----END /g;
const PLANTS_IN_A_TREE = 1100;
const LARGEST_FILE = 1_000_000;

function textFiles(tree: string): [path: string, text: string][] {
  return readdirSync(tree, { recursive: true, withFileTypes: true })
    .map((entry) => (entry.isFile() ? relative(tree, join(entry.parentPath, entry.name)) : '.git/'))
    .filter((path) => !path.startsWith('.git/'))
    .toSorted()
    .flatMap((path): [string, string][] => {
      const bytes = readFileSync(join(tree, path));
      return bytes.length > LARGEST_FILE || bytes.includes(0) ? [] : [[path, bytes.toString()]];
    });
}

/** No eight characters of the value may be left, in the clear or in base64. */
function hides(path: string, form: string, value: string): boolean {
  const masked = createMasker().file(
    path,
    form.replace(/[§¤]/, (sign) => (sign === '§' ? value : btoa(value))),
  );
  const isLeft = (text: string) =>
    Array.from(text.slice(7), (_, at) => text.slice(at, at + 8)).some((piece) => masked.includes(piece));
  return !isLeft(value) && !isLeft(btoa(value));
}

/** Nobody here wrote these: a string or a setting's value in a real file gives way to the secret. */
function realForms(files: [string, string][], seed: string): [string, string][] {
  const slots = /(?<=(["']))[\w./ -]{3,60}(?=\1)|(?<=^[ \t]*[\w.-]+(?:: |=))[\w./-]{3,60}$/gm;
  const pick = <T>(items: T[], draw: string) => items[fakeBytes(draw, 4).readUInt32BE() % items.length];
  return Array.from({ length: PLANTS_IN_A_TREE }).flatMap((_, draw): [string, string][] => {
    const [path = '', text = ''] = pick(files, `${seed}/file/${draw}`) ?? [];
    const slot = pick([...text.slice(0, 20_000).matchAll(slots)], `${seed}/slot/${draw}`);
    if (!slot) return [];
    const [before, after] = [text.slice(0, slot.index), text.slice(slot.index + slot[0].length)];
    return [[path, `${before.slice(-400).replace(/[§¤]/g, '')}§${after.slice(0, 400)}`]];
  });
}

function plant(title: string, forms: [string, string][]): void {
  let hidden = 0;
  for (const [kind, generate] of Object.entries(RANDOM)) {
    const count = forms.filter(([path, form], index) => hides(path, form, generate(`${kind}/${index}`))).length;
    console.log(`  ${kind}: ${share(count, forms.length)}`);
    hidden += count;
  }
  console.log(`Random secrets masked in ${title}: ${share(hidden, forms.length * Object.keys(RANDOM).length)}`);
}

const total = { lines: 0, touched: 0, ofCertificates: 0, characters: 0, microseconds: 0 };
const planted = trees.flatMap((tree) => {
  const [files, masker, start] = [textFiles(tree), createMasker(), process.cpuUsage()];
  const masked = files.map(([path, text]) => masker.file(path, text));
  total.microseconds += process.cpuUsage(start).user;
  const changes = files.flatMap(([, text], index) => {
    const lines = masked[index]?.split('\n') ?? [];
    total.characters += text.length;
    for (const block of masked[index]?.match(CERTIFICATE) ?? [])
      total.ofCertificates += block.split('\n').filter((line) => PLACEHOLDER.test(line)).length;
    return text.split('\n').map((line, number) => line !== lines[number]);
  });
  const touched = changes.filter(Boolean).length;
  console.log(`  ${basename(tree)}: ${share(touched, changes.length)}`);
  total.lines += changes.length;
  total.touched += touched;
  return realForms(files, basename(tree));
});
console.log(`Lines touched: ${share(total.touched, total.lines)}`);
console.log(`  apart from certificates: ${share(total.touched - total.ofCertificates, total.lines)}`);
console.log(`Masked ${(total.characters / total.microseconds).toFixed(0)} MB for each second of CPU time`);

plant("real files' strings and settings", planted);
plant('the listed forms', FORMS);
for (const password of CHOSEN) {
  const missed = FORMS.filter(([path, form]) => !hides(path, form, password));
  console.log(`${password} masked in the listed forms: ${share(FORMS.length - missed.length, FORMS.length)}`);
}
