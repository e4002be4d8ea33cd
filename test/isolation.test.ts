import { randomUUID } from 'node:crypto';
import { subscribe } from 'node:diagnostics_channel';
import { type StoredRun, storedDocuments } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { afterAll, expect, test } from 'vitest';
import { openSqliteStore } from '../services/agent/src/store/sqlite-store.ts';
import { password, startInstallation, trySocket } from './accounts/installation.ts';
import { addFailedBatch } from './batches/stored.ts';
import { listenForWebhooks } from './schedules/support.ts';
import type { Api } from './support/product.ts';

/** Every route as the server registers it, so also those that its OpenAPI document leaves out. */
const routes: { name: string; method: string; url: string; isSocket: boolean; forAdministrators: boolean }[] = [];
subscribe('fastify.initialization', (message) => {
  (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', (route) => {
    const isSocket = route.websocket === true || 'wsHandler' in route;
    const forAdministrators = route.config?.administrators === true;
    // Fastify answers HEAD with the hooks and the handler of GET.
    for (const method of [route.method].flat().filter((each) => each !== 'HEAD')) {
      routes.push({
        name: `${method} ${route.url.replace('/api/v1', '')}`,
        method,
        url: route.url,
        isSocket,
        forAdministrators,
      });
    }
  });
});

// Its one place is taken, so no request starts a browser.
const site = await startInstallation(openSqliteStore(':memory:'), { WL_MAX_SESSIONS: '1' });
await site.addSession((await site.addUser()).id);
afterAll(() => site.stop());
const receiver = await listenForWebhooks();
afterAll(receiver.stop);

const needNoSignIn = [
  'GET /*',
  'GET /healthz',
  'GET /readyz',
  'GET /openapi.json',
  'GET /sign-in',
  'GET /sign-in/methods',
  'GET /sign-in/oidc',
  'GET /sign-in/oidc/callback',
  'POST /sign-in',
  'POST /sign-in/forgot',
  'POST /sign-in/password',
  'POST /sign-out',
  'POST /password-links/check',
  'POST /password-links/use',
];
const onlyForAdministrators = /^\S+ \/(admin\/|invitations|users(?!\/:id\/tokens))/;

/** In all that Ann owns, and so in no answer to anyone else. */
const mark = 'zebracorn';

/** Ann, with one of each thing that a user can own. Add yours here, and to `pathTo`. */
async function addAnn() {
  const ann = await site.addUser();
  const { store, services } = site;
  const now = new Date().toISOString();
  const session = await site.addSession(ann.id, { status: 'ended', closed: true, endedAt: now, title: mark });
  const run: StoredRun = {
    ...{ id: randomUUID(), ownerId: ann.id, sessionId: session.name, sessionKey: session.id, ownsSession: false },
    ...{ status: 'succeeded', via: 'command', text: mark, message: mark, createdAt: now },
    ...{ steps: [], outputs: {}, usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 } },
    ...{ epoch: 0, tasks: [], inbox: [], replies: [], startSeq: 0, handSeq: 0 },
  };
  await store.runs.insert(run);
  const profile = await services.profiles.open(ann.id, mark);
  const sites = [{ site: 'example.com', savedAt: now, incomplete: false }];
  await store.profiles.update(profile.id, (empty) => ({ ...empty, sites }));
  const batch = await addFailedBatch(store, ann.id, mark);
  await ann.api.call('PATCH', '/me/preferences', { defaultProfile: mark });
  const { id: routineId } = await site.addRoutine(ann.id, `Wake the ${mark} {name}`);
  return {
    ...ann,
    schedule: await ann.api.call('POST', `/routines/${routineId}/schedules`, {
      cron: '0 9 * * *',
      arguments: { name: mark },
    }),
    webhook: await ann.api.call('POST', '/webhooks', { url: `${receiver.url}/${mark}` }),
    session,
    run,
    batch,
    routine: await site.addRoutine(ann.id, `Feed the ${mark} {name}`),
    spareToken: await ann.api.call('POST', `/users/${ann.id}/tokens`, { name: mark }),
    file: await services.files.add(ann.id, `${mark}.txt`, [Buffer.from(mark)]),
    secret: await ann.api.call('POST', '/secrets', { name: mark, origin: 'https://example.com', value: 'not for Bob' }),
  };
}
type Ann = Awaited<ReturnType<typeof addAnn>>;

