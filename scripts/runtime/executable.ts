import { getRawAsset } from 'node:sea';
import { run } from './loader.ts';

// The executable is its own script. Node leaves the name that it was called by here.
process.argv[1] = process.execPath;
run('cli', (file) => {
  const asset = getRawAsset(file);
  return typeof asset === 'string' ? Buffer.from(asset) : Buffer.from(asset);
});
