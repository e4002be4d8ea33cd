import { expect, test } from 'vitest';
import { exitedStatus, noon, podWith, readyStatus, silentStatus } from '../../../test/support/operator.ts';
import { labels } from '../pods/labels.ts';
import { nextSetback, planPool, podToClaim } from './plan.ts';

const warm = (status: object, hash = 'new') => podWith(status, { labels: { [labels.template]: hash } });
const [ready, starting, silent] = [warm(readyStatus), warm({ phase: 'Pending' }), warm(silentStatus(10))];
const [dead, outdated] = [warm(exitedStatus({ exitCode: 1 })), warm(readyStatus, 'old')];
const plan = (pods: any[], seconds = 0, changes = {}) =>
  planPool({
    pods,
    templateHash: 'new',
    wanted: 2,
    sessionWaitsForRoom: false,
    startSeconds: 600,
    now: noon + seconds * 1000,
    ...changes,
  });

test('a session takes a ready pod before a starting one, and no other', () => {
  expect(podToClaim([starting, dead, ready], 'new')).toBe(ready);
  expect(podToClaim([dead, silent, outdated, starting], 'new')).toBe(starting);
  expect(podToClaim([dead, silent, outdated], 'new')).toBeUndefined();
});

test('starting pods count, and go first when there are too many', () => {
  expect(plan([starting])).toEqual({ type: 'create' });
  expect(plan([starting, ready]).type).toBe('wait');
  expect(plan([ready, starting, ready])).toEqual({ type: 'delete', pod: starting });
});

test('only a broken pod sets the pool back', () => {
  expect(plan([ready, outdated])).toEqual({ type: 'delete', pod: outdated });
  expect(plan([ready, dead])).toMatchObject({ type: 'delete', pod: dead, problem: { final: true } });
  expect(plan([], 0, { setback: { count: 1, until: noon + 5 } })).toEqual({ type: 'wait', until: noon + 5 });
});

test.each([
  ['stops answering', silent, 40],
  ['never starts', starting, 600],
])('a pod that %s is replaced in time', (_what, pod, seconds) => {
  expect(plan([ready, pod], 20)).toEqual({ type: 'wait', until: noon + seconds * 1000 });
  expect(plan([ready, pod], seconds)).toMatchObject({ type: 'delete', pod });
});

test('the pool makes way for a session that has no room', () => {
  expect(plan([starting], 0, { sessionWaitsForRoom: true })).toEqual({ type: 'delete', pod: starting });
  expect(plan([], 0, { sessionWaitsForRoom: true }).type).toBe('wait');
});

test('setbacks double, and are forgiven after a quiet time', () => {
  const problem = { reason: 'BrowserFailedToStart', message: '', final: true } as const;
  expect(nextSetback({ count: 3, until: 0 }, problem, 0)).toEqual({ count: 4, until: 8000 });
  expect(nextSetback({ count: 3, until: 0 }, problem, 600_000)).toEqual({ count: 1, until: 601_000 });
});