function pathTo(url: string, ann: Ann) {
  const things: Record<string, string | undefined> = {
    users: ann.id,
    tokens: ann.spareToken.id,
    sessions: ann.session.name,
    runs: ann.run.id,
    batches: ann.batch.id,
    routines: ann.routine.id,
    frames: ann.routine.steps[0]!.frameId,
    secrets: ann.secret.id,
    schedules: ann.schedule.id,
    webhooks: ann.webhook.id,
    files: ann.file.id,
    profiles: mark,
    sites: 'example.com',
    outputs: 'total',
  };
  return url.replace(/([^/]+)\/(:\w+|\*)/g, (_match, kind: string) => {
    if (!things[kind]) throw new Error(`This test does not know how to fill in ${url}. Give Ann one of ${kind}.`);
    return `${kind}/${things[kind]}`;
  });
}

/** For the routes that refuse `{}`. A text is a CSV file. */
const bodies: Record<string, (ann: Ann) => object | string> = {
  'POST /sessions/:id/messages': () => ({ text: 'Scroll down' }),
  'POST /sessions/:id/recording/outputs': () => ({ name: 'total' }),
  'POST /sessions/:id/recording/preview': () => ({ description: 'Scroll down' }),
  'POST /sessions/:id/recording/save': () => ({ description: 'Scroll down' }),
  'POST /sessions/:id/file-chooser': () => ({ chooserId: 'open', fileIds: [] }),
  'PUT /sessions/:id/profile': () => ({ name: 'Work' }),
  'POST /routines/:id/runs': () => ({ arguments: { name: 'Grace' } }),
  'POST /routines/:id/batches': () => ({ rows: [{ name: 'Grace' }] }),
  'POST /routines/:id/batches/preview': () => 'name\nGrace',
  'POST /routines/:id/edits': () => ({ edits: [{ type: 'add_check', condition: 'text', value: 'Fed' }] }),
  'POST /routines/:id/reteaching/approach': (ann) => ({
    sessionId: ann.session.name,
    stepId: 'open',
    placement: 'after',
  }),
  'POST /routines/:id/reteaching/save': (ann) => ({ sessionId: ann.session.name, stepId: 'open' }),
  'POST /routines/import': () => ({ title: 'Look', steps: [{ type: 'navigate', url: 'https://example.com/' }] }),
  'POST /routines/:id/restore': () => ({ version: 1 }),
  'POST /routines/:id/schedules': () => ({ cron: '0 9 * * *', arguments: { name: 'Grace' } }),
  'POST /schedules/preview': () => ({ cron: '0 9 * * *' }),
  'POST /webhooks': () => ({ url: receiver.url }),
  'POST /secrets': () => ({ name: 'password', origin: 'https://example.com', value: 'a new value' }),
  'PUT /secrets/:id': () => ({ value: 'a new value' }),
  'PUT /me/password': () => ({ currentPassword: password, password }),
  'POST /users': () => ({ email: `${randomUUID()}@example.com` }),
  'POST /invitations': () => ({ email: `${randomUUID()}@example.com` }),
  'POST /users/:id/hand-over': () => ({ toUserId: site.services.administrator.id }),
};

async function send(route: (typeof routes)[number], ann: Ann, headers: Record<string, string>, origin?: string) {
  const address = site.url + pathTo(route.url, ann) + (route.name === 'POST /files' ? '?name=a.json' : '');
  if (route.isSocket) {
    const { socket, status } = await trySocket(address, headers, origin);
    socket.terminate();
    return { status, text: '' };
  }
  const given = bodies[route.name]?.(ann) ?? {};
  const [type, body] = typeof given === 'string' ? ['text/csv', given] : ['application/json', JSON.stringify(given)];
  const response = await fetch(address, {
    method: route.method,
    headers: { ...headers, 'content-type': type, ...(origin && { origin }) },
    body: route.method === 'GET' ? undefined : body,
  });
  return { status: response.status, text: await response.text() };
}

function allOwnedBy(ownerId: string) {
  const owned = Object.entries(storedDocuments).filter(([name, { shape }]) => 'ownerId' in shape && name !== 'tokens');
  return Promise.all([
    ...owned.map(([name]) => site.store[name as 'runs'].find({ where: { ownerId } })),
    site.store.tokens.count({ ownerId }),
    site.services.users.get(ownerId),
  ]);
}

