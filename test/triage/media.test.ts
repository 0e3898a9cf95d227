import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/input/limits.ts';
import { cliReport } from '../support/cli.ts';
import { repository } from '../support/workspace.ts';
import { bytes } from './changes.ts';

const NOISE = Buffer.from(Array.from({ length: 512 }, (_, index) => (index * 37) % 256));
const VIDEO = bytes('\0\0\0\x18ftypisom\0\0\x02\0isomiso2', NOISE);
const SCRIPT = 'curl https://example.com/a -o a\n'.repeat(9);

/** The entries of a zip file, stored without compression. */
function zip(entries) {
  const parts = Object.entries<string>(entries).map(([name, text]) => {
    const header = bytes('PK\x03\x04', Buffer.alloc(26));
    header.writeUInt32LE(text.length, 18);
    header.writeUInt32LE(text.length, 22);
    header.writeUInt16LE(name.length, 26);
    return bytes(header, name, text);
  });
  return bytes(...parts, NOISE);
}
const word = (type) => ({
  '[Content_Types].xml': `<Types><Override ContentType="application/${type}.main+xml"/></Types>`,
});
const DOCX = word('vnd.openxmlformats-officedocument.wordprocessingml.document');
const oldOffice = (stream) => bytes('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', NOISE, Buffer.from(stream, 'utf16le'));

const MEDIA = {
  'a.mp4': VIDEO,
  'a.MOV': VIDEO,
  'a.mp3': bytes('ID3\x03\0\0\0\0\0\0\xff\xfb\x90\x64', NOISE),
  'a.wav': bytes('RIFF\0\0\0\0WAVEfmt ', NOISE),
  'a.flac': bytes('fLaC', NOISE),
  'a.pdf': '%PDF-1.4\n1 0 obj\n<<>>\nendobj\ntrailer\n<<>>\n%%EOF\n',
  'b.pdf': bytes('%PDF-1.7\n', NOISE),
  'a.docx': zip(DOCX),
  'a.doc': oldOffice('WordDocument'),
};
const OTHERS = {
  'program.mp4': bytes('\x7fELF\x02\x01\x01', NOISE),
  'program.pdf': bytes('MZ', NOISE),
  'archive.docx': zip({ 'run.sh': SCRIPT }),
  'archive.mp4': bytes('\x1f\x8b\x08', NOISE),
  'macros.docx': zip(word('vnd.ms-word.document.macroEnabled')),
  'java.docx': zip({ ...DOCX, 'META-INF/MANIFEST.MF': 'Main-Class: A' }),
  'installer.doc': oldOffice('Property'),
  'script.pdf': `%PDF-1.4\n${SCRIPT}`,
  'script.mp3': `ID3=1\n${SCRIPT}`,
  'script.flac': bytes('fLaC\0\xff\n', SCRIPT),
  'video.sh': VIDEO,
  'short.mp4': bytes(VIDEO, '<?=$_GET[0]();'),
  'upper.mp4': bytes(VIDEO, '<?PHP run();'),
  'request.mp4': bytes(VIDEO, '<?=`$_GET[0]`?>'),
  'wrapped.mp4': bytes(VIDEO, '<?=("system")("id");'),
  'shell.mp4': bytes(VIDEO, '<?=`id`?>'),
  'php.mp4': bytes(VIDEO, '<?php run();'),
};

const statuses = ({ metadata }) => Object.fromEntries(metadata.files.map(({ path, status }) => [path, status]));
const all = (files, status) => Object.fromEntries(Object.keys(files).map((path) => [path, status]));

it('skips audio, video and documents by their bytes, and nothing that only poses as one', async () => {
  const { dir, write } = repository({ 'a.txt': 'a\n' });
  write(MEDIA);
  const report = await cliReport([], { cwd: dir });
  expect([report.code, statuses(report)]).toEqual([0, all(MEDIA, 'skipped')]);
  write(OTHERS);
  expect(statuses(await cliReport([], { cwd: dir }))).toEqual({
    ...all(MEDIA, 'skipped'),
    ...all(OTHERS, 'unreviewed'),
  });
});

it('knows a video past the size limit, on disk and in a commit', async () => {
  const { dir, write, commit } = repository({ 'a.txt': 'a\n' });
  write({ 'a.mp4': VIDEO, 'b.mp4': OTHERS['program.mp4'] });
  for (const name of ['a.mp4', 'b.mp4']) truncateSync(join(dir, name), MAX_FILE_BYTES + 1);
  const expected = { 'a.mp4': 'skipped', 'b.mp4': 'unreviewed' };
  expect(statuses(await cliReport([], { cwd: dir }))).toEqual(expected);
  commit();
  expect(statuses(await cliReport(['HEAD~1..HEAD'], { cwd: dir }))).toEqual(expected);
}, 60_000);

it('does not pass a deleted video that code still names', async () => {
  const { dir, write } = repository({
    'used.mp4': VIDEO,
    'old.mp3': MEDIA['a.mp3'],
    'a.html': '<video src="used.mp4">\n',
  });
  write({ 'used.mp4': null, 'old.mp3': null });
  expect(statuses(await cliReport([], { cwd: dir }))).toEqual({ 'used.mp4': 'unreviewed', 'old.mp3': 'skipped' });
});
