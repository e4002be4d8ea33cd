import { expect, onTestFinished, test } from 'vitest';
import { apply, get, helm, kubectl, list } from './support/kubectl.ts';
import { api, podOf, whenWhole } from './support/release.ts';
import { adminEmail, chart, poolSize, release } from './support/values.ts';

const open = (name: string, spec = {}) =>
  apply({
    apiVersion: 'watchandlearn.dev/v1alpha1',
    kind: 'BrowserSession',
    metadata: { name },
    spec: { owner: adminEmail, ...spec },
  });
const whenReady = (name: string) => kubectl('wait', '--for=condition=Ready', `bs/${name}`, '--timeout=60s');
const warmPods = async () =>
  (await list('pods', '--selector=watchandlearn.dev/warm')).filter(({ metadata }) => !metadata.deletionTimestamp);
const useBrowserImage = (repository: string) =>
  helm(['upgrade', release, chart, '--reuse-values', '--no-hooks'], { images: { browser: { repository } } });

/** In the resource, in its events, and in the API that the UI reads. */
async function expectReason(name: string, phase: string, reason: string) {
  await expect.poll(async () => (await get('bs', name)).status).toMatchObject({ phase, reason });
  const { uid } = (await get('bs', name)).metadata;
  await expect
    .poll(() => list('events', `--field-selector=involvedObject.uid=${uid},reason=${reason}`))
    .toHaveLength(1);
  await expect.poll(() => api.call('GET', `/sessions/${name}`)).toMatchObject({ status: phase.toLowerCase(), reason });
}

test('the API server refuses a session that cannot work, and a change of owner', async () => {
  await expect(open('no-email', { owner: 'ada' })).rejects.toThrow('must be an email address');
  await expect(open('a'.repeat(64))).rejects.toThrow('63');
  await open('short-lived', { lifetimeSeconds: 1 });
  await expect(open('short-lived', { owner: 'ada@example.com' })).rejects.toThrow('cannot be changed');
  await expectReason('short-lived', 'Ended', 'LifetimeOver');
});

test('an idle session ends and loses its pod', async () => {
  await whenWhole();
  await open('idle', { idleSeconds: 1 });
  await kubectl('wait', '--for=jsonpath={.status.phase}=Ended', 'bs/idle', '--timeout=60s');
  await expectReason('idle', 'Ended', 'Idle');
  await expect.poll(() => list('pods', '--selector=watchandlearn.dev/session=idle')).toEqual([]);
});

test('a quota holds a session up until it is lifted', async () => {
  const lift = () => kubectl('delete', 'quota', 'no-pods', '--ignore-not-found');
  onTestFinished(async () => void (await lift()));
  await kubectl('create', 'quota', 'no-pods', '--hard=pods=0');
  await kubectl('wait', '--for=jsonpath={.status.hard.pods}=0', 'quota/no-pods');
  await kubectl('delete', 'pods', '--selector=watchandlearn.dev/warm');
  await open('held-up');
  await expectReason('held-up', 'Starting', 'QuotaExceeded');
  await lift();
  await whenReady('held-up');
});

test('a broken image fails new sessions, spares a live one, and leaves the pool once it is mended', async () => {
  await open('live');
  await whenReady('live');
  const pod = await podOf('live');
  const { images } = JSON.parse(await helm(['get', 'values', release, '--output=json']));
  const broken = 'Not/An/Image';
  try {
    await useBrowserImage(broken);
    await expect
      .poll(async () => (await warmPods()).every(({ spec }) => spec.containers[0].image.startsWith(broken)))
      .toBe(true);
    await open('no-image');
    await expectReason('no-image', 'Failed', 'ImagePullFailed');
  } finally {
    await useBrowserImage(images.browser.repository);
  }
  const { image } = (await get('pod', pod)).spec.containers[0];
  await expect
    .poll(async () => (await warmPods()).map(({ spec }) => spec.containers[0].image))
    .toEqual(Array(poolSize).fill(image));
  expect((await get('bs', 'live')).status).toMatchObject({ phase: 'Ready', pod: { name: pod } });
  await whenWhole();
});
