import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { root } from '../scripts/root.js';

/** What a figure was measured on. */
export function describeMachine(): object {
  return {
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    loadBefore: loadavg()[0],
    node: process.version,
    chromium: execFileSync(process.env.WL_CHROMIUM_PATH || 'chromium', ['--version'], { stdio: 'pipe' })
      .toString()
      .trim(),
  };
}

export function writeResults(name: string, results: object): void {
  mkdirSync(join(root, 'bench/out'), { recursive: true });
  writeFileSync(join(root, 'bench/out', name), `${JSON.stringify(results, null, 2)}\n`);
}
