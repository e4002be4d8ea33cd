import { spawnSync } from 'node:child_process';

/** Whether a suite that needs these programs can run. If not, it is named as left out, or in CI it fails. */
export function hasPrograms(suite: string, ...programs: string[]): boolean {
  const missing = programs.filter((program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0);
  if (missing.length === 0) return true;
  const reason = `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not on the PATH`;
  if (process.env.CI) throw new Error(`${suite} must run in CI, but ${reason}.`);
  process.stderr.write(`Left out: ${suite}, because ${reason}.\n`);
  return false;
}
