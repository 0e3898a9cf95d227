import { afterAll } from 'vitest';
import { cleanEnv, removeScratch } from './workspace.ts';

// No test may see the machine's keys or endpoints, in this process or in a child.
const kept = {
  ...cleanEnv(),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(VITEST|LIVE_)/.test(name))),
};
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, kept);

afterAll(removeScratch);
