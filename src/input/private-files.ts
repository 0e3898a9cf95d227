import { isCredentialFile, isDataFile } from '../lang/path-roles.ts';
import { decode, isText } from './text.ts';
import { readWorkingFile } from './working-file.ts';

/** The name alone keeps an untracked file out of the context. To be skipped, its content must agree: see `isPrivateFile`. */
export const hasPrivateName = (path: string): boolean => isCredentialFile(path) || isDataFile(path);

const JUDGED_BYTES = 64 * 1024;

const PROGRAM_START = /^\s*(#!\s*\/|<\?php|<script\b|@echo off)/i;
/** A line of a program. Rows, log entries and settings start with a value, a time or a name and "=". */
const STATEMENT = new RegExp(
  [
    /(import|package|using|from \S+ import|def|class|function|func|fn|const|let|var|return|public|private|async|await) [\w{*'"(]/,
    /export (default|const|function|class|async|\{)|module\.exports\b|#include\b/,
    /(if|for|while|else|elif|try|switch)\b.*([{:]|then|do)$|[\w$.]+\(.*\)[;{ ]*$/,
    /(DROP|ALTER|TRUNCATE|GRANT|CREATE|DELETE FROM|UPDATE|SELECT) .*;$/,
    /(sudo|rm|curl|wget|eval|source|exec|sh|bash|chmod|cp|mv|ssh|git|docker|kubectl|npm|python3?|node|echo|cd) [^=:]/,
  ]
    .map(({ source }) => `^(?:${source})`)
    .join('|'),
);
const SUBSTITUTION = /^(export )?\w+="?(\$\(|`)[\w./-]+ /;

/** The banner of a tool that dumps databases, or rows of literal values. */
const DUMP_BANNER = /^(-- (\w+ ){1,3}dump\b|-- Dumped |PRAGMA foreign_keys=OFF;|\/\*!40\d{3} )/im;
const DUMPED_ROWS = /^((INSERT|REPLACE) [^;]{1,2000}?\bVALUES\s*\(|COPY .* FROM stdin;)/im;
const CHANGES_ROWS = /^\s*(DELETE FROM|UPDATE \S+ SET|GRANT|DROP DATABASE)\b/im;
/** A list of objects, or of like elements. */
const RECORDS = /^\s*\[|[[}]\s*\{|<\/([\w:-]+)>\s*<\1[\s>]|<(row|record|item|entry)[\s>]/;

/** A manifest or a playbook that refers to secrets, and holds none. */
const REFERS_TO_SECRETS = /^kind: *["']?(?!Secret\b|Config\b|List\b)\w|^(- +| +)?(tasks|jobs): *$|"Statement" *:/m;
const HOLDS_SECRETS = /^kind: *["']?Secret\b/m;
const SECRET_VALUE =
  /(pass|pwd|secret|token|key|auth|cred)[\w.-]*["']?\s*[:=]\s*(["'][^\s"']+["']|[^\s"']+\s*$)|:\/\/[^\s/]+:[^\s/]+@|[a-z\d+/]{24}|PRIVATE KEY/im;

/** Whether a file is the data or the credentials that its name promises. Anything else is reviewed like any file. */
export async function isPrivateFile(path: string, place: string | undefined): Promise<boolean> {
  if (!hasPrivateName(path)) return false;
  const file = readWorkingFile(place, JUDGED_BYTES);
  if (!('bytes' in file) || !isText(file.bytes)) return true;
  const { text } = await decode(file.bytes);
  if (PROGRAM_START.test(text)) return false;
  const name = path.toLowerCase().replace(/\.bak$/, '');
  if (name.endsWith('.sql')) return DUMP_BANNER.test(text) || (DUMPED_ROWS.test(text) && !CHANGES_ROWS.test(text));

  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 300))
    .filter((line) => /\w/.test(line) && !/^(#|\/\/)(?!include)/.test(line));
  const statements = lines.filter((line) => STATEMENT.test(line) || SUBSTITUTION.test(line)).length;
  if (isCredentialFile(name) || isCredentialFile(path)) return !statements && holdsCredentials(name, text);
  if (/\.(json|xml)$/.test(name) && isDataFile(name)) return RECORDS.test(text);
  // A log may quote a line of code here and there.
  return statements <= lines.length / 3;
}

/** Formats that also serve for other things have to show a sign of a secret. */
function holdsCredentials(name: string, text: string): boolean {
  if (!/\.(json|ya?ml|toml|ini|properties|tfvars|cnf|npmrc|yarnrc|pypirc)$/.test(name)) return true;
  if (REFERS_TO_SECRETS.test(text) && !HOLDS_SECRETS.test(text)) return false;
  return /secret|credential|\.env/.test(name) || SECRET_VALUE.test(text);
}
