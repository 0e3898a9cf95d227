/** Lines count from 1, and both ends are included. */
export interface LineRange {
  start: number;
  end: number;
}

/** One version of a text file. */
export interface Content {
  /** Line endings as stored, without a BOM. Lines that a diff does not show are empty, so line numbers hold. */
  readonly text: string;
  /** The lines that are really known. Absent when the whole file is. */
  known?: LineRange[];
  /** The encoding that its byte order mark names, if it has one. */
  mark?: string;
  /** Some bytes could not be decoded. */
  lossy?: boolean;
}

/**
 * One run of changed lines, with no context. A side that has no lines gives the number of the line that follows
 * the gap, so `start + count` is always the first line after the edit.
 */
export interface Edit {
  beforeStart: number;
  beforeCount: number;
  afterStart: number;
  afterCount: number;
}

export interface SourceFile {
  /** Relative to the project, with forward slashes. */
  path: string;
  /** The path as the report gives it back. */
  shownPath: string;
  /** Where a renamed or copied file came from. */
  oldPath?: string;
  /** `whole` is a file that is read in full, not as a change. It has `after` alone, and one edit that adds it all. */
  change: 'whole' | 'added' | 'deleted' | 'modified' | 'renamed' | 'copied';
  /** A link's text is its target, and a submodule's is its commit and a list of those that it brings. */
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  /** Absent for a side that does not exist, and for binary files. */
  before?: Content;
  after?: Content;
  edits: Edit[];
  /** A binary file's bytes, where they are known. */
  beforeBytes?: Uint8Array;
  afterBytes?: Uint8Array;
  /** git's modes, such as "100644", where they are known. */
  beforeMode?: string;
  afterMode?: string;
  /** Set when its content stands for more than it holds: what a review of it has seen. */
  seen?: string;
  /** Set when the file was not read, or must not be. It then has no content. */
  unread?: { status: 'skipped' | 'unreviewed'; why: string };
}

/** The project's files at one point. It never yields a link, or a file that is outside, ignored, excluded or not text. */
export interface Revision {
  list(): Promise<string[]>;
  read(path: string): Promise<string | undefined>;
  /** The files that hold at least one of these literal strings, out of all or of some that `list` gave. */
  search(strings: string[], among?: string[]): Promise<string[]>;
  /** The files that a search of these did not read, as they are too large for context. No text means none can be had. */
  passedOver?(among: string[]): AsyncIterable<{ path: string; text?: string }>;
  /** A search leaves files out, so it cannot show that nothing holds a string. */
  isPartial?: boolean;
}

/** A dismissal as `.coldread.json` and the user's state keep it. */
export interface Dismissal {
  id: string;
  reason: string;
  file?: string;
  title?: string;
  /** A digest of the dismissed code. The dismissal lapses when it changes. */
  code?: string;
}

export interface ProjectConfig {
  exclude: string[];
  perspectives: string[];
  context?: string;
  encoding?: string;
  /** Of titles and descriptions. */
  language?: string;
  failOn?: 'critical' | 'high';
  /** By a rule's id. */
  rules?: Record<string, 'off'>;
  dismissed: Dismissal[];
}

export type Focus = 'all' | 'security';

/** What is reviewed: every kind of input becomes this. */
export interface Subject {
  /** Names the project in stored state: its real folder, or a remote repository's address. */
  project: string;
  /** Turns a project path into the form that the report gives back. */
  show(path: string): string;
  mode: 'change' | 'whole';
  /** Sorted by path, one entry for each. */
  files: SourceFile[];
  /** The reviewed state of the project. Absent when there is none, as for diff text that matches no folder. */
  revision?: Revision;
  /** Where review instructions come from: the base of a change, or else the revision. */
  base?: Revision;
  /** The files that are excluded or otherwise kept back. They are searched for what they load, and never sent. */
  excluded?: Revision;
  /** The target of each symbolic link in the base, by its path. */
  links?: () => Promise<Map<string, string>>;
  config: ProjectConfig;
  /** What the author says of the change: commit messages, or a pull request's title and description. It is data. */
  intent?: string;
  /** Whether earlier findings in this file count although no change to it is listed, as once their code is committed. */
  answersFor?: (path: string) => boolean;
  /** Every review of it lists all of one change, as for a pull request. So a file that has left it was taken back. */
  isWholeChange?: boolean;
  /** Shown with the report. Reading context may add to it, so it is never copied. */
  notes: string[];
}
