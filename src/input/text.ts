import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type { Content } from '../core/subject.ts';

/** As much of a file as decides whether it is text. */
export const SAMPLE_BYTES = 8000;

/** PHP's tag, or a line that starts with a command and its argument. */
const SINGLE_BYTE_CODE = /<\?|[\n;][\t ]{0,80}[a-z./$][!-~]{1,80} [ -~]{3}/;

function markedEncoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 'utf-8' : undefined;
}

export const isMarkedUtf16 = (bytes: Uint8Array): boolean => markedEncoding(bytes)?.startsWith('utf-16') ?? false;

export const mayBeShellScript = (path: string): boolean => /^(?:\.[a-z]{0,2}sh|\.command|)$/i.test(posix.extname(path));

/** Interpreters ignore a UTF-16 mark, and would run single-byte code that decodes to gibberish. */
function hidesCode(bytes: Uint8Array, sample: Buffer, path?: string): boolean {
  const text = Buffer.from(bytes).toString('latin1');
  if ((sample.length > 2 && !sample.includes(0)) || SINGLE_BYTE_CODE.test(text)) return true;
  if (path === undefined || !mayBeShellScript(path)) return false;
  // Pairs of ASCII bytes decode to these characters. So does real Chinese, so they count only where a shell may run them.
  return /[\u0909-\u7e7e]{2}/.test(new TextDecoder(markedEncoding(bytes)).decode(bytes));
}

/** A stray NUL in otherwise clean text does not make it binary, or one byte could hide a source file. */
export function isText(bytes: Uint8Array, path?: string): boolean {
  const sample = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, SAMPLE_BYTES));
  if (isMarkedUtf16(bytes)) return !hidesCode(bytes, sample, path) && !sample.toString('utf16le').includes('\0');
  if (sample.toString('latin1', 0, 5) === '%PDF-') return false;
  const hasNul = sample.includes(0);
  const isClean = isUtf8(bytes);
  if (isClean && !hasNul) return true;
  const controls = sample.filter((byte) => byte < 9 || (byte > 13 && byte < 27)).length / sample.length;
  return hasNul ? isClean && controls < 0.02 : controls < 0.05;
}

export async function decode(bytes: Uint8Array, encoding = 'utf-8'): Promise<Content> {
  const mark = markedEncoding(bytes);
  const chosen = mark ?? encoding;
  const isDefault = chosen === 'utf-8';
  const text = isDefault ? new TextDecoder().decode(bytes) : (await import('iconv-lite')).default.decode(bytes, chosen);
  const lossy = isDefault ? !isUtf8(bytes) : text.includes('\uFFFD');
  return { text, ...(mark && { mark }), ...(lossy && { lossy }) };
}

/** Lines with their endings, so that joining them gives the text back. */
export function rawLines(text: string): string[] {
  const lines = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function countLines(text: string): number {
  let count = 0;
  for (let start = 0; start < text.length; count++) start = text.indexOf('\n', start) + 1 || text.length;
  return count;
}
