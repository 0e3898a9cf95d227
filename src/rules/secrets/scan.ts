import { findAssignments } from './assignments.ts';
import { findConnectionStrings } from './connection-strings.ts';
import { isConfigFile } from './credential-files.ts';
import { findPrivateKeys } from './private-keys.ts';
import { findRuns } from './runs.ts';
import type { Secret } from './secret.ts';
import { findTokens } from './tokens.ts';

/** Every secret in a text, in order. Spans may overlap. */
export function findSecrets(text: string, path = ''): Secret[] {
  const runs = findRuns(text);
  const formats = [...findPrivateKeys(text, runs), ...findTokens(text, runs)];
  const guesses = [...findConnectionStrings(text), ...findAssignments(text, isConfigFile(path))];
  // A format that fails its own check is not reported for the name that it was given.
  const settled = new Set(formats.filter(({ failedCheck }) => failedCheck).map(({ start }) => start));
  for (const guess of guesses) if (settled.has(guess.start)) guess.sure = false;
  return [...formats, ...guesses].sort((a, b) => a.start - b.start);
}
