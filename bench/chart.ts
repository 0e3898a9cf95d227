// Draws docs/benchmarks.svg from the tables in docs/benchmarks.md.
import { readFileSync, writeFileSync } from 'node:fs';

interface Bar {
  label: string;
  share: number;
  value: string;
}

const page = readFileSync('docs/benchmarks.md', 'utf8');

/** The rows of the first table under a heading. */
function rowsUnder(heading: string): string[][] {
  const [table = ''] = /^\|[^]*?\n\n/m.exec(page.slice(page.indexOf(`\n## ${heading}\n`))) ?? [];
  return table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
}

const bugs = rowsUnder('Review quality').map(([reviewer, set, found = '']): Bar => {
  const [count = 0, total = 1] = found.split(' of ').map(Number);
  return { label: `${reviewer}, ${set}`, share: count / total, value: found };
});
const tokens = rowsUnder('Tokens').map(([commits = '', , , ratio = '']): Bar => ({
  label: `${commits.replace(/ to .*/, '')} commits`,
  share: Number(ratio),
  value: ratio,
}));

const panel = (title: string, bars: Bar[], top: number) => [
  `<text x="16" y="${top}" font-weight="bold">${title}</text>`,
  ...bars.flatMap(({ label, share, value }, index) => {
    const y = top + 14 + index * 26;
    const colour = label.startsWith('One plain call') ? '#8c959f' : '#0969da';
    return [
      `<text x="16" y="${y + 14}">${label}</text>`,
      `<rect x="240" y="${y}" width="340" height="18" fill="#eaeef2"/>`,
      `<rect x="240" y="${y}" width="${Math.round(340 * share)}" height="18" fill="${colour}"/>`,
      `<text x="590" y="${y + 14}">${value}</text>`,
    ];
  }),
];

const svg = [
  '<svg xmlns="http://www.w3.org/2000/svg" width="680" height="310" font-family="sans-serif" font-size="13" fill="#1f2328">',
  '<rect width="680" height="310" fill="#fff"/>',
  ...panel('Serious bugs found, with the same model', bugs, 26),
  ...panel("Input tokens, as a share of open-code-review's", tokens, 178),
  '</svg>',
];
writeFileSync('docs/benchmarks.svg', `${svg.join('\n')}\n`);
