import { expect, test } from 'vitest';
import { runtimePackages } from './runtime-packages.ts';

test('follows dependencies, needed peers and workspaces as Node would find them, but no optional peer', () => {
  const locked = {
    'services/a': { dependencies: { auth: '1', contracts: '*' }, devDependencies: { lint: '1' } },
    'services/contracts': { dependencies: { zod: '4' } },
    'node_modules/contracts': { link: true, resolved: 'services/contracts' },
    'node_modules/auth': {
      dependencies: { zod: '3' },
      optionalDependencies: { '@img/native': '1' },
      peerDependencies: { driver: '1', next: '1' },
      peerDependenciesMeta: { next: { optional: true } },
    },
    'node_modules/auth/node_modules/zod': {},
    'node_modules/@img/native': {},
    'node_modules/driver': { dependencies: { auth: '1' } },
    'node_modules/lint': {},
    'node_modules/next': {},
    'node_modules/zod': {},
  };
  expect(runtimePackages(locked, ['services/a']).sort()).toEqual([
    'node_modules/@img/native',
    'node_modules/auth',
    'node_modules/auth/node_modules/zod',
    'node_modules/driver',
    'node_modules/zod',
  ]);
});
