import { closeCodes } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MemoryBus } from '../../../services/agent/src/bus/memory-bus.ts';
import { adminToken, type Api } from '../../support/product.ts';
import {
  type Installation,
  type OpenStore,
  startInstallation,
  statusOfMe,
  trySocket,
  Visitor,
} from '../installation.ts';

export function administrationSuite(openStore: OpenStore) {
  let site: Installation;
  let other: string;
  beforeAll(async () => {
    site = await startInstallation(await openStore());
    other = (await site.addReplica()).url;
  });
  afterAll(() => site.stop());

  async function watch({ headers }: Api, session: { name: string }, kind = 'events', replica = other) {
    const opened = await trySocket(`${replica}/api/v1/sessions/${session.name}/${kind}`, headers);
    expect(opened.status).toBe(101);
    return opened;
  }

  async function signedInWith(token: string) {
    const visitor = site.visitor();
    await visitor.call('POST', '/sign-in', { token });
    return visitor;
  }

  test('revoking a token ends it, its cookie and their sockets on another replica, and nothing else', async () => {
    const ann = await site.addUser();
    const path = `/users/${ann.id}/tokens`;
    const laptop = await ann.api.call('POST', path, { name: 'Laptop' });
    expect((await ann.api.call('GET', path)).items).toEqual([
      { id: laptop.id, name: 'Laptop', createdAt: expect.any(String) },
      { id: ann.tokenId, name: 'API token', createdAt: expect.any(String), lastUsedAt: expect.any(String) },
    ]);
    const session = await site.addSession(ann.id);
    const [doomed, spared] = [await signedInWith(ann.token), await signedInWith(laptop.token)];
    const sockets = [
      await watch(ann.api, session, 'vnc'),
      await watch(ann.api, session, 'stream'),
      await watch(doomed, session),
    ];
    const kept = await watch(spared, session);

    await spared.call('DELETE', `${path}/${ann.tokenId}`);
    expect(await Promise.all(sockets.map(({ closed }) => closed))).toEqual(Array(3).fill(closeCodes.signedOut));
    expect([await statusOfMe(ann.api), await statusOfMe(doomed), await statusOfMe(spared)]).toEqual([401, 401, 200]);
    expect(kept.socket.readyState).toBe(kept.socket.OPEN);

    await site.admin.call('DELETE', `${path}/${laptop.id}`);
    expect(await kept.closed).toBe(closeCodes.signedOut);
  });

  test("signing out and changing a password close those sign-ins' sockets", async () => {
    const ann = await site.addUser();
    const session = await site.addSession(ann.id);
    const [first, second] = [await signedInWith(ann.token), await signedInWith(ann.token)];
    const [one, two] = [await watch(first, session), await watch(second, session)];
    await first.call('POST', '/sign-out');
    expect([await one.closed, two.socket.readyState]).toEqual([closeCodes.signedOut, two.socket.OPEN]);
    await site.setPassword(ann.id);
    expect(await two.closed).toBe(closeCodes.signedOut);
  });

  test('a replica that misses the wake-up closes the socket all the same', async () => {
    const deaf = await site.addReplica({}, new MemoryBus());
    const ann = await site.addUser();
    const { closed } = await watch(ann.api, await site.addSession(ann.id), 'events', deaf.url);
    await site.admin.call('DELETE', `/users/${ann.id}/tokens/${ann.tokenId}`);
    expect(await closed).toBe(closeCodes.signedOut);
  });

  test('a disabled user has no way in and no live session, until enabled', async () => {
    const ann = await site.addUser();
    await site.setPassword(ann.id);
    const browser = site.visitor();
    await browser.signIn(ann.email);
    const session = await site.addSession(ann.id);
    const { closed } = await watch(ann.api, session, 'vnc');

    expect(await site.admin.call('PATCH', `/users/${ann.id}`, { disabled: true })).toMatchObject({ disabled: true });
    expect(await closed).toBe(closeCodes.signedOut);
    expect([await statusOfMe(ann.api), await statusOfMe(browser)]).toEqual([401, 401]);
    expect(await (await site.visitor().signIn(ann.email)).json()).toMatchObject({ code: 'account_disabled' });
    expect((await site.visitor().fetch('POST', '/sign-in', { token: ann.token })).status).toBe(401);
    expect(await site.store.sessions.get(session.id)).toMatchObject({ status: 'ended' });

    const late = await site.addSession(ann.id);
    await site.services.membership.endSessionsOfLeavers(await site.services.sessionRecords.live());
    expect(await site.store.sessions.get(late.id)).toMatchObject({ status: 'ended' });

    await site.admin.call('PATCH', `/users/${ann.id}`, { disabled: false });
    expect([await statusOfMe(ann.api), await statusOfMe(browser)]).toEqual([200, 401]);
  });

  test('deleting a user leaves only the audit log, and frees the address', async () => {
    const ann = await site.addUser();
    await site.setPassword(ann.id);
    const routine = await site.addRoutine(ann.id, 'Pay {name}');
    const { closed } = await watch(ann.api, await site.addSession(ann.id), 'stream');
    await site.admin.call('DELETE', `/users/${ann.id}`);

    expect(await closed).toBe(closeCodes.signedOut);
    expect((await site.admin.fetch('GET', `/users/${ann.id}`)).status).toBe(404);
    const { routines, sessions, tokens, frames } = site.store;
    for (const collection of [routines, sessions, tokens]) expect(await collection.count({ ownerId: ann.id })).toBe(0);
    expect(await frames.read(ann.id, routine.steps[0]!.frameId!)).toBeUndefined();
    expect((await site.admin.call('GET', `/admin/audit?actorId=${ann.id}`)).items).toMatchObject([
      { actorEmail: ann.email },
      { actorEmail: ann.email },
    ]);
    await site.admin.call('POST', '/users', { email: ann.email });
    expect((await site.visitor().signIn(ann.email)).status).toBe(401);
  });

  test('roles change at once, but the first administrator always stays', async () => {
    const [ann, { id: first }] = [await site.addUser(), await site.admin.call('GET', '/me')];
    await site.admin.call('PATCH', `/users/${ann.id}`, { role: 'admin' });
    for (const [method, body] of [['PATCH', { role: 'user' }], ['PATCH', { disabled: true }], ['DELETE']] as const) {
      expect(await (await ann.api.fetch(method, `/users/${first}`, body)).json()).toMatchObject({
        code: 'last_administrator',
      });
    }
    await ann.api.call('PATCH', `/users/${ann.id}`, { role: 'user' });
    expect((await ann.api.fetch('GET', '/users')).status).toBe(403);
  });

  test('users come a page at a time', async () => {
    const paged = [];
    for (let next = ''; next !== null;) {
      const page = await site.admin.call('GET', `/users?limit=2&cursor=${next}`);
      paged.push(...page.items);
      next = page.next;
    }
    expect(paged.length).toBeGreaterThan(2);
    expect(paged).toEqual((await site.admin.call('GET', '/users')).items);
  });

  test('an administrator sees that a session is live, not what is in it, and can end it', async () => {
    const ann = await site.addUser();
    const session = await site.addSession(ann.id, { title: 'My pay slip', page: { url: 'about:blank', title: 'Pay' } });
    const listed = async () => (await site.admin.call('GET', '/admin/sessions')).items;
    expect(await listed()).toContainEqual({
      id: session.name,
      ownerId: ann.id,
      ownerEmail: ann.email,
      status: 'starting',
      controller: 'agent',
      running: false,
      createdAt: session.createdAt,
    });
    await site.admin.call('DELETE', `/admin/sessions/${session.name}`);
    expect(await ann.api.call('GET', `/sessions/${session.name}`)).toMatchObject({ status: 'ended' });
    expect(await listed()).not.toContainEqual(expect.objectContaining({ id: session.name }));
  });

  test('deleting a run takes the title that it gave out of the session and its history', async () => {
    const ann = await site.addUser();
    const { id: sessionKey, name } = await site.addSession(ann.id);
    await site.services.sessionRecords.update(sessionKey, () => ({ title: 'Find my pay' }));
    const run = { id: `run-${name}`, ownerId: ann.id, sessionKey, status: 'succeeded', text: 'Find my pay slip' };
    await site.store.runs.insert(run as never);
    const stored = async () =>
      JSON.stringify([await site.store.sessions.get(sessionKey), await site.services.events.after(sessionKey, 0, 100)]);
    expect((await stored()).match(/Find my pay/g)).toHaveLength(2);
    await ann.api.call('DELETE', `/runs/${run.id}`);
    expect(await stored()).not.toContain('Find my pay');
  });

  test('model use is summed per user over the days asked for', async () => {
    const [ann, bob] = [await site.addUser(), await site.addUser()];
    const use = { modelCalls: 1, inputTokens: 100, outputTokens: 10 };
    const day = new Date(Date.now() - 3 * 24 * 3600_000).toISOString().slice(0, 10);
    await site.store.usage.insert({ id: `${day}:${bob.id}`, ownerId: bob.id, day, ...use });
    for (const { id } of [ann, bob]) await site.services.usage.add(id, use);
    expect((await site.admin.call('GET', '/admin/usage')).items).toMatchObject([
      { email: bob.email, modelCalls: 2, inputTokens: 200, outputTokens: 20, days: [{ day }, use] },
      { email: ann.email, ...use },
    ]);
    expect((await site.admin.call('GET', '/admin/usage?days=2')).items).toMatchObject([use, use]);
  });

  test('the audit log says who did what from where, in pages, with no secret or wording', async () => {
    const ann = await site.addUser();
    await site.setPassword(ann.id);
    const browser = site.visitor('192.0.2.1, 198.51.100.20');
    await browser.signIn(ann.email, 'a mistyped password');
    await browser.signIn(ann.email);
    const session = await site.addSession(ann.id);
    const { id } = await site.addRoutine(ann.id, 'Pay {name}');
    await browser.call('PATCH', `/routines/${id}`, { tags: ['confidential'], visibility: 'team' });
    await browser.call('DELETE', `/routines/${id}`);
    await watch(browser, session, 'vnc');

    const log = (query: string) => site.admin.call('GET', `/admin/audit?${query}`);
    await expect.poll(async () => (await log(`actorId=${ann.id}`)).items).toHaveLength(7);
    const first = await log(`actorId=${ann.id}&limit=4`);
    const entries = [...first.items, ...(await log(`actorId=${ann.id}&cursor=${first.next}`)).items];
    expect(entries.map(({ action, subject }) => [action, subject])).toEqual([
      ['session.control_taken', session.name],
      ['routine.deleted', id],
      ['routine.shared', id],
      ['routine.changed', id],
      ['user.signed_in', ann.id],
      ['user.password_set', ann.id],
      ['user.signed_in', ann.id],
    ]);
    expect((await log(`action=user.sign_in_failed&subject=${ann.id}`)).items).toMatchObject([
      { address: '198.51.100.20' },
    ]);
    expect((await log(`actorId=${ann.id}&before=${entries[4].at}`)).items).toEqual(entries.slice(5));
    expect(JSON.stringify(await log('limit=200'))).not.toMatch(/mistyped|horse|confidential|Pay |wl_/);
  });

  test("guesses at the administrator's token are limited; a stale script and generated tokens are not", async () => {
    const ann = await site.addUser();
    const send = (token: string, address = '198.51.100.30') =>
      site.visitor(address).fetch('GET', '/me', undefined, { authorization: `Bearer ${token}` });
    for (let index = 0; index < 104; index++) expect((await send(`guess-${Math.max(4, index)}`)).status).toBe(401);
    const refused = await send(adminToken);
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect((await site.visitor('198.51.100.30').fetch('POST', '/sign-in', { token: 'another' })).status).toBe(429);
    expect([(await send(ann.token)).status, (await send(adminToken, '198.51.100.31')).status]).toEqual([200, 200]);
  });

  test('with no proxy trusted, a client cannot name its own address', async () => {
    const [{ url }, ann] = [await site.addReplica({ WL_TRUST_PROXY: '0' }), await site.addUser()];
    await new Visitor(url, '192.0.2.99').call('POST', '/sign-in', { token: ann.token });
    expect((await site.admin.call('GET', `/admin/audit?actorId=${ann.id}`)).items).toMatchObject([
      { address: '127.0.0.1' },
    ]);
  });
}
