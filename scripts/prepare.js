// npm runs this after installing and before packing. It needs no dependency, because there may be none yet.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// For `npm install --global GIT_URL`, npm hands --global down to its temporary clone. The clone then gets no
// dependencies, and is linked into the place that the package is about to be unpacked to.
if (!existsSync('node_modules/rolldown')) {
  run('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts');
}
const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix } = process.env;
if (isGitInstall && prefix) {
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'coldread');
  if (existsSync(place) && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

run('npm run build');
