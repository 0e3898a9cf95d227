import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findEdits } from '../../src/core/edits.ts';
import { applyEdits } from './support.ts';

test('edits turn the old lines into the new, when few lines are unique and most are moved', () => {
  const repeated = fc.array(fc.constantFrom('{', '}', '', 'a', 'b', 'c'), { minLength: 300, maxLength: 600 });
  const property = fc.property(repeated, repeated, fc.nat(3), (left, right, at) => {
    const before = ['old', ...left.toSpliced(at, 0, 'unique')];
    const after = ['new', ...right.toSpliced(at, 0, 'unique')];
    expect(applyEdits(before, after, findEdits(before, after))).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
