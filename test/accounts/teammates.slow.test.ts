import { closeCodes, type Run } from '@watch-and-learn/contracts';
import { afterAll, expect, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';
import { startInstallation } from './installation.ts';

const cookiesOfOrders: (string | undefined)[] = [];
const shop = await startSite({
  '/': `<form method="post" action="/order">
    <label>Item <input name="item"></label> <label>Password <input name="password" type="password"></label>
    <button>Order</button></form>`,
  '/order': (_request, response) => (cookiesOfOrders.push(response.req.headers.cookie), '<h1>Thank you</h1>'),
  '/enter': ({ query }, response) => (
    response.setHeader('set-cookie', `who=${query.who}; Max-Age=3600`),
    '<h1>In</h1>'
  ),
});
const orders = () => shop.requestsTo('/order').map(({ body }) => [...new URLSearchParams(body).values()].join(' by '));
const site = await startInstallation(openSqliteStore(':memory:'));
afterAll(() => Promise.all([site.stop(), shop.stop()]));

test("a shared routine runs in the runner's session with their secret and profile, and disabling the runner ends all of it", async () => {
  const [ann, bob] = [await site.addUser('ann'), await site.addUser('bob')];
  const [hers, his] = await Promise.all([ann.api.startSession(), bob.api.startSession()]);
  for (const [{ api }, session, who] of [
    [ann, hers, 'ann'],
    [bob, his, 'bob'],
  ] as const) {
    await api.say(session.id, `Go to ${shop.url(`/enter?who=${who}`)}`);
    await api.call('PUT', `/sessions/${session.id}/profile`, { name: 'Work' });
  }
  const logged = async (query: string) => (await site.admin.call('GET', `/admin/audit?${query}`)).items;
  await ann.api.say(hers.id, `Go to ${shop.url('/')}`);
  await ann.api.call('POST', `/sessions/${hers.id}/recording`);
  await ann.api.say(
    hers.id,
    'Type "apples" into the item field and type "anns-password" into the password field and click the Order button',
  );
  const { id } = await ann.api.call('POST', `/sessions/${hers.id}/recording/save`, {
    description: 'Order apples from the corner shop',
    saveSecrets: [{ parameter: 'password' }],
  });
  await ann.api.endSession(hers.id);
  await ann.api.call('PATCH', `/routines/${id}`, { visibility: 'team' });

  const asked = await bob.api.say(his.id, 'Order pears from the corner shop');
  expect(asked).toMatchObject({ status: 'waiting', waitingFor: { message: expect.stringContaining(ann.email) } });
  expect(orders()).toEqual(['apples by anns-password']);
  expect(await bob.api.resume(asked, 'yes')).toMatchObject({ waitingFor: { secret: true } });
  await bob.api.call('POST', `/runs/${asked.id}/resume`, { text: 'bobs-password', save: true });
  expect(await bob.api.settled(asked)).toMatchObject({ status: 'succeeded', sessionId: his.id, routine: { id } });
  expect(await logged('action=secret.saved')).toMatchObject([{ actorId: bob.id }, { actorId: ann.id }]);
  expect(await logged(`subject=${asked.id}`)).toMatchObject([
    { details: { routineId: id } },
    { action: 'run.started' },
  ]);
  expect(await bob.api.say(his.id, 'Order plums from the corner shop')).toMatchObject({ status: 'succeeded' });
  const byId = await bob.api.call<Run>('POST', `/routines/${id}/runs`, {
    arguments: { item: 'figs' },
    sessionId: his.id,
  });
  expect(await bob.api.settled(byId)).toMatchObject({ status: 'succeeded' });
  expect(orders().slice(1)).toEqual(['pears', 'plums', 'figs'].map((item) => `${item} by bobs-password`));
  expect((await ann.api.call('GET', `/runs?routineId=${id}`)).items).toEqual([]);
  expect((await site.admin.call('GET', `/admin/audit?subject=${byId.id}`)).items).toMatchObject([
    { action: 'run.started', actorId: bob.id, details: { routineId: id, sessionId: his.id } },
  ]);

  const apart = await bob.api.call<Run>('POST', `/routines/${id}/runs`, {
    arguments: { item: 'kiwis' },
    profile: 'Work',
  });
  expect(await bob.api.settled(apart)).toMatchObject({ status: 'succeeded' });
  expect(cookiesOfOrders).toEqual(['who=ann', ...Array(4).fill('who=bob')]);
  expect(await logged(`subject=${apart.sessionId}`)).toMatchObject([{ action: 'session.started', actorId: bob.id }]);

  await ann.api.call('PATCH', `/routines/${id}`, { description: 'Fetch me some apples now' });
  const askedAgain = await bob.api.say(his.id, 'Fetch me some limes now');
  expect(askedAgain.status).toBe('waiting');

  const vnc = await connectVnc(bob.api.socketUrl(`/sessions/${his.id}/vnc`), bob.api.headers);
  await site.admin.call('PATCH', `/users/${bob.id}`, { disabled: true });
  expect([closeCodes.signedOut, closeCodes.sessionEnded]).toContain(await vnc.closed);
  expect(await site.store.runs.get(askedAgain.id)).toMatchObject({ status: expect.stringMatching(/stopped|failed/) });
  await expect.poll(() => site.host.list().filter(({ status }) => status === 'ready')).toEqual([]);

  // As kubectl would make it.
  await site.host.create('by-hand', { owner: bob.email });
  await site.services.reconcile();
  expect(await site.store.sessions.count({ name: 'by-hand' })).toBe(0);
});
