import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { root } from '../../scripts/root.js';

/** Keeps what was learned, each run and the screen at each fault, for finding out why. */
export async function keep(task: string, file: string, content: string | Buffer): Promise<void> {
  const folder = join(root, 'bench/out/routines', task.replace(/\W+/g, '-'));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, file), content);
}
