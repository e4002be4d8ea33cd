import { expect, test } from 'vitest';
import { unionFaults } from './dependencies.ts';

const services = [
  { folder: 'services/a', dependencies: { zod: '^4', '@watch-and-learn/contracts': '*' } },
  { folder: 'services/b', dependencies: { zod: '^4', ws: '^8' } },
];

test('the union of the services passes', () => {
  expect(unionFaults({ dependencies: { zod: '^4', ws: '^8' } }, services)).toEqual([]);
});

test('a missing, different or unused dependency is named', () => {
  expect(unionFaults({ dependencies: { zod: '^3', pino: '^10' } }, services.slice(1))).toEqual([
    'services/b needs zod@^4; the root has ^3.',
    'services/b needs ws@^8; the root has none.',
    'The root depends on pino, which no service does.',
  ]);
});
