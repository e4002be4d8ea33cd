import { inUseUntilAnnotation } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import {
  at,
  noon,
  operatorSettings,
  podWith,
  readyStatus,
  silentStatus,
  templateData,
} from '../../../test/support/operator.ts';
import { labels } from '../pods/labels.ts';
import { readTemplate } from '../pods/template.ts';
import { planSession } from './plan.ts';

const settings = operatorSettings({ WL_PUBLIC_URL: 'https://wl.example.com/' });
const template = readTemplate(
  { metadata: { name: 'wl', uid: 'u', resourceVersion: '1' }, data: templateData() },
  'AAAA',
);
const pod = podWith(readyStatus, { labels: { [labels.template]: template.hash } });
const fresh = {
  metadata: {
    name: 's',
    uid: 's-uid',
    resourceVersion: '1',
    generation: 1,
    creationTimestamp: at(0),
    ownerReferences: [{ uid: 'u' }],
  },
  spec: { owner: 'ada@example.com' },
};

function plan(session: any, seconds: number, observed = {}): any {
  const now = noon + seconds * 1000;
  return planSession({
    session,
    pods: [pod],
    freeWarmPods: () => [],
    template,
    memory: {},
    settings,
    now,
    ...observed,
  });
}
const after = (session: any, seconds: number, observed = {}) => ({
  ...session,
  status: plan(session, seconds, observed).status,
});
const ready = after(fresh, 100);
const withMetadata = (session: any, metadata: object) => ({
  ...session,
  metadata: { ...session.metadata, ...metadata },
});
const waitUntil = (seconds: number) => ({ type: 'wait', until: noon + seconds * 1000 });

test('a session claims a warm pod, or else has one made', () => {
  expect(plan(fresh, 0, { pods: [], freeWarmPods: () => [pod] })).toEqual({ type: 'claim', pod });
  expect(plan(fresh, 0, { pods: [] }).pod.metadata.ownerReferences).toMatchObject([{ uid: 's-uid', controller: true }]);
});

test('a claim that got no answer is sent again, though another pod is free', () => {
  const unanswered = { type: 'claim', pod: podWith(readyStatus, { uid: 'first' }) };
  expect(plan(fresh, 0, { pods: [], freeWarmPods: () => [pod], memory: { unanswered } })).toBe(unanswered);
});

test('a ready status tells where the pod and the page are, and follows the generation', () => {
  expect(ready.status).toMatchObject({
    phase: 'Ready',
    pod: { name: 'p', uid: 'p-uid', endpoint: 'http://10.0.0.7:8080' },
    url: 'https://wl.example.com/session/?id=s',
  });
  expect(plan(withMetadata(ready, { generation: 2 }), 200).status.conditions).toMatchObject([
    { type: 'Ready', status: 'True', observedGeneration: 2, lastTransitionTime: at(100) },
  ]);
});

test('a pod that the cache lacks is lost only once the server says so, and is not replaced', () => {
  const observed = { pods: [], freeWarmPods: () => [pod] };
  expect(plan(ready, 200, observed).type).toBe('readPod');
  expect(plan(ready, 200, { ...observed, read: { uid: 'p-uid', pod } }).type).toBe('wait');
  expect(plan(ready, 200, { ...observed, read: { uid: 'p-uid' } }).status).toMatchObject({
    phase: 'Failed',
    reason: 'BrowserLost',
  });
  expect(plan(fresh, 200, { ...observed, memory: { recorded: ready.status.pod } }).type).toBe('readPod');
});

test('a pod may be silent for two minutes', () => {
  const silent = podWith(silentStatus(200));
  expect(plan(ready, 210, { pods: [silent] })).toEqual(waitUntil(320));
  expect(plan(ready, 320, { pods: [silent] }).type).toBe('readPod');
  expect(plan(ready, 320, { pods: [silent], read: { uid: 'p-uid', pod: silent } }).status.message).toContain('node-1');
});

test('idle time counts from the later of readiness and use', () => {
  const usedUntil = (time: string) => withMetadata(ready, { annotations: { [inUseUntilAnnotation]: time } });
  for (const session of [ready, usedUntil(at(50)), usedUntil('soon')])
    expect(plan(session, 200)).toEqual(waitUntil(1900));
  expect(plan(usedUntil(at(500)), 1900)).toEqual(waitUntil(2300));
  expect(plan(ready, 1900).status).toMatchObject({ phase: 'Ended', reason: 'Idle', endedAt: at(1900) });
});

test('the lifetime ends a session in use, and a limit of 0 is none', () => {
  const inUse = withMetadata(ready, { annotations: { [inUseUntilAnnotation]: at(90_000) } });
  expect(plan(inUse, 86_400).status).toMatchObject({
    reason: 'LifetimeOver',
    message: expect.stringContaining('24 hours'),
  });
  const endless = after({ ...fresh, spec: { ...fresh.spec, idleSeconds: 0, lifetimeSeconds: 0 } }, 0);
  expect(plan(endless, 1e9)).toEqual({ type: 'wait', until: Infinity });
});

test('an ended session loses its pod at once, and is deleted later', () => {
  const ended = after(ready, 2000);
  expect(plan(ended, 2000)).toEqual({ type: 'deletePod', pod });
  expect(plan(ended, 2000, { pods: [] })).toEqual(waitUntil(5600));
  expect(plan(ended, 5600, { pods: [] })).toEqual({ type: 'deleteSession' });
});

test('a start that takes too long fails with what held it up, timed from when the operator began', () => {
  const full = podWith({ conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }] });
  const observed = { pods: [full], read: { uid: 'p-uid', pod: full } };
  const starting = after(fresh, 1000, observed);
  expect(plan(starting, 1001, observed)).toEqual(waitUntil(1600));
  expect(plan(starting, 1600, observed).status).toMatchObject({ phase: 'Failed', reason: 'ClusterFull' });
});

test('a second pod is deleted, never the recorded one', () => {
  const second = podWith(readyStatus, { name: 'q', uid: 'q-uid' });
  expect(plan(ready, 200, { pods: [second, pod] })).toEqual({ type: 'deletePod', pod: second });
});

test('a session that is being deleted gets no pod', () => {
  expect(plan(withMetadata(fresh, { deletionTimestamp: at(0) }), 0, { pods: [] })).toEqual({ type: 'wait' });
});
