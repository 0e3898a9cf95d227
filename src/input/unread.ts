import { isCredentialFile } from '../rules/secrets/credential-files.ts';
import { describeFile, type FileEntry } from './compare.ts';
import type { SourceFile } from './subject.ts';

const DATA_FILE =
  /\.(csv|tsv|psv|jsonl|ndjson|log(\.\d+)?|har|dump|dmp|bak|mbox|eml|vcf|ldif|sqlite3?|db|rdb|parquet|xlsx?)$|(^|[/._-])(dump|backup)([._-][\d._-]*)?\.(sql|json|xml)$/i;

export const isDataFile = (path: string): boolean => DATA_FILE.test(path);

/** Stays on the machine while it is untracked, unless the user names it. */
export const isPrivateFile = (path: string): boolean => isCredentialFile(path) || isDataFile(path);

export const EXCLUDED = 'excluded by .coldread.json';
export const PRIVATE = 'an untracked env, credential or data file, which is never sent unless it is named';
export const NESTED_REPOSITORY = 'a repository of its own, which must be reviewed from inside it';

export const skipped = (entry: FileEntry, why: string): SourceFile => ({
  ...describeFile(entry),
  unread: { status: 'skipped', why },
});

export const withExcludeAdvice = (cause: string): string =>
  `${cause}; to leave it out, add it to "exclude" in .coldread.json`;

export const unreviewed = (entry: FileEntry, cause: string): SourceFile => ({
  ...describeFile(entry),
  unread: { status: 'unreviewed', why: withExcludeAdvice(cause) },
});
