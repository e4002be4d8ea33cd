/**
 * `node scripts/build/runtime-packages.ts FOLDER WORKSPACE...` links into FOLDER the installed packages that those
 * workspaces need at run time. `npm ci --omit=dev` would add optional peers, and with them Next and Vitest.
 */
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface LockedPackage {
  link?: boolean;
  resolved?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

type Locked = Record<string, LockedPackage>;

const neverRun = /\.(d\.[cm]?ts|map)$/;

/** Where Node finds `name` from the folder `from`. */
function locate(locked: Locked, from: string, name: string): string {
  const path = join(from, 'node_modules', name);
  const found = locked[path];
  if (found) return found.link && found.resolved ? found.resolved : path;
  if (from === '.') throw new Error(`package-lock.json lacks ${name}. Run npm install.`);
  return locate(locked, dirname(from), name);
}

function needs(entry: LockedPackage = {}): string[] {
  const peers = Object.keys(entry.peerDependencies ?? {});
  return [
    ...Object.keys({ ...entry.dependencies, ...entry.optionalDependencies }),
    ...peers.filter((name) => !entry.peerDependenciesMeta?.[name]?.optional),
  ];
}

/** Workspaces are bundled, so they are followed but not listed. */
export function runtimePackages(locked: Locked, workspaces: string[]): string[] {
  const reached = new Set(workspaces);
  for (const path of reached) for (const name of needs(locked[path])) reached.add(locate(locked, path, name));
  return [...reached].filter((path) => path.includes('node_modules/'));
}

function linkFiles(folder: string, destination: string, locked: Locked): void {
  mkdirSync(join(destination, folder), { recursive: true });
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (!(path in locked)) linkFiles(path, destination, locked);
    } else if (entry.isFile() && !neverRun.test(entry.name)) linkSync(path, join(destination, path));
  }
}

if (import.meta.main) {
  const [destination = '', ...workspaces] = process.argv.slice(2);
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as { packages: Locked };
  // Those for other processors are not installed.
  for (const path of runtimePackages(packages, workspaces).filter(existsSync)) linkFiles(path, destination, packages);
}
