// `node scripts/run.js FILE [ARGUMENTS]` installs the dependencies if need be, then runs FILE on Node 24.
// It runs on the host's Node, and so does all that it imports.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodePackage, runOnNode24, standBehind } from '../bin/launch.js';
import { isInstalled } from './install/lock.js';
import { root } from './root.js';

/**
 * @param {string} path
 * @returns {import('./install/lock.js').Lock | undefined}
 */
function readLock(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : undefined;
}

if (parseInt(process.versions.node) < 20) {
  console.error(`Watch and Learn needs Node 20 or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}

const installed = readLock('node_modules/.package-lock.json');
if (!isInstalled(readLock('package-lock.json'), installed, nodePackage)) {
  console.error('Installing dependencies…');
  const options = [
    // The build needs these whatever NODE_ENV says, and whatever the npm above us was told.
    ...['--include=dev', '--include=optional', '--no-global', '--location=project', '--no-dry-run'],
    // Without them npm would warn of each package that wants Node 24, which comes with this very install.
    ...['--loglevel=error', '--no-engine-strict'],
    ...['--ignore-scripts', '--no-audit', '--no-fund'],
  ];
  const command = installed ? ['install', '--no-save'] : ['ci'];
  const code = await standBehind(spawn('npm', [...command, ...options], { cwd: root, stdio: ['ignore', 2, 2] }));
  if (code !== 0) process.exit(code);
}

await runOnNode24(process.argv.slice(2));