async function cookieOf({ token }: { token: string }) {
  const browser = site.visitor();
  await browser.call('POST', '/sign-in', { token });
  return browser.headers;
}

test('the route list has the sockets, and every route that is said to need no sign-in', () => {
  expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining(needNoSignIn));
  expect(routes.filter(({ isSocket }) => isSocket).map(({ name }) => name)).toContain('GET /sessions/:id/vnc');
});

// It takes no cookie, and names things in its body. contract.slow.test.ts tries it as a stranger.
const closedRoutes = routes.filter(({ name, url }) => !needNoSignIn.includes(name) && url !== '/mcp');

test.for(closedRoutes)('$name is closed to others', async (route) => {
  const [ann, bob] = [await addAnn(), await site.addUser()];
  if (route.name === 'PUT /me/password') for (const { id } of [ann, bob]) await site.setPassword(id);
  const annsCookie = await cookieOf(ann);
  const before = await allOwnedBy(ann.id);
  const statusAs = async ({ headers }: Api) => (await send(route, ann, headers)).status;

  expect((await send(route, ann, {})).status, 'with no sign-in').toBe(401);
  expect((await send(route, ann, annsCookie, 'http://127.0.0.1:1')).status, "from another site's page").toBe(403);

  expect(route.forAdministrators, 'is marked for administrators').toBe(onlyForAdministrators.test(route.name));
  const asBob = await send(route, ann, bob.api.headers);
  if (route.forAdministrators) {
    expect([asBob.status, await statusAs(ann.api)], 'as plain users').toEqual([403, 403]);
  } else if (route.url.includes(':')) {
    expect(asBob.status, `as another user, given a body that fits: ${asBob.text}`).toBe(404);
    if (!route.url.includes('/tokens')) expect(await statusAs(site.admin), 'as an administrator').toBe(404);
  } else {
    expect(asBob.status < 300 || asBob.status === 429, `as another user, given a body that fits: ${asBob.text}`).toBe(
      true,
    );
    for (const hers of [mark, ann.id, ann.email]) expect(asBob.text).not.toContain(hers);
  }
  expect(await allOwnedBy(ann.id)).toEqual(before);

  // A refusal proves nothing unless the same request gets through for the right person.
  if (route.name === 'DELETE /admin/sessions/:id') ann.session = await site.addSession(ann.id);
  const rightful = await send(route, ann, route.forAdministrators ? site.admin.headers : annsCookie, site.url);
  expect([101, 200, 201, 202, 204, 409, 429], `as the right person: ${rightful.text}`).toContain(rightful.status);
});

test("what a body or a query names must be the caller's too", async () => {
  const [ann, bob] = [await addAnn(), await site.addUser()];
  const { id } = await site.addRoutine(bob.id, 'Greet {name}');
  const inHerSession = { arguments: { name: 'Grace' }, sessionId: ann.session.name };
  expect((await bob.api.fetch('POST', `/routines/${id}/runs`, inHerSession)).status).toBe(404);
  for (const path of [`/runs?sessionId=${ann.session.name}`, `/routines?q=${mark}`, '/routines?owner=others']) {
    expect((await bob.api.call('GET', path)).items).toEqual([]);
  }
});

test("another site's page reaches no socket, /mcp or sign-in, whatever it sends", async () => {
  const ann = await addAnn();
  const origin = 'http://127.0.0.1:1';
  const events = ann.api.socketUrl(`/sessions/${ann.session.name}/events`);
  expect((await trySocket(events, ann.api.headers, origin)).status).toBe(403);

  for (const method of ['GET', 'POST', 'DELETE']) {
    const mcp = (more: object) => fetch(`${site.url}/mcp?a=b`, { method, headers: { ...ann.api.headers, ...more } });
    expect(await (await mcp({ origin })).json()).toMatchObject({ status: 403, code: 'forbidden' });
    for (const own of [{}, { origin: site.url }]) expect((await mcp(own)).status).not.toBe(403);
  }
  for (const name of needNoSignIn.filter((each) => each.startsWith('POST'))) {
    expect((await site.visitor().fetch('POST', name.slice(5), {}, { origin })).status, name).toBe(403);
  }
  const asPicture = { ...(await cookieOf(ann)), 'sec-fetch-site': 'same-site' };
  expect(
    (await fetch(`${site.url}/api/v1/frames/${ann.routine.steps[0]!.frameId}`, { headers: asPicture })).status,
  ).toBe(403);
});
