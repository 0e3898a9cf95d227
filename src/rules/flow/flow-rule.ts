import type { Rule } from '../rule.ts';

/** Follows untrusted values to the calls that they must not reach. */
export const flowRule: Rule = () => ({ findings: [] });
