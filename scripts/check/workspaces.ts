import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../root.js';

export const ownScope = '@watch-and-learn/';

export interface Manifest {
  workspaces?: string[];
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export interface Workspace extends Manifest {
  /** From the root. */
  folder: string;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')) as Manifest;
}

export function readWorkspaces(): Workspace[] {
  const globs = (readManifest('.').workspaces ?? []).map((glob) => `${glob}/package.json`);
  return globSync(globs, { cwd: root }).map((file) => ({ ...readManifest(dirname(file)), folder: dirname(file) }));
}
