/** A file after a change. Lines that start with "+|" are added; without any, all are. A "?" line is outside the hunks. */
export function changedFile(path, marked) {
  const lines = marked.split('\n');
  const isWhole = !lines.some((line) => line.startsWith('+|'));
  const numbers = (test) => lines.flatMap((line, index) => (test(line) ? [index + 1] : []));
  const edits = numbers((line) => isWhole || line.startsWith('+|')).map((line) => ({
    beforeStart: line,
    beforeCount: 0,
    afterStart: line,
    afterCount: 1,
  }));
  const known = lines.includes('?')
    ? numbers((line) => line !== '?').map((start) => ({ start, end: start }))
    : undefined;
  const text = lines.map((line) => line.replace(/^\+\||^\?$/, '')).join('\n');
  return { path, shownPath: path, change: 'modified', kind: 'text', after: { text, known }, edits };
}

/** The lines on which a rule reports. */
export const reportedLines = (rule, path, marked) => rule(changedFile(path, marked)).findings.map(({ line }) => line);
