import { afterEach, beforeAll, vi } from 'vitest';
import { kubectl, printState } from './kubectl.ts';
import { api, whenWhole } from './release.ts';

beforeAll(async () => {
  try {
    await whenWhole();
    await vi.waitFor(() => api.call('GET', '/sessions'), { timeout: 60_000, interval: 250 });
  } catch (error) {
    await printState();
    throw error;
  }
  return async () => void (await kubectl('delete', 'browsersessions', '--all'));
});

// Before the test's own clean-up takes the evidence away.
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await printState();
});
