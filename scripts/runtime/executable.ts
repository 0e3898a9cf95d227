import { getAsset, getRawAsset } from 'node:sea';
import { isMainThread, Worker } from 'node:worker_threads';
import { run } from './loader.ts';

function read(file: string): Buffer {
  const asset = getRawAsset(file);
  return typeof asset === 'string' ? Buffer.from(asset) : Buffer.from(asset);
}

// The executable is its own script. Node leaves the name that it was called by here.
process.argv[1] = process.execPath;
run(
  isMainThread ? 'cli' : 'worker',
  read,
  () => new Worker(getAsset('main.cjs', 'utf8'), { eval: true, stdout: true }),
);
