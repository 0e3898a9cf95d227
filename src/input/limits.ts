import { UserError } from '../core/errors.ts';
import { isText } from './text.ts';

const MB = 1024 * 1024;

// A diff and a single file are each read whole. At these sizes a review stays inside the default heap.
export const MAX_DIFF_BYTES = 64 * MB;
export const MAX_FILE_BYTES = 50 * MB;
const MAX_TOTAL_BYTES = 200 * MB;
const MAX_FILES = 100_000;
/** Larger files are data or bundles, and are no use as context. */
export const MAX_CONTEXT_BYTES = 2 * MB;

export const megabytes = (bytes: number): string => `${bytes / MB} MB`;

export const overLimit = (what: string): UserError =>
  new UserError(`${what}, which is the limit. Review it in parts, or leave generated files out.`);

export const diffTooLarge = (): UserError => overLimit(`The diff is larger than ${megabytes(MAX_DIFF_BYTES)}`);

export function checkFileCount(count: number): void {
  if (count > MAX_FILES) throw overLimit(`There are more than ${MAX_FILES} files`);
}

/** What a file adds to the total. Media and other binary files stay outside the heap, and are never split into lines. */
export const weightOf = (bytes: Uint8Array): number => (isText(bytes) ? bytes.length : bytes.length / 10);

export function checkTotalSize(bytes: number): void {
  if (bytes > MAX_TOTAL_BYTES) throw overLimit(`The files hold more than ${megabytes(MAX_TOTAL_BYTES)}`);
}
