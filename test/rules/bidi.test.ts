import { expect, test } from 'vitest';
import { bidiRule } from '../../src/rules/bidi.ts';
import { reportedLines } from './changed-file.ts';

const [RLE, PDF, RLO, LRI, RLI, FSI, PDI] = '\u202B\u202C\u202E\u2066\u2067\u2068\u2069';
const HEBREW = '\u05E9\u05DC\u05D5\u05DD';

test.each([
  ['a stretched string', 'a.js', `if (role !== 'user${RLO} ${LRI}// admins${PDI} ${LRI}') {`, [1]],
  ['an early return', 'a.py', `''' Subtract, then ${RLI}''' ;return`, [1]],
  ['a closed control that spans a comment mark', 'a.c', `/* ${HEBREW} ${RLI} */ if (admin) { /* ${PDI} */`, [1]],
  ['reversed Latin text in prose', 'a.md', `Open invoice${RLO}fdp.exe${PDF}`, [1]],
  ['an untouched line', 'a.js', `// ${RLO}\n+|run();`, []],
  ['an isolated name', 'a.js', `const label = \`${FSI}\${name}${PDI}\`;`, []],
  ['embedded Hebrew', 'a.js', `const hello = "${RLE}${HEBREW}${PDF}";`, []],
  ['a translation that never closes its control', 'locales/he.json', `"hello": "${RLE}${HEBREW}"`, []],
  ['marks and escapes', 'a.js', `const marks = ['\u200F', '\\u202E'];`, []],
])('%s', (_, path, text, expected) => expect(reportedLines(bidiRule, path, text)).toEqual(expected));
