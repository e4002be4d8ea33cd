import { defineConfig } from 'vitest/config';

const slowTests = ['test/slow/**/*.test.ts', 'test/**/*.slow.test.ts'];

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
          exclude: slowTests,
          globalSetup: 'test/support/build.ts',
          // Each file runs real browsers.
          fileParallelism: false,
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 20_000, interval: 50 } },
        },
      },
      {
        test: {
          name: 'slow',
          include: slowTests,
          fileParallelism: false,
          // Some install from the registry and build from nothing.
          testTimeout: 900_000,
          hookTimeout: 900_000,
          expect: { poll: { timeout: 20_000, interval: 50 } },
        },
      },
    ],
  },
});
