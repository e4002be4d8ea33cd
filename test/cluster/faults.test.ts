import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { kill, redis } from './support/inside.ts';
import { kubectl, list, readyPods } from './support/kubectl.ts';
import { api, hostAddress, podOf, serve, signIn, whenWhole } from './support/release.ts';
import { install, poolSize } from './support/values.ts';

async function leadingOperator() {
  const [{ spec }] = await list('leases');
  return (await readyPods('operator')).find((pod) => spec.holderIdentity?.startsWith(pod));
}

/** The replica that has this lease. */
const holderOf = async (lease: string): Promise<string> =>
  (await redis('GET', `watch-and-learn:lease:${lease}`)).split('/')[0];

test('a page stays open, and its viewer live, through killed replicas, an emptied Redis and an upgrade', async () => {
  const site = await serve({ '/count': '<button onclick="n.innerText++">Add</button><h1 id="n">0</h1>' });
  const ui = await signIn();
  const seen = { streams: 0, frames: 0 };
  ui.page.on('websocket', (socket) => {
    if (!socket.url().includes('/stream')) return;
    seen.streams++;
    socket.on('framereceived', () => seen.frames++);
  });
  await ui.openBrowser();
  await ui.say(`Go to ${site.url('/count')}`);
  const pod = await podOf(ui.sessionId());
  const recording = `/sessions/${ui.sessionId()}/recording`;
  await api.call('POST', recording);

  let clicks = 0;
  /** The count lives only in the page, and the outcome and the picture come over the viewer's sockets. */
  async function expectSamePage() {
    await whenWhole();
    await ui.showing('Observe');
    const { frames } = seen;
    expect(await ui.say('Click Add')).toMatch(/^Done/);
    expect(await site.evaluate('/count', 'n.innerText')).toBe(String(++clicks));
    await expect.poll(() => seen.frames).toBeGreaterThan(frames);
  }

  const leader = (await leadingOperator())!;
  await kill(leader);
  await expectSamePage();

  // One of the two carries the viewer.
  let { streams } = seen;
  for (const agent of await readyPods('agent')) {
    if (seen.streams > streams) break;
    await kill(agent);
    await expectSamePage();
  }
  expect(seen.streams).toBeGreaterThan(streams);
  await expect.poll(leadingOperator).toBeDefined();
  await api.endSession((await api.startSession()).id);

  expect(await redis('DBSIZE')).toBeGreaterThan(0);
  await redis('FLUSHALL');
  await expectSamePage();

  ({ streams } = seen);
  const everyPod = async () => (await list('pods')).map(({ metadata }) => metadata.name);
  const older = (await Promise.all(['agent', 'operator', 'browser'].map(readyPods))).flat();
  await install(hostAddress, new Date().toISOString());
  await expect.poll(async () => (await everyPod()).filter((name) => older.includes(name))).toEqual([pod]);
  await expect.poll(() => readyPods('browser')).toHaveLength(poolSize + 1);
  await expectSamePage();
  expect(seen.streams).toBeGreaterThan(streams);

  expect(site.requestsTo('/count')).toHaveLength(1);
  expect(ui.crashes).toEqual([]);

  // What was being taught all the while is whole, in the UI and once saved.
  await expect.poll(() => ui.recordedStep('Add').count()).toBe(clicks);
  const routine = await api.call('POST', `${recording}/save`, { description: 'Count up' });
  expect(routine.steps.filter(({ action }) => action.type === 'click')).toHaveLength(clicks);
  await api.call('DELETE', `/routines/${routine.id}`);
  await api.endSession(ui.sessionId());
});

test('a run whose replica is killed as it pays is finished by another, and pays once', async () => {
  const held: Record<string, ServerResponse> = {};
  const payButton = '<form method="post" action="/pay"><button>Pay</button></form>';
  const site = await serve({
    '/cart': payButton,
    '/pay': (_request, response) => void (held.payment = response),
    '/paid': `${payButton}<a href="/receipt">Receipt</a>`,
    '/receipt': (_request, response) => void (held.receipt = response),
  });
  const { id } = await api.startSession();
  const run = await api.send(id, `Go to ${site.url('/cart')} and click Pay, then click Receipt`);

  // The site has the money, and its answer waits so that the replica cannot save the step before it dies.
  await site.received('/pay');
  const first = await holderOf(`run:${run.id}`);
  await kill(first);
  held.payment.writeHead(303, { location: '/paid' }).end();

  await vi.waitUntil(() => held.receipt, { timeout: 60_000 });
  expect(await holderOf(`run:${run.id}`)).not.toBe(first);
  held.receipt.end('Thank you');
  await whenWhole();
  expect(await api.settled(run)).toMatchObject({
    status: 'succeeded',
    steps: [{ status: 'done' }, { status: 'done' }, { status: 'done' }],
  });
  expect([site.requestsTo('/pay').length, site.requestsTo('/receipt').length]).toEqual([1, 1]);
  await api.endSession(id);
});

test('a replica that is told to stop fails no request, finishes its row, and hands the batch on', async () => {
  const secondRow = Promise.withResolvers<void>();
  const site = await serve({
    '/new': '<form method="post" action="/save"><label>Name <input name="name"></label><button>Save</button></form>',
    '/save': async ({ body }) => {
      if (body === 'name=Second') await secondRow.promise;
      return '<p role="status">The supplier was saved.</p>';
    },
  });
  const { id } = await api.startSession();
  await api.say(id, `Go to ${site.url('/new')}`);
  await api.call('POST', `/sessions/${id}/recording`);
  await api.say(id, 'Type Acme into Name and click Save');
  const routine = await api.call('POST', `/sessions/${id}/recording/save`, { description: 'Add supplier Acme' });
  await api.endSession(id);
  await whenWhole();
  const names = ['First', 'Second', 'Third'];
  const rows = names.map((name) => ({ name }));
  const batch = await api.call('POST', `/routines/${routine.id}/batches`, { rows, browsers: 1 });
  await site.received('/save', 1);
  const agent = await holderOf(`batch:${batch.id}`);
  await site.received('/save', 2);

  const answers = new Set<unknown>();
  let stopping = true;
  const clients = Array.from({ length: 3 }, async () => {
    // A write, since proxies quietly repeat a failed GET.
    for (; stopping; await sleep(30)) {
      const response = await api.fetch('PATCH', '/me/preferences', {}).catch(String);
      answers.add(typeof response === 'string' ? response : (await response.text(), response.status));
    }
  });

  try {
    await kubectl('delete', 'pod', agent, '--wait=false');
    await expect.poll(() => kubectl('logs', agent, '--container=agent')).toContain('Finishing the batch rows');
    secondRow.resolve();
    await kubectl('wait', '--for=delete', `pod/${agent}`, '--timeout=60s');
  } finally {
    stopping = false;
  }
  await Promise.all(clients);
  expect([...answers]).toEqual([200]);

  await expect
    .poll(() => api.call('GET', `/batches/${batch.id}`))
    .toMatchObject({ status: 'succeeded', counts: { succeeded: names.length } });
  expect(site.requestsTo('/save').map(({ body }) => body)).toEqual(['Acme', ...names].map((name) => `name=${name}`));
  await api.call('DELETE', `/routines/${routine.id}`);
});
