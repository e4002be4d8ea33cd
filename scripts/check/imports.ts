import { globSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { root } from '../root.js';
import { ownScope, readWorkspaces, type Workspace } from './workspaces.ts';

const contracts = `${ownScope}contracts`;
const pageFolder = 'services/browser/src/page';
/** Code that runs in a browser. */
const foldersWithoutNode = ['services/contracts', 'web', pageFolder];

function isIn(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

function pathFault(workspace: Workspace, file: string, target: string, isTest: boolean): string | undefined {
  if (isTest) return isIn(target, workspace.folder) || isIn(target, 'test') ? undefined : `leaves ${workspace.folder}`;
  const home = isIn(file, pageFolder) ? pageFolder : workspace.folder;
  return isIn(target, home) ? undefined : `leaves ${home}`;
}

/** Why `file`, named from the root, may not import `specifier`. */
export function importFault(workspace: Workspace, file: string, specifier: string): string | undefined {
  const isTest = /\.test\.tsx?$/.test(file);
  if (specifier.startsWith('/')) return 'is an absolute path';
  if (specifier.startsWith('.')) return pathFault(workspace, file, join(dirname(file), specifier), isTest);
  if (specifier.startsWith(ownScope)) return specifier === contracts ? undefined : 'is not the contracts';
  if (isTest) return undefined;
  if (isBuiltin(specifier)) {
    return foldersWithoutNode.some((folder) => isIn(file, folder)) ? 'is Node, and this runs in browsers' : undefined;
  }

  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  if (workspace.folder === 'services/contracts' && name !== 'zod') return 'is not zod';
  // The UI is built ahead, so its packages are needed only for development.
  const declared = { ...workspace.dependencies, ...(workspace.folder === 'web' && workspace.devDependencies) };
  return name in declared ? undefined : `is not a dependency of ${workspace.folder}`;
}

export function importFaults(): string[] {
  return readWorkspaces().flatMap((workspace) =>
    globSync(`${workspace.folder}/src/**/*.{ts,tsx,js}`, { cwd: root }).flatMap((file) =>
      ts
        .preProcessFile(readFileSync(join(root, file), 'utf8'), true, true)
        .importedFiles.flatMap(({ fileName: specifier }) => {
          const fault = importFault(workspace, file, specifier);
          return fault ? `${file}: "${specifier}" ${fault}.` : [];
        }),
    ),
  );
}
