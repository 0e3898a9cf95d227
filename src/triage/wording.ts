import { withExcludeAdvice } from '../input/unread.ts';
import type { Decision } from './decision.ts';

export const unreadable = (what: string): Decision => ({ kind: 'unreadable', why: withExcludeAdvice(what) });

/** One line of at most `length` characters, which says how much was cut. */
export const clip = (text: string, length: number): string =>
  `${text.slice(0, length).replace(/\s+/g, ' ')}${text.length > length ? `… (${text.length - length} more characters)` : ''}`;

/** Empty when there are no items. */
export function listed(heading: string, items: string[], limit: number): string {
  const shown = items.slice(0, limit).map((item) => clip(item, 120));
  return items.length
    ? `${heading}: ${shown.join(', ')}${items.length > limit ? ` and ${items.length - limit} more` : ''}`
    : '';
}
