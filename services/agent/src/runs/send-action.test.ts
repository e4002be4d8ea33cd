import { type ActionRequest, limits, ProblemError } from '@watch-and-learn/contracts';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sendAction } from './send-action.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: 0 }));
afterEach(() => void vi.useRealTimers());

const minute = 60_000;
const unreachable = new ProblemError('browser_unreachable', 'No answer.');

/** To a browser process whose action takes this long, in requests that are each cut off after two minutes. */
function send(minutes: number, state: () => Promise<any> = async () => ({})) {
  async function act(): Promise<any> {
    vi.setSystemTime(Date.now() + 2 * minute);
    if (Date.now() < minutes * minute) throw unreachable;
    return { acted: true };
  }
  return sendAction({ act, state }, {} as ActionRequest, new AbortController().signal);
}

test('an action is waited for as long as a download may take', async () => {
  expect(await send(limits.downloadMinutes + 1)).toEqual({ acted: true });
});

test('an action that never ends is given up', () => expect(send(Infinity)).rejects.toBe(unreachable));

test('a browser process that answers nothing is given up sooner', async () => {
  await expect(send(Infinity, () => Promise.reject(unreachable))).rejects.toBe(unreachable);
  expect(Date.now()).toBe(10 * minute);
});
