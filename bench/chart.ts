// Draws docs/benchmarks.svg from the table of review quality in docs/benchmarks.md. Run it in the checkout.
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

const rows = rowsUnder('Review quality');
const set = rows.at(-1)?.[1];

function barsOf(column: number): Bar[] {
  const bars = rows.filter((row) => row[1] === set).map((row) => ({ label: row[0] ?? '', value: row[column] ?? '' }));
  const size = ({ value }: { value: string }) => Number(value.replaceAll(',', ''));
  return bars.map((bar) => ({ ...bar, share: size(bar) / Math.max(...bars.map(size)) }));
}

const panel = (title: string, bars: Bar[], top: number) => [
  `<text x="16" y="${top}" font-weight="bold">${title}</text>`,
  ...bars.flatMap(({ label, share, value }, index) => {
    const y = top + 14 + index * 26;
    const colour = label.startsWith('coldread') ? '#0969da' : '#8c959f';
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
  ...panel(`Serious bugs found in ${set} changes, with the same model`, barsOf(2), 26),
  ...panel('Input tokens, with a cached prefix at a tenth', barsOf(7), 178),
  '</svg>',
];
writeFileSync('docs/benchmarks.svg', `${svg.join('\n')}\n`);
