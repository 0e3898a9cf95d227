import { posix } from 'node:path';
import { carriesPhp } from '../input/media.ts';

/** Whether the bytes are laid out as the format demands, from the first to the last. */
type LayoutTest = (bytes: Buffer) => boolean;

const at = (bytes: Buffer, offset: number, mark: string) =>
  bytes.toString('latin1', offset, offset + mark.length) === mark;

/** Follows length-prefixed blocks, which must end exactly where the file does. */
function blocksFill(bytes: Buffer, start: number, overhead: number): boolean {
  let offset = start;
  while (offset + 8 <= bytes.length) offset += Math.max(8, bytes.readUInt32BE(offset) + overhead);
  return offset === bytes.length;
}

/** Whether the last of a directory's 16-byte records ends where the file does, give or take padding. */
function recordsFill(bytes: Buffer, start: number, count: number, read: (offset: number) => number): boolean {
  if (!count || start + count * 16 > bytes.length) return false;
  let end = 0;
  for (let record = start; record < start + count * 16; record += 16)
    end = Math.max(end, read(record + 8) + read(record + 12));
  return end <= bytes.length && bytes.length - end < 4;
}

const png: LayoutTest = (bytes) =>
  at(bytes, 0, '\x89PNG\r\n\x1a\n') &&
  at(bytes, 12, 'IHDR') &&
  at(bytes, bytes.length - 8, 'IEND') &&
  blocksFill(bytes, 8, 12);
const jpeg: LayoutTest = (bytes) => at(bytes, 0, '\xff\xd8\xff') && at(bytes, bytes.length - 2, '\xff\xd9');
const gif: LayoutTest = (bytes) =>
  (at(bytes, 0, 'GIF87a') || at(bytes, 0, 'GIF89a')) && at(bytes, bytes.length - 2, '\0;');
const webp: LayoutTest = (bytes) =>
  at(bytes, 0, 'RIFF') && at(bytes, 8, 'WEBPVP8') && bytes.readUInt32LE(4) + 8 === bytes.length;
const avif: LayoutTest = (bytes) => at(bytes, 4, 'ftypavi') && blocksFill(bytes, 0, 0);
const bmp: LayoutTest = (bytes) => at(bytes, 0, 'BM') && bytes.readUInt32LE(2) === bytes.length;
const icon: LayoutTest = (bytes) =>
  at(bytes, 0, '\0\0\x01\0') && recordsFill(bytes, 6, bytes.readUInt16LE(4), (offset) => bytes.readUInt32LE(offset));
const woff: LayoutTest = (bytes) =>
  (at(bytes, 0, 'wOFF') || at(bytes, 0, 'wOF2')) && bytes.readUInt32BE(8) === bytes.length;
const openType: LayoutTest = (bytes) =>
  ['\0\x01\0\0', 'OTTO', 'true'].some((mark) => at(bytes, 0, mark)) &&
  recordsFill(bytes, 12, bytes.readUInt16BE(4), (offset) => bytes.readUInt32BE(offset));

const IMAGE = /^\.(?:a?png|jpe?g|gif|webp|avif|bmp|ico)$/i;
const FONT = /^\.(?:woff2?|ttf|otf)$/i;
/** A valid picture can also be a page or an archive. */
const PAGE = /<script|<html/i;
const ARCHIVE_END = 'PK\x05\x06\0\0';

/** What the file is, if both its name and its bytes say so. */
export function imageOrFontOf(path: string, content: Uint8Array | undefined): 'image' | 'font' | undefined {
  if (!content || content.length < 16) return undefined;
  const [bytes, extension] = [Buffer.from(content.buffer, content.byteOffset, content.length), posix.extname(path)];
  const passes = (checks: LayoutTest[]) =>
    checks.some((check) => check(bytes)) &&
    !carriesPhp(bytes) &&
    !PAGE.test(bytes.toString('latin1')) &&
    !bytes.includes(ARCHIVE_END, 0, 'latin1');
  if (IMAGE.test(extension) && passes([png, jpeg, gif, webp, avif, bmp, icon])) return 'image';
  return FONT.test(extension) && passes([woff, openType]) ? 'font' : undefined;
}
