import { type BrowserSession, type BrowserSessionStatus, inUseUntilAnnotation } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { hostedSession, nextInUseUntil } from './browser-session.ts';

const pod = { name: 'p', uid: 'pod-uid', endpoint: 'http://10.0.0.9:8080' };
const now = Date.parse('2026-01-01T10:00:00Z');

function resource(status?: BrowserSessionStatus, more: object = {}): BrowserSession {
  const creationTimestamp = '2026-01-01T09:00:00Z';
  const metadata = { name: 'a', uid: 'u', resourceVersion: '1', generation: 1, creationTimestamp, ...more };
  return { metadata, spec: { owner: 'ann@example.com' }, status };
}

test('only a ready session has a route, made out to its pod', () => {
  expect(hostedSession(resource({ phase: 'Ready', pod })).route).toEqual({ url: pod.endpoint, uid: 'pod-uid' });
  for (const phase of ['Starting', 'Ended', 'Failed'] as const) {
    expect(hostedSession(resource({ phase, pod })).route).toBeUndefined();
  }
});

test.each([
  ['Starting', 'ClusterFull', 'starting'],
  ['Failed', 'OutOfMemory', 'failed'],
  ['Ended', 'Idle', 'ended'],
] as const)('%s for %s keeps its reason', (phase, reason, status) => {
  expect(hostedSession(resource({ phase, reason, message: 'Why.' }))).toMatchObject({ status, reason, detail: 'Why.' });
});

test('deleting ends a live session, and does not hide why one failed', () => {
  const deleted = { status: 'ended', reason: 'Deleted', route: undefined };
  expect(hostedSession(resource(), true)).toMatchObject(deleted);
  expect(hostedSession(resource({ phase: 'Ready', pod }, { deletionTimestamp: 'now' }))).toMatchObject(deleted);
  expect(hostedSession(resource({ phase: 'Failed', reason: 'OutOfMemory' }), true).reason).toBe('OutOfMemory');
});

test('use is written only when the last mark is about to run out', () => {
  const marked = (until: string, idleSeconds = 1800) =>
    nextInUseUntil(resource({ phase: 'Ready', idleSeconds }, { annotations: { [inUseUntilAnnotation]: until } }), now);
  expect(marked('2026-01-01T10:01:00Z')).toBeUndefined();
  expect(marked('2026-01-01T10:00:03Z')).toBe('2026-01-01T10:07:30.000Z');
  expect(marked('not a time')).toBe('2026-01-01T10:07:30.000Z');
  expect(marked('', 0)).toBeUndefined();
});
