import { js, verdicts } from '../support/reviewer.ts';

export const SESSION = { sessionId: 's' };
export const BUGGY = js('total', 'start();', "return bug(input, 'all');");

export const silent = () => ({ findings: [] });

export const refuting =
  (reason) =>
  ({ user }) =>
    verdicts(user, () => ({ verdict: 'refuted', reason }));

export const shape = ({ verdict, findings, stillOpen, fixed }) =>
  `${verdict} new:${findings.length} open:${stillOpen.length} fixed:${fixed.length}`;

export const NEW = 'fail new:1 open:0 fixed:0';
export const OPEN = 'fail new:0 open:1 fixed:0';
export const FIXED = 'pass new:0 open:0 fixed:1';
export const CLEAN = 'pass new:0 open:0 fixed:0';
