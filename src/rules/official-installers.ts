import { DOWNLOADER } from './remote-code.ts';

const OFFICIAL_INSTALLER =
  /https:\/\/(?:sh\.rustup\.rs|get\.docker\.com|(?:deb|rpm)\.nodesource\.com|astral\.sh|bun\.sh|deno\.land\/(?:x\/install\/)?install\.sh|get\.pnpm\.io|install\.python-poetry\.org|bootstrap\.pypa\.io|getcomposer\.org|get\.sdkman\.io|get\.helm\.sh|mise\.run|pyenv\.run|dot\.net|aka\.ms|raw\.githubusercontent\.com\/(?:nvm-sh|Homebrew|golangci|helm))(?![\w.@:-])/;
/** Setup scripts often take a version from a variable. Its value is not known here, and is left to the model. */
const VERSION = String.raw`\$(?=\w*(?:VERSION|MAJOR)\b)|\$\{\w*(?:VERSION|MAJOR)\}`;
const STEP = String.raw`/(?![^/]*\.\.|\.)(?:[\w.-]|${VERSION})+`;
const OFFICIAL_ADDRESS = new RegExp(`^${OFFICIAL_INSTALLER.source}(?:${STEP})*/?$`);

/** A downloader and its arguments, up to the end of its command. */
const DOWNLOAD = new RegExp(`${DOWNLOADER.source}([^|;&)]{0,500})(?=[|;)]|&&|$)`, 'gi');

/** Each program's options that fetch nothing else: those that stand alone, and those that take the next word. */
const OPTIONS: [program: RegExp, alone: RegExp, withValue: RegExp][] = [
  [
    /^curl/i,
    /^(?:-[fsSLO]+|-[fsSL]*o-|--(?:tlsv[\d.]+|fail|silent|show-error|location))$/,
    /^(?:-[fsSL]*o|--proto|--retry|>)$/,
  ],
  [/^wget/i, /^(?:-q|-q?O-|--quiet)$/, /^(?:-q?O|>)$/],
  [/^(?:iwr|irm|Invoke-)/i, /^-useb[a-z]*$/i, /^-OutFile$/i],
];
const PLAIN_VALUE = /^[\w./=-]+$/;

function fetchesOnlyOfficial(download: string, args: string): boolean {
  const [, alone, withValue] = OPTIONS.find(([program]) => program.test(download)) ?? [];
  // Only quotes around a whole word are taken off, and a quoted ">" redirects nothing.
  // A word with any other quote or escape matches nothing below.
  const words = args
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/^(["'])([^>]+)\1$/, '$2'));
  let isOfficial = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (OFFICIAL_ADDRESS.test(word)) isOfficial = true;
    else if (withValue?.test(word) ? !PLAIN_VALUE.test(words.shift() ?? '') : !alone?.test(word)) return false;
  }
  return isOfficial;
}

/** Takes out each download of a tool's official installer. Any unknown word in one could be a second address. */
export const withoutOfficial = (command: string): string =>
  command.replace(DOWNLOAD, (download: string, args: string) => (fetchesOnlyOfficial(download, args) ? '' : download));
