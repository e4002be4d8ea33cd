import { readFile } from 'node:fs/promises';

/** The bundle of `src/page`. */
export function readPageScript(): Promise<string> {
  return readFile(new URL('../dist/page.js', import.meta.url), 'utf8');
}
