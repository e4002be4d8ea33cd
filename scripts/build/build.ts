import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { CommandError } from '../../services/cli/src/command.ts';
import { root } from '../root.js';
import { targets, type Target } from './targets.ts';

/** Content, not times: a checkout or a copy touches files without changing them. */
function fingerprint(globs: string[]): string {
  const files = globSync(globs, { cwd: root, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.test\.tsx?$|^next-env\.d\.ts$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(`\0${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

async function buildUnlessCurrent(target: Target): Promise<void> {
  const stamp = join(root, 'node_modules/.cache/watch-and-learn', target.name);
  const current = fingerprint(target.inputs);
  const built = existsSync(join(root, target.output)) && existsSync(stamp) && readFileSync(stamp, 'utf8');
  if (built === current) return;

  rmSync(stamp, { force: true });
  await target.build();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, current);
}

/** Builds one group of targets, or all that one machine needs. One failure does not hide the others. */
export async function build(group?: string): Promise<void> {
  const chosen = targets.filter((target) => (group ? target.group === group : target.group !== 'cluster'));
  const failures = chosen.length > 0 ? [] : [`Nothing is called "${group}". Build services, web or cluster.`];
  for (const target of chosen) {
    try {
      await buildUnlessCurrent(target);
    } catch (error) {
      failures.push(`Could not build ${target.output}: ${(error as Error).message}`);
    }
  }
  if (failures.length > 0) throw new CommandError(failures.join('\n'));
}
