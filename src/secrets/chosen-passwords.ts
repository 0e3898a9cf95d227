// Passwords that a person chose look like words, so only their place gives them away. They are masked, not reported.
import { once } from '../core/memoize.ts';
import { keywordFinder, linesAround } from './keywords.ts';
import { looksChosen, mayBePassword } from './passwords.ts';
import { namesSetting } from './secret-names.ts';
import { groupSpan, lineBefore, matchAt, shifted, type Span, textAt } from './secret.ts';
import { isPlace } from './settings.ts';
import { type Format, valueAround } from './value-syntax.ts';

const source = String.raw;
/** A shell's word. */
const VALUE = source`(?:\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200})'|([^\s"'\x60<>|;&=\\(),[\]-][^\s"'\x60<;\\]{0,200})(?![^\s"'\x60<;\\]| [a-z]+ [a-z]+ [a-z]))`;
/** Between an option and its value: in a shell, in an array, or in a YAML list. */
const THEN = source`(?:=| {1,40}|["'], ?(?=["'])|["']?,?\r?\n {0,40}(?:- |(?=["'])))`;
const LATER = source`\b[^\n|;&]{0,200}?[ "']`;

const USER = source`[A-Za-z][\w$#]{0,40}`;
const AFTER_SLASH = source`(?:\\?"([^"\n]{1,100}?)\\?"|([^\s"'\x60/@\\;]{1,100})(?![^\s"'\x60@\\;]))`;
/** Oracle's `user/password`, with or without `@database`. */
const SLASH_LOGIN = `${USER}/${AFTER_SLASH}`;

