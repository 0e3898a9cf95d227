import { posix } from 'node:path';
import type { SourceFile } from '../core/subject.ts';
import type { FileEntry } from './compare.ts';
import { isText } from './text.ts';
import { skipped, unreviewed } from './unread.ts';

/** A name that could be given to a program does not pass for media, whatever the first bytes are. */
const MEDIA_NAME =
  /^\.(?:mp[234g]|mpeg|m4[abpv]|mov|qt|webm|mk[av]|avi|wmv|wma|flv|3g[p2]|og[agv]|opus|wav|flac|aac|ac3|aiff?|amr|midi?|pdf|ai|epub|(?:do[ct]|xl[st]|pp[st])x?|od[tspg]|tiff?|hei[cf]|psd|jxl|icns|eot|ttc|bin|dat|)$/i;
const DOCUMENT = /^application\/(?:pdf|epub|vnd\.(?:openxmlformats-officedocument|oasis\.opendocument))/;
/** Triage proves the usual images and fonts inert. One of those that fails the proof is not to be trusted. */
const OTHER_PICTURE = /^(?:tif|heic|psd|jxl|icns|eot|ttc)$/;
const HEADER_BYTES = 64;

const wide = (name: string) => Buffer.from(name, 'utf16le');

/** Why a file is skipped, if its bytes show audio, video or a document. The first bytes of a large file will do. */
export async function whySkippedAsMedia(entry: FileEntry, content?: Uint8Array): Promise<string | undefined> {
  const extension = posix.extname(entry.path);
  if (!content || !MEDIA_NAME.test(extension) || isText(content)) return undefined;
  if (entry.afterMode === '100755' && /^(?:\.bin|\.dat|)$/.test(extension)) return undefined;
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const { fileTypeFromBuffer } = await import('file-type');
  const { ext = '', mime = '' } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  const kind =
    /^(?:audio|video)(?=\/)/.exec(mime.replace('application/ogg', 'audio/'))?.[0] ??
    (OTHER_PICTURE.test(ext) ? 'an image or font' : undefined);
  // Installers share the container of old Office files, and macros are programs.
  const isOldOffice =
    ext === 'cfb' && ['WordDocument', 'Workbook', 'PowerPoint Document'].some((name) => bytes.includes(wide(name)));
  if (!(kind || isOldOffice || DOCUMENT.test(mime)) || carriesProgram(bytes, ext)) return undefined;
  return `${kind ?? 'a document'} (${isOldOffice ? 'Office' : ext}), by its bytes, which no model reads`;
}

const PHP_TAG = /<\?(?:php\s?|=[ -~]{12}|= ?(?:[$`][\w$]{0,2}|\w{3,}\())/gi;
/** A shorter match turns up in a large recording by chance. */
const SHORTEST_TAG_IN_MEDIA = 6;

/** PHP runs its tag wherever that stands in a file, so a valid picture or video can be a program too. */
export function carriesPhp(bytes: Buffer, shortest = 0): boolean {
  for (const [tag] of bytes.toString('latin1').matchAll(PHP_TAG)) if (tag.length >= shortest) return true;
  return false;
}

function carriesProgram(bytes: Buffer, format: string): boolean {
  if (carriesPhp(bytes, SHORTEST_TAG_IN_MEDIA)) return true;
  if (['vbaProject.bin', 'META-INF/MANIFEST.MF', wide('_VBA_PROJECT')].some((mark) => bytes.includes(mark)))
    return true;
  // A script runs whatever its first line says. A PDF may be all text, but then it has a PDF's parts.
  if (format === 'pdf') {
    const hasParts = /\d\s+obj\b/.test(bytes.toString('latin1', 0, 2000)) && bytes.includes('endobj');
    return !hasParts && isText(bytes.subarray(1));
  }
  return bytes.length > 2 * HEADER_BYTES && isText(bytes.subarray(HEADER_BYTES));
}

/** A file that is too large to read, or no text: skipped if it is media, and otherwise unreviewed for `cause`. */
export async function mediaOrUnreviewed(
  entry: FileEntry,
  bytes: Uint8Array | undefined,
  cause: string,
): Promise<SourceFile> {
  const why = await whySkippedAsMedia(entry, bytes);
  return why ? skipped(entry, why) : unreviewed(entry, cause);
}
