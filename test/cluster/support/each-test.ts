import { afterEach, beforeAll, expect } from 'vitest';
import { kubectl, printState } from './kubectl.ts';
import { api, whenWhole } from './release.ts';

beforeAll(async () => {
  await whenWhole();
  await expect.poll(() => api.call('GET', '/sessions')).toBeDefined();
  return async () => void (await kubectl('delete', 'browsersessions', '--all'));
});

// Before the test's own clean-up takes the evidence away.
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await printState();
});
