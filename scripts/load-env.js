// Preloaded by `npm start` alone. It reads this checkout's .env, if there is one, and never the working directory's.
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'dotenv';

const file = new URL('../.env', import.meta.url);
if (existsSync(file))
  for (const [name, value] of Object.entries(parse(readFileSync(file)))) process.env[name] ??= value;
