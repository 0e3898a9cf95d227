// npm runs this after installing and before packing. It needs no dependency, because there may be none yet.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For `npm install --global GIT_URL`, npm hands --global down to the clone, which then gets no node_modules.
if (!existsSync('node_modules/rolldown')) {
  execSync('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts', {
    stdio: ['ignore', 2, 2],
  });
}
execSync('npm run build', { stdio: ['ignore', 2, 2] });
