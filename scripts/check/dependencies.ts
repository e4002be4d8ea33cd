import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../root.js';
import { ownScope, readManifest, readWorkspaces, type Manifest, type Workspace } from './workspaces.ts';

/** An installed package has no workspaces, so the root must depend on exactly what the services do. */
export function unionFaults({ dependencies: shipped = {} }: Manifest, services: Workspace[]): string[] {
  const needs = services
    .flatMap(({ folder, dependencies = {} }) =>
      Object.entries(dependencies).map(([name, range]) => ({ folder, name, range })),
    )
    .filter(({ name }) => !name.startsWith(ownScope));
  return [
    ...needs
      .filter(({ name, range }) => shipped[name] !== range)
      .map(({ folder, name, range }) => `${folder} needs ${name}@${range}; the root has ${shipped[name] ?? 'none'}.`),
    ...Object.keys(shipped)
      .filter((name) => !needs.some((need) => need.name === name))
      .map((name) => `The root depends on ${name}, which no service does.`),
  ];
}

export function dependencyFaults(): string[] {
  const services = readWorkspaces().filter(({ folder }) => folder.startsWith('services/'));
  const namesRegistry = /"resolved": "https?:/.test(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  return [
    ...unionFaults(readManifest('.'), services),
    ...(namesRegistry ? ['package-lock.json names a registry, which others may not reach. Run npm install.'] : []),
  ];
}
