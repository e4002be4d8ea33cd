import { expect, test } from 'vitest';
import { importFault } from './imports.ts';

function fault(file: string, specifier: string) {
  const folder = file.slice(0, file.indexOf('/src/'));
  const workspace = { folder, dependencies: { zod: '4', '@fastify/static': '1' }, devDependencies: { react: '19' } };
  return importFault(workspace, file, specifier);
}

test.each([
  ['services/agent/src/runs/a.ts', '../sessions/b.ts'],
  ['services/agent/src/a.ts', '../assets/sites.json'],
  ['services/agent/src/a.ts', '@watch-and-learn/contracts'],
  ['services/agent/src/a.ts', '@fastify/static/deep'],
  ['services/agent/src/a.ts', 'node:fs'],
  ['services/agent/src/a.test.ts', 'vitest'],
  ['services/agent/src/a.test.ts', '../../../test/stand-ins/gemini.ts'],
  ['services/browser/src/page/a.ts', '@watch-and-learn/contracts'],
  ['services/browser/src/page/a.ts', 'zod'],
  ['services/contracts/src/a.ts', 'zod'],
  ['web/src/a.tsx', 'react'],
])('%s may import %s', (file, specifier) => {
  expect(fault(file, specifier)).toBeUndefined();
});

test.each([
  ['services/agent/src/a.ts', '@watch-and-learn/browser', 'not the contracts'],
  ['services/agent/src/a.ts', '../../browser/src/b.ts', 'leaves services/agent'],
  ['services/agent/src/a.ts', '../../agent-two/src/b.ts', 'leaves services/agent'],
  ['services/agent/src/a.ts', '../../../test/support/site.ts', 'leaves services/agent'],
  ['services/agent/src/a.test.ts', '../../browser/src/b.ts', 'leaves services/agent'],
  ['services/agent/src/a.ts', 'react', 'not a dependency'],
  ['services/browser/src/page/a.ts', 'fs', 'is Node'],
  ['services/browser/src/page/a.ts', '../steps/b.ts', 'leaves services/browser/src/page'],
  ['services/contracts/src/a.ts', '@fastify/static', 'not zod'],
  ['web/src/a.tsx', 'node:fs', 'is Node'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(fault(file, specifier)).toContain(reason);
});