/** A pattern has the password in its first group that takes part. If it has clues, only their lines are tried. */
const COMMANDS: [clues: string, pattern: string][] = [
  [
    'pass pw secret token key masterauth',
    source`(?<![\w-])--?(?!no-|ask-)[\w-]{0,30}(?:(?<!by|first-|second-|one-|two-)pass(?:w(?:or)?d|phrase)?|pwd?|secret|token|api-?key|masterauth)${THEN}${VALUE}`,
  ],
  [
    'pass masterauth pw psk',
    source`\b(?:requirepass|masterauth|rootpw|bindpw|auth_pass|wpa_passphrase|psk|insecure-password)(?: ?= ?| {1,40})${VALUE}`,
  ],
  ['password', source`password(?<=^[ \t]{0,40}password)[ \t]{1,40}${VALUE}(?=\r?$)`],
  ['-u -U', source`(?<![\w-])-[uU] ?\S{1,60} -[pP] ?(?!\d{2,5}\b)${VALUE}`],
  ['mysql mariadb 7z rar', source`\b(?:(?:mysql|mariadb)[\w-]{0,10}|7za?|(?:un)?rar)${LATER}-p${VALUE}`],
  [
    'sshpass mongo login',
    source`\b(?:sshpass|mongo(?:sh|dump|restore|import|export)?|(?:docker|podman|registry|az|oc|cf) login)${LATER}-p${THEN}${VALUE}`,
  ],
  ['-cli', source`\b(?:redis|valkey)-cli${LATER}-a${THEN}${VALUE}`],
  ['-P', source`\b(?:sqlcmd|bcp|(?:un)?zip|ipmitool|mosquitto_\w+)${LATER}-P${THEN}${VALUE}`],
  ['ldap', source`\bldap[a-z]{3,8}${LATER}-w${THEN}${VALUE}`],
  [
    'passwd rabbitmqctl',
    source`\b(?:htpasswd -\w*b\w*|rabbitmqctl (?:add_user|change_password)|mosquitto_passwd -b) (?:\S{1,100} ){1,2}${VALUE}(?= ?(?:[\r\n&;>|]|$))`,
  ],
  [
    'sqlplus SQLPLUS sqlldr expdp impdp rman dgmgrl sqlcl userid USERID',
    source`\b(?:sqlplus|SQLPLUS|sqlldr|expdp|impdp|rman|dgmgrl|sqlcl|userid|USERID)\b(?:[^\n|;&<>]{0,100}?[ "'=])??[ "'=]?(?<=[ "'=])${SLASH_LOGIN}(?<!\.(?:sql|ctl|log|par|dmp))`,
  ],
  ['conn CONN', source`^[ \t]{0,40}(?:SQL> )?(?:conn(?:ect)?|CONN(?:ECT)?) ${SLASH_LOGIN}`],
  // Without such a lead or a port, `a/b@c` is a package and its version.
  [
    '',
    source`/(?<=(?:jdbc:oracle:\w{1,8}:|\b(?:sql|exp|imp) |(?:[Cc]onn|CONN|dsn|DSN|[Oo]racle|ORA|[Ll]og[io]n|LOG[IO]N|db_|DB_|DATABASE)[\w.]{0,30}["']? ?[=:(] ?)["']?${USER}/)${AFTER_SLASH}(?=@)`,
  ],
  ['', source`/(?<=(?:^|[\s"'=(])\w{1,40}/)([^\s"'/@]{1,100})@(?://|\(DESC|[\w.-]{1,100}:\d{2,5}[/:])`],
  [
    'smb rpcclient lftp',
    source`\b(?:smb[a-z]{3,8}|rpcclient|lftp)${LATER}(?:-[Uu] ?|--user[= ])["']?[\w.\\/@-]{1,60}[%,]([^\s"']{1,200})`,
  ],
  [
    'assw assph PASSWORD ecret <pass <pwd',
    source`<(?:[\w.:-]{0,40}(?:[Pp]ass(?:w(?:or)?d|phrase)|PASSWORD|[Ss]ecret)|pass|pwd)(?: [^<>\n]{0,100})?>\s{0,80}([^\s<>]{1,200})\s{0,80}</`,
  ],
  // A path of names and values. With no user before it, a word after `password` is a route, such as `reset`.
  [
    '/pass /pw',
    source`/(?:user(?:name)?|login|u)/[\w.@%-]{1,60}/(?:pass(?:w(?:or)?d)?|pwd?)/(?!(?:reset|change|update|edit|forgot|new|confirm|verify)\b)([^\s"'\x60/?<>)]{1,100})`,
  ],
  ['{noop}', source`\{noop\}([^\s"'\x60<]{1,200})`],
  ['pass:', source` -pass(?:in|out|word)? ["']?pass:([^\s"']{1,200})`],
  ['sig Signature', source`[?&](?:sig|[\w-]{0,10}[Ss]ignature)=([\w%+/=-]{8,400})`],
  ['from-literal', source`--from-literal[= ]["']?[\w.-]{1,60}=${VALUE}`],
  [
    'passw sudo',
    source`\b(?:echo|printf) (?:-n |["']%s["'] )?["']?(?:\w{1,40}:)?([^\s"']{1,200})["']? ?\|[^\n|]{0,200}(?:passw|sudo -S)`,
  ],
  [
    'btoa encode Buffer.from',
    source`\b(?:btoa|b64encode|base64_encode|encode64|Buffer\.from)\(b?["'][\w.@-]{1,60}:([^\s"']{1,200})["']`,
  ],
  ['cookieParser IDENTIFIED', source`(?:\bcookieParser\(|\bIDENTIFIED WITH \w{1,40} BY )["']([^"'\n]{1,200})["']`],
  ['toCharArray', source`["']([^"'\n]{1,200})["']\.toCharArray\(\)\)`],
  ['assword', source`[Pp]assword(?: is:?|\*\*:|:\*\*|:) \x60([^\s\x60]{1,100})\x60`],
];
const commands = COMMANDS.map(([clues, pattern]) => ({
  clues: clues.split(' ').filter(Boolean),
  pattern: new RegExp(pattern, 'dgm'),
}));
const clueFinder = once(() => keywordFinder(commands.map(({ clues }) => clues)));
/** How far past its clue's line a pattern may look, as for a value on a line of its own. */
const REACH = 170;

/**
 * Calls that take a user and then a password. Those in the group take an address first. Like other patterns here, it
 * starts at its rarest sign and looks back, which is several times faster.
 */
