import { defineConfig } from 'vitest/config';

const slowTests = ['test/slow/**/*.test.ts', 'test/**/*.slow.test.ts'];
/** Each of these keeps two cores busy by itself. */
const heavyTests = ['test/routines/fixtures.slow.test.ts', 'test/slow/fresh-clone.test.ts'];

const slow = {
  // Of tests marked as concurrent, which mostly wait for pages.
  maxConcurrency: 3,
  // Some install from the registry and build from nothing.
  testTimeout: 900_000,
  hookTimeout: 900_000,
  expect: { poll: { timeout: 20_000, interval: 50 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{services/*,operator,web}/src/**/*.test.ts', '{scripts,bench}/**/*.test.ts'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'product',
          include: ['test/**/*.test.ts'],
          exclude: [...slowTests, 'test/cluster/**'],
          globalSetup: 'test/support/build.ts',
          // Most files run a real browser, and wait for it about half of the time.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 20_000, interval: 50 } },
        },
      },
      {
        test: {
          ...slow,
          name: 'slow',
          include: slowTests,
          exclude: heavyTests,
          maxWorkers: 2,
          sequence: { groupOrder: 2 },
        },
      },
      { test: { ...slow, name: 'heavy', include: heavyTests, maxWorkers: 1, sequence: { groupOrder: 3 } } },
      {
        test: {
          name: 'cluster',
          include: ['test/cluster/**/*.test.ts'],
          globalSetup: 'test/cluster/support/setup.ts',
          setupFiles: 'test/cluster/support/each-test.ts',
          // They share one release, and break parts of it.
          fileParallelism: false,
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 60_000, interval: 250 } },
        },
      },
    ],
  },
});
