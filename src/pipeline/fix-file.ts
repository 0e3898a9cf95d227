import { stillParses } from '../analysis/still-parses.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { overlaps, splitLines, within } from '../core/lines.ts';
import type { Headline, Finding } from '../core/report.ts';
import type { LineRange } from '../core/subject.ts';
import { openForEditing } from '../input/editable-file.ts';
import { rawLines } from '../input/text.ts';
import { PLACEHOLDER } from '../secrets/masker.ts';

/** A frame holds only a part of a line that is this long. */
const LONG_LINE = 400;

type Fix = Finding & { replaced: string; replacement: string };

export type FixResult =
  | { outcome: 'applied' | 'already applied'; finding: Fix }
  | { outcome: 'refused'; finding: Fix; why: string }
  | { outcome: 'no fix'; finding: Headline };

export const hasExactFix = (finding: Partial<Finding>): finding is Fix =>
  finding.replaced !== undefined && finding.replacement !== undefined;

const rangeOf = ({ line, endLine }: Fix): LineRange => ({ start: line, end: endLine });

/** Applies the wanted ones of a file's fixes in one write. Of two that overlap, the earlier in the list wins. */
export async function fixFile(
  folder: string,
  fixes: Fix[],
  isWanted: (fix: Fix) => boolean,
  encoding?: string,
): Promise<FixResult[]> {
  const wanted = fixes.filter(isWanted);
  const path = fixes[0]?.file ?? '';
  try {
    const file = await openForEditing(folder, path, { encoding });
    async function applyEach({ parsesEach }: { parsesEach: boolean }) {
      let { text } = file;
      const results: FixResult[] = [];
      for (const fix of wanted) {
        // Where the fixes applied so far have moved its lines to.
        const applied = results.flatMap((result) => (result.outcome === 'applied' ? result.finding : []));
        const shift = applied.reduce((sum, other) => sum + (other.line < fix.line ? growth(other) : 0), 0);
        const rival = applied.find((other) => overlaps(rangeOf(other), rangeOf(fix)));
        try {
          if (rival && rival.replacement !== fix.replacement)
            throw new UserError(`It overlaps the fix for ${rival.id}. Review again.`);
          const fixed = withFix(text, fix, fix.line + shift, fixes);
          if (parsesEach && !(await stillParses(path, text, fixed)))
            throw new UserError('The file would no longer parse.');
          if (!file.canHold(fixed)) throw new UserError("It has a character that the file's encoding cannot hold.");
          results.push({ outcome: fixed === text ? 'already applied' : 'applied', finding: fix });
          text = fixed;
        } catch (error) {
          results.push(refused(fix, error));
        }
      }
      return { text, results };
    }
    // Parsing is the slow part, so it is done for each fix only to tell which one breaks the file.
    const together = await applyEach({ parsesEach: false });
    const isSound = together.text === file.text || (await stillParses(path, file.text, together.text));
    const { text, results } = isSound ? together : await applyEach({ parsesEach: true });
    if (text !== file.text) await file.write(text);
    return results;
  } catch (error) {
    return wanted.map((fix) => refused(fix, error));
  }
}

const refused = (finding: Fix, error: unknown): FixResult => ({ outcome: 'refused', finding, why: messageOf(error) });

const growth = ({ replaced, replacement }: Fix): number => replacement.split('\n').length - replaced.split('\n').length;

/** The text with the fix, which is the text itself when it has the fix already. */
function withFix(text: string, fix: Fix, line: number, fixes: Fix[]): string {
  if (PLACEHOLDER.test(fix.replacement + fix.replaced)) throw new UserError('It holds a masked value.');
  const { start, end, isFixed } = locate(splitLines(text), fix, line, fixes);
  if (isFixed) return text;
  const lines = rawLines(text);
  const endingOf = (number: number) => /\r?\n$/.exec(lines[number - 1] ?? '')?.[0];
  const middle = fix.replacement.replaceAll('\n', endingOf(start) ?? endingOf(start - 1) ?? '\n');
  return [...lines.slice(0, start - 1), middle, endingOf(end) ?? '', ...lines.slice(end)].join('');
}

/** Finds the reviewed lines, or the fix, between the lines that were around them. Together they may have moved. */
function locate(lines: string[], fix: Fix, line: number, fixes: Fix[]): LineRange & { isFixed: boolean } {
  const [above, below] = [surroundings(fix, fixes, -1), surroundings(fix, fixes, 1)];
  const placesOf = (code: string, isFixed: boolean) => {
    const own = code.split('\n');
    return lines.flatMap((_, index) =>
      own.every((text, offset) => lines[index + offset] === text) &&
      above.every((seen, offset) => isSeenAs(lines[index - 1 - offset], seen)) &&
      below.every((seen, offset) => isSeenAs(lines[index + own.length + offset], seen))
        ? { start: index + 1, end: index + own.length, isFixed }
        : [],
    );
  };
  // One may hold the other, as when a fix adds a line and keeps the rest. The longer one is then what is there.
  const all = [...placesOf(fix.replacement, true), ...placesOf(fix.replaced, false)];
  const places = all.filter((a) => !all.some((b) => a !== b && within(b, a.start) && within(b, a.end)));
  const place = places.length === 1 ? places[0] : places.find(({ start }) => start === line);
  if (!place) throw new UserError('The code has changed since the review. Review again.');
  return place;
}

/** The frame's lines on one side of a fix, nearest first, up to any that another fix may have changed. */
function surroundings(fix: Fix, fixes: Fix[], direction: 1 | -1): string[] {
  const { firstLine, lines } = fix.frame ?? { firstLine: 1, lines: [] };
  const found = [];
  for (let number = (direction > 0 ? fix.endLine : fix.line) + direction; ; number += direction) {
    const seen = lines[number - firstLine];
    if (seen === undefined || fixes.some((other) => within(rangeOf(other), number))) return found;
    found.push(seen);
  }
}

const isSeenAs = (line: string | undefined, seen: string): boolean =>
  line === seen || PLACEHOLDER.test(seen) || (line !== undefined && line.length > LONG_LINE && line.includes(seen));
