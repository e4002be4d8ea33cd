// Runs on the host's Node, which may be 20, and before anything is installed.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { delimiter, dirname } from 'node:path';

export const nodePackage = `node-${process.platform}-${process.arch}`;

/** @returns {string} */
function findNode24() {
  try {
    return createRequire(import.meta.url).resolve(`${nodePackage}/bin/node`);
  } catch {
    if (parseInt(process.versions.node) >= 24) return process.execPath;
    console.error(
      `Watch and Learn needs Node 24, and this is Node ${process.versions.node}. Install Node 24 or later.\n` +
        'On Linux (x64 or arm64) it brings its own, unless it was installed without optional dependencies.',
    );
    process.exit(1);
  }
}

/**
 * Whether a process is npm, or the shell in which a living npm runs a script.
 * @param {string | number} pid
 * @returns {boolean}
 */
function leadsToNpm(pid) {
  try {
    const [, name = '', parent = ''] = /\((.*)\) . (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    return name.startsWith('npm') || (name === 'sh' && leadsToNpm(parent));
  } catch {
    return false;
  }
}

const startedByNpm = leadsToNpm(process.ppid);

/**
 * Runs a child in this process's stead: it gets the signals, and is ended if the npm that started us is killed.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number>} its exit code, as a shell would give it
 */
export function standBehind(child) {
  /** @type {NodeJS.Signals[]} */
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  /** @type {(signal: NodeJS.Signals) => void} */
  const forward = (signal) => void child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const watch = setInterval(() => {
    if (!startedByNpm || leadsToNpm(process.ppid)) return;
    clearInterval(watch);
    forward('SIGTERM');
  }, 200);

  return new Promise((resolve) => {
    child.on('error', (error) => console.error(`Could not run ${child.spawnfile}: ${error.message}`));
    child.on(child.pid ? 'exit' : 'close', (/** @type {number} */ code, /** @type {NodeJS.Signals?} */ signal) => {
      clearInterval(watch);
      for (const name of signals) process.off(name, forward);
      resolve(signal ? 128 + constants.signals[signal] : Math.abs(code));
    });
  });
}

/**
 * The child has an IPC channel, whose closing tells it that this process was killed.
 * @param {string[]} args
 * @returns {Promise<never>}
 */
export async function runOnNode24(args) {
  const node = findNode24();
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  process.exit(await standBehind(spawn(node, args, { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] })));
}
