const source = String.raw;

export const DOWNLOADER =
  /\b(?:curl|wget|iwr|irm|Invoke-(?:WebRequest|RestMethod)|DownloadString|urlopen|(?:requests|httpx|https?|Net::HTTP)\.get|URI\.open|fetch|file_get_contents(?=\(\\?["']http))\b/i;

const FETCH = DOWNLOADER.source;
const LAUNCHER = source`(?:(?:sudo|doas|(?:/usr/bin/)?env|-u \w{1,32}|-\w{1,9}|\w{1,40}=\S{0,100}) +){0,6}(?:/[\w/]{1,30}/)?`;
const SHELL = source`(?:(?:ba|z|da|k|a|fi)?sh|iex|Invoke-Expression|pwsh|powershell)`;
const INTERPRETER = source`(?:python[\d.]{0,5}|node|perl|ruby|php)`;
/** With a program of its own, as in `python -m json.tool`, an interpreter takes the download as data. */
const READS_PROGRAM = source`(?:${SHELL}(?![\w.-]| +-c| +[\w./]+\.sh)|${INTERPRETER}(?= *(?:$|[\\"'\x60;&|)<>]|--?(?![\w-]))))`;

const RUNS_AT_ONCE = new RegExp(
  [
    source`${FETCH}(?:(?!&&|\|\||; ).){0,500}\|&? *${LAUNCHER}${READS_PROGRAM}`,
    source`(?:\b(?:${SHELL}|${INTERPRETER}) +(?:-\w+ +){0,3}-\w*[ce]|\beval) +\\?["']?(?:\$\(|\x60) *${FETCH}`,
    source`(?:\b(?:${SHELL}|${INTERPRETER}|source)|(?<!\S)\.) +(?:-\w+ +|< +){0,3}<\( *${FETCH}`,
    source`\b(?:iex|Invoke-Expression)\b[^;|]{0,100}${FETCH}`,
    source`(?<![\w.])(?:exec|eval)[ (]["'?>.\\ ]{0,12}(?:await )?[\w.(]{0,40}${FETCH}[(.]`,
    source`${FETCH}\(.{0,300}(?:\beval\b|new Function)`,
  ].join('|'),
  'i',
);
const SAVES = /\b(?:curl|wget|iwr|Invoke-WebRequest)\b((?:(?!&&|\|\||; ).){0,500})/gi;
const OUTPUT = /(?: -OutFile| --output(?:-document)?| -\w*?o|>)[ =]*["']?(?!https?:|-)([^\s"'\\]+)/gi;
/** The tool must be run. To install or mention it checks nothing. */
const VERIFIES =
  /(?:[\n;&|(`]|\b(?:run:?|if|sudo) |= )[ \t!@-]{0,40}(?:\/[\w/]{1,30}\/)?(?:sha\d*sum|gpgv?\b|cosign|minisign|Get-FileHash|openssl dgst)|hash_file\(|\b(?:system|run|call|check_\w+|exec\w*|spawn\w*|Popen)\(\s{0,40}\[?["'](?:sha\d*sum|gpg|cosign|minisign)["', []{1,5}(?:-c|--check|-{0,2}verify|-V)/i;

/** Whether a command runs what it downloads, at once or within the commands that follow, with no check between. */
export function runsDownload(command: string, following: string[]): boolean {
  if (!DOWNLOADER.test(command)) return false;
  // As a list of arguments, a command has quotes and commas between its words.
  const text = command.replace(/["'], ?["']/g, ' ');
  if (RUNS_AT_ONCE.test(text)) return true;
  for (const { 0: download, 1: args = '', index } of text.matchAll(SAVES)) {
    // In `-OL`, the letter may be a name or another option, so every candidate counts, and the address's own name.
    const named = Array.from(args.matchAll(OUTPUT), ([, path]) => path);
    const names = [...named, /:\/\/[^\s"'\\]+/.exec(args)?.[0]].flatMap((path) => path?.split('/').at(-1) || []);
    if (!names.length) continue;
    const file = `(?:${names.map((name) => name.replace(/[^\w-]/g, '\\$&')).join('|')})`;
    const end = index + download.length;
    const later = [text.slice(end, end + 1000), ...following.map((line) => line.slice(0, 1000))].join('\n');
    const run = new RegExp(
      source`\b(?:${SHELL}|${INTERPRETER}|source) +(?:-\w+ +)?["']?(?:\S{0,100}/)?${file}(?![\w.])|(?:&&|;|\n)\s*(?:sudo )?\.?/(?:\S{0,100}/)?${file}(?![\w.])`,
    ).exec(later);
    if (run && !VERIFIES.test(later.slice(0, run.index))) return true;
  }
  return false;
}
