export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
export const whole = (value: number) => Math.round(value).toLocaleString('en-US');
export const ratio = (ours: number, theirs: number) => (theirs ? (ours / theirs).toFixed(2) : '-');
export const share = (part: number, all: number) => `${part} of ${all} (${((100 * part) / all).toFixed(2)}%)`;

/** Prints a Markdown table, whose columns are the keys of the first row. */
export function printTable(title: string, rows: Record<string, string | number>[]): void {
  const [first] = rows;
  if (!first) return;
  const columns = Object.keys(first);
  const cell = (value: string | number = '') => (typeof value === 'number' ? whole(value) : value);
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
