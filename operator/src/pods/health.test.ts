import { expect, test } from 'vitest';
import { at, exitedStatus, podWith, readyStatus } from '../../../test/support/operator.ts';
import { Refusal, ServerError } from '../cluster/api.ts';
import { endpointOf, problemOf, problemOfFailedCreate } from './health.ts';

const waiting = (reason: string) => [{ name: 'browser', image: 'browser:1', state: { waiting: { reason } } }];
const disrupted = (reason: string) => ({ conditions: [{ type: 'DisruptionTarget', status: 'True', reason }] });
const deleting = { deletionTimestamp: at(0) };
const unschedulable = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'Insufficient cpu' };
const failedInit = [{ name: 'mesh', state: { terminated: { exitCode: 3 } } }];

test.each([
  [{ containerStatuses: waiting('ImagePullBackOff') }, 'ImagePullFailed', false, 'browser:1 cannot be pulled'],
  [{ initContainerStatuses: waiting('ErrImagePull') }, 'ImagePullFailed', false, 'pull secrets'],
  [{ containerStatuses: waiting('InvalidImageName') }, 'ImagePullFailed', true, 'browser:1'],
  [{ containerStatuses: waiting('CreateContainerConfigError') }, 'BrowserFailedToStart', false, 'cannot start'],
  [{ conditions: [unschedulable] }, 'ClusterFull', false, 'Insufficient cpu'],
  [{ phase: 'Failed', reason: 'OutOfmemory' }, 'ClusterFull', true, 'no room'],
  [exitedStatus({ exitCode: 1, message: 'a line\nNo display.\n' }), 'BrowserFailedToStart', true, '1. (No display.)'],
  [{ phase: 'Failed', initContainerStatuses: failedInit }, 'BrowserFailedToStart', true, 'exit code 3'],
])('a starting pod with %j is %s', (status, reason, final, words) => {
  expect(problemOf(podWith(status), false)).toEqual({ reason, final, message: expect.stringContaining(words) });
});

test.each([
  [exitedStatus({ exitCode: 137, reason: 'OOMKilled' }), {}, 'OutOfMemory', /ran out of memory/],
  [{ ...exitedStatus({ exitCode: 137, reason: 'OOMKilled' }), phase: 'Running' }, {}, 'OutOfMemory', /memory/],
  [exitedStatus({ exitCode: 137, message: 'some log' }), {}, 'BrowserLost', /exit code 137\.$/],
  [{ phase: 'Failed', reason: 'Evicted', message: 'low on disk' }, {}, 'BrowserLost', /evicted.*low on disk/],
  [disrupted('PreemptionByScheduler'), deleting, 'BrowserLost', /evicted/],
  [disrupted('DeletionByTaintManager'), deleting, 'BrowserLost', /node-1, was lost/],
  [readyStatus, deleting, 'BrowserLost', /was deleted/],
])('a pod that was ready, with %j and %j, is %s', (status, metadata, reason, words) => {
  const problem = problemOf(podWith(status, metadata), true);
  expect(problem).toEqual({ reason, final: true, message: expect.stringMatching(words) });
});

test('neither a usual start nor an eviction that did not go through is a problem', () => {
  expect(problemOf(podWith({ containerStatuses: waiting('ContainerCreating') }), false)).toBeUndefined();
  expect(problemOf(podWith(disrupted('EvictionByEvictionAPI')), true)).toBeUndefined();
});

test.each([
  [new Refusal(403, 'pods "a" is forbidden: exceeded quota: q'), 'QuotaExceeded', false],
  [new Refusal(403, 'pods "a" is forbidden: violates PodSecurity "restricted:latest"'), 'BrowserFailedToStart', true],
  [new Refusal(422, 'Pod "a" is invalid'), 'BrowserFailedToStart', true],
  [new Refusal(403, 'serviceaccount "browser" not found'), 'BrowserFailedToStart', false],
  [new ServerError(500, 'failed calling webhook'), 'BrowserFailedToStart', false],
])('%s is %s', (error, reason, final) => {
  expect(problemOfFailedCreate(error)).toEqual({ reason, final, message: expect.stringContaining(error.message) });
});

test('an IPv6 endpoint is a URL', () => {
  expect(endpointOf(podWith({ ...readyStatus, podIP: 'fd00::7' }))).toBe('http://[fd00::7]:8080');
});
