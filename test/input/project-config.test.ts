import { expect, test } from 'vitest';
import { readProjectConfig } from '../../src/config/project.ts';
import { scratch, writeFiles } from '../support/workspace.ts';
import { fromPaths } from './support.ts';

const read = async (content) =>
  (await fromPaths(writeFiles(scratch(), { '.coldread.json': content, a: '' }), 'a')).config;
const empty = { exclude: [], perspectives: [], dismissed: [] };

test('no file, or an empty one, sets nothing', async () => {
  expect(await readProjectConfig(undefined)).toEqual(empty);
  expect(await read('// nothing yet\n')).toEqual(empty);
});

test('reads the file as people save it', async () => {
  const text = '\uFEFF{\r\n // why\r\n "exclude": ["gen/",],\r\n "perspectives": "café",\r\n}';
  for (const content of [text, Buffer.from(text, 'utf16le')]) {
    expect(await read(content)).toEqual({ ...empty, exclude: ['gen/'], perspectives: ['café'] });
  }
});

test.each([
  ['{"baseUrl":"x"}', /may not set "baseUrl"/],
  ['{"__proto__":{}}', /may not set/],
  ['{"exclude":["a"],"exclude":[]}', /twice/],
  ['{"exclude":[1]}', /exclude: expected a list of strings/],
  ['{"dismissed":[{"id":"a"}]}', /dismissed.0.reason/],
  ['{"encoding":"klingon"}', /unknown "encoding"/],
  ['{\n"exclude": ["a"\n', /not valid JSON.*line 3/],
  ['[]', /expected object/],
])('refuses %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a pattern matches however its accents are composed', async () => {
  const config = JSON.stringify({ exclude: ['café.js'.normalize('NFD')], context: null });
  const { files } = await fromPaths(writeFiles(scratch(), { '.coldread.json': config, 'café.js': '' }), '*.js');
  expect(files).toMatchObject([{ unread: { status: 'skipped' } }]);
});
