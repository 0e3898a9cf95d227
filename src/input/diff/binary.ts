import { inflateSync } from 'node:zlib';
import { MAX_FILE_BYTES } from '../limits.ts';
import { badDiff, peek, type Cursor } from './patch.ts';

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const DATA_LINE = /^[A-Za-z](?:[!-~]{5})+$/;

/**
 * Reads one block of a "GIT binary patch". A delta gives no bytes, and nor does a block that would inflate past
 * `room`, the bytes that the diff may still unpack.
 */
export function readBinaryBlock(cursor: Cursor, room: number): Buffer | undefined {
  const [, method, length] = /^(literal|delta) (\d+)$/.exec(peek(cursor)) ?? [];
  if (!method) return undefined;
  const lines = [];
  for (cursor.at++; DATA_LINE.test(peek(cursor)); cursor.at++) lines.push(peek(cursor));
  if (peek(cursor) === '') cursor.at++;
  const size = Number(length);
  if (method === 'delta' || size > Math.min(room, MAX_FILE_BYTES)) return undefined;
  try {
    const bytes = inflateSync(Buffer.concat(lines.map(decodeLine)), { maxOutputLength: size + 1 });
    if (bytes.length === size) return bytes;
  } catch {
    // Reported below, like data of the wrong length.
  }
  throw badDiff(cursor, 'ends a binary patch that is damaged or cut short');
}

/** A letter gives the number of bytes, and each five digits of base 85 give four of them. */
function decodeLine(line: string): Buffer {
  const bytes = Buffer.allocUnsafe(((line.length - 1) / 5) * 4);
  for (let group = 0; group * 4 < bytes.length; group++) {
    let value = 0;
    for (let digit = 1; digit <= 5; digit++) value = value * 85 + DIGITS.indexOf(line.charAt(group * 5 + digit));
    bytes.writeUInt32BE(value, group * 4);
  }
  return bytes.subarray(0, DIGITS.indexOf(line.charAt(0)) - DIGITS.indexOf('A') + 1);
}