const LOGIN_CALL =
  /(?:[([]| (?=["']))(?<=(?:log_?[io]n|sign_?in|authenticat(?:e|ion|ionToken)|(?:basic|digest|plain|ntlm|proxy)_?auth|credentials?|bind_s|\bauth ?[=:] ?|(connect(?:ion)?|\bPDO|\bmysqli|\bFTP(?:_TLS)?)).)/gi;
const ARGUMENT =
  /\s{0,80}(?:(?:Some\()?b?(?:"([^"\n]{0,200})"|'([^'\n]{0,200})')\)?|[^,()"'\n]{1,100}(?:\([^()\n]{0,100}\))?)(,?)/dy;

const DIGIT_IN_WORD = /\d(?:(?<=[A-Za-z][!@#$%&*?_-]?\d)|[A-Za-z]{3})/g;
const OF_LOGINS = /passw|pwd|pass\b|secret|credential|log_?in|auth(?!or)|\busers?\b|["'](?:admin|root)["':]/i;
/** Capitals, digits and a sign meet only in a password. */
const MEETS_POLICY =
  /^(?=.*[A-Z])(?=.*[a-z])(?:.*\d[!@#$%&*]{1,3}$|.*[!@#&*]\d+$|.*!.|[A-Za-z]+[@$].*[a-z].*\d|[A-Z][a-z\d]+!$)/;

export const findChosenPasswords = (text: string, format: Format): Span[] => [
  ...[...inCommands(text), ...inLoginCalls(text)].filter((span) => {
    const value = textAt(text, span);
    return (
      mayBePassword(value) &&
      !isPlace(value) &&
      !/^[A-Z_]+$|^\d+:\d+$|^\w+(?:\.[A-Za-z]\w+){2,}$|\$\{?[A-Za-z_]{3}/.test(value)
    );
  }),
  ...byShape(text, format),
  ...inUrlPaths(text),
];

function* inCommands(text: string): Generator<Span> {
  const offsets = clueFinder()(Buffer.from(text, 'latin1'));
  for (const [index, { clues, pattern }] of commands.entries()) {
    const found = offsets[index]?.filter((offset) => clues.some((clue) => text.startsWith(clue, offset))) ?? [];
    for (const stretch of clues.length ? linesAround(text, found, REACH) : [{ start: 0, end: text.length }]) {
      const lines = textAt(text, stretch);
      for (let match = matchAt(pattern, lines, 0); match; match = pattern.exec(lines)) {
        const span = groupSpan(match);
        if (span) yield shifted(span, stretch.start);
      }
    }
  }
}

function* inLoginCalls(text: string): Generator<Span> {
  for (const { 0: call, 1: takesAddress, index } of text.matchAll(LOGIN_CALL)) {
    let offset = index + call.length;
    for (const mayHoldIt of [false, !takesAddress, true]) {
      const argument = matchAt(ARGUMENT, text, offset);
      const literal = groupSpan(argument);
      if (literal && mayHoldIt && !textAt(text, literal).includes(' ')) yield literal;
      if (!argument?.[3]) break;
      offset += argument[0].length;
    }
  }
}

/** Values shaped like a password, anywhere if the shape is unmistakable, and otherwise near talk of logins. */
function* byShape(text: string, format: Format): Generator<Span> {
  for (let next = 0, match; (match = matchAt(DIGIT_IN_WORD, text, next));) {
    const { word, isQuoted } = valueAround(text, match.index);
    next = word.end;
    if (word.end - word.start < 7 || word.end - word.start > 200) continue;
    for (const { 0: field, index } of textAt(text, word).matchAll(/(?<![^:=,<>|])[^:=,<>|]{7,40}(?![^,<|])/g)) {
      if (!looksChosen(field)) continue;
      const start = word.start + index;
      const span = { start, end: start + field.length };
      if (MEETS_POLICY.test(field) || ((isQuoted || format !== 'code') && isAmongLogins(text, span))) yield span;
    }
  }
}

const URL_PATH = /(?::\/\/[^\s"'`/]{1,200}|["'`}]|\b(?:GET|POST|PUT) )(\/[^\s"'`<>?)]{7,400})/dg;
const LEADS_TO_SECRET =
  /\/(?:[\w-]*(?:pass(?:w(?:or)?d)?|pwd|secret|token|key|hook)s?|log_?in|sign_?in|auth)(?:\/[^/]+)?\/$/i;

/** A step of a path that is shaped like a password: unmistakably, or soon after a step that speaks of one. */
function* inUrlPaths(text: string): Generator<Span> {
  for (const match of text.matchAll(URL_PATH)) {
    const { 1: path = '' } = match;
    const offset = groupSpan(match)?.start ?? 0;
    for (const { 0: step, index } of path.matchAll(/[^/]{7,}/g)) {
      const value = step.replace(/%2[1346A]|%40/gi, '!');
      if (looksChosen(value) && (MEETS_POLICY.test(value) || LEADS_TO_SECRET.test(path.slice(0, index))))
        yield { start: offset + index, end: offset + index + step.length };
    }
  }
}

/** The two lines above a value count too, as they hold the head of a call or a table. */
function isAmongLogins(text: string, { start, end }: Span): boolean {
  const [after = ''] = text.slice(end, end + 60).split('\n', 1);
  const [, name = ''] = /([\w-]{1,40})["']? ?(?:=>?|:) ?["']?$/.exec(lineBefore(text, start, 50)) ?? [];
  const isName = /^["']?(?::|\]| ?=)/.test(after) && !/^["']\](?! ?=)/.test(after);
  const isIdentifier = /[a-z]{2}[A-Z][a-z]{2}.*[A-Za-z]$|-\w+-/.test(text.slice(start, end));
  if (isName || isIdentifier || namesSetting(name) || /^(?:class|id|for)$/.test(name)) return false;
  const above = text.slice(Math.max(0, start - 160), start).split('\n');
  return OF_LOGINS.test(`${above.slice(-3).join('\n')} ${after}`);
}
