import type { Session } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { apply, get, kubectl, list, pods } from './support/kubectl.ts';
import { api, podOf, serve, signIn, whenWhole } from './support/release.ts';
import { adminEmail, poolSize } from './support/values.ts';

const resource = (name: string, spec: object) => ({
  apiVersion: 'watchandlearn.dev/v1alpha1',
  kind: 'BrowserSession',
  metadata: { name },
  spec,
});
const browserPods = async () => (await pods('browser')).map(({ metadata }) => metadata!.name!);

test("a session made with kubectl works in its owner's UI, and one made there shows in kubectl", async () => {
  const [ui, site] = await Promise.all([signIn(), serve({ '/hello': '<title>Hello</title>' })]);
  await apply(resource('applied', { owner: adminEmail }));
  await kubectl('wait', '--for=condition=Ready', 'bs/applied', '--timeout=60s');
  const pod = await podOf('applied');
  expect((await get('pod', pod)).metadata.ownerReferences).toMatchObject([{ kind: 'BrowserSession', name: 'applied' }]);
  await expect.poll(() => kubectl('events', '--for=browsersession/applied')).toContain('Ready');

  await ui.page.reload();
  await ui.page.locator('a[href$="id=applied"]').first().click();
  await ui.showing('Observe');
  expect(await ui.say(`Go to ${site.url('/hello')}`)).toMatch(/^Done/);
  expect(site.requestsTo('/hello')).toHaveLength(1);

  await kubectl('delete', 'bs', 'applied');
  await ui.page.getByRole('heading', { name: 'This session has ended' }).waitFor();
  await expect.poll(browserPods).not.toContain(pod);

  await ui.openBrowser();
  const [columns, row] = (await kubectl('get', 'bs', ui.sessionId())).split('\n').map((line) => line.split(/ +/));
  expect(columns).toEqual(expect.arrayContaining(['OWNER', 'PHASE', 'POD', 'AGE', 'URL']));
  expect(row).toEqual(expect.arrayContaining([adminEmail, 'Ready', await podOf(ui.sessionId())]));
  await api.endSession(ui.sessionId());
  expect(ui.crashes).toEqual([]);
});

test('a session needs an owner, who cannot be changed and need not have an account yet', async () => {
  await expect(apply(resource('later', {}))).rejects.toThrow(/spec.owner: Required/);
  const owner = `later-${Date.now()}@example.com`;
  await apply(resource('later', { owner }));
  await expect(apply(resource('later', { owner: adminEmail }))).rejects.toThrow(/spec.owner: Invalid/);

  const user = await api.addUser(owner);
  await expect.poll(() => user.call('GET', '/sessions/later')).toMatchObject({ status: 'ready' });
  expect((await api.fetch('GET', '/sessions/later')).status).toBe(404);
  await user.endSession('later');
});

test('a deleted browser pod fails its session and its run, with the reason', async () => {
  const site = await serve({ '/never': () => undefined });
  const { id } = await api.startSession();
  const pod = await podOf(id);
  const run = await api.send(id, `Go to ${site.url('/never')}`);
  await site.received('/never');
  await kubectl('delete', 'pod', pod, '--wait=false');

  const { status, error } = await api.settled(run);
  const session = await api.call<Session>('GET', `/sessions/${id}`);
  expect(session).toMatchObject({ status: 'failed', reason: 'BrowserLost', detail: expect.any(String) });
  expect({ status, error }).toMatchObject({
    status: 'failed',
    error: { code: 'browser_lost', message: session.detail },
  });
  expect((await get('bs', id)).status).toMatchObject({ phase: 'Failed', reason: 'BrowserLost', pod: { name: pod } });
});

test('twelve sessions asked for at once each get a pod, and none is left after they are deleted', async () => {
  await kubectl('delete', 'browsersessions', '--all');
  await expect.poll(browserPods).toHaveLength(poolSize);
  await whenWhole();
  const warm = await browserPods();

  const sessions = await Promise.all(Array.from({ length: 12 }, () => api.call<Session>('POST', '/sessions?wait=0')));
  await kubectl('wait', '--for=condition=Ready', '--timeout=180s', ...sessions.map(({ id }) => `bs/${id}`));
  const taken = new Set((await list('bs')).map(({ status }) => status.pod.name));
  expect(taken.size).toBe(12);
  expect([...taken]).toEqual(expect.arrayContaining(warm));
  for (const { id } of sessions) {
    expect(await api.call('GET', `/sessions/${id}?wait=30`)).toMatchObject({ status: 'ready' });
  }

  await Promise.all(sessions.map(({ id }) => api.endSession(id)));
  await expect.poll(async () => (await browserPods()).filter((pod) => taken.has(pod))).toEqual([]);
  await expect.poll(browserPods).toHaveLength(poolSize);
  expect(await list('bs')).toEqual([]);
});
