import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { adminToken, Api, type Product, startProduct } from '../support/product.ts';

let product: Product;
beforeAll(async () => void (product = await startProduct()));
afterAll(() => product.stop());

const get = (path: string, headers = {}) => fetch(`${product.url}/api/v1${path}`, { headers });
const cookieOf = (response: Response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
const followLink = (link = product.signInLink) => fetch(link, { redirect: 'manual' });

test('the OpenAPI document and the probes need no sign-in', async () => {
  const { paths, components } = (await (await get('/openapi.json')).json()) as any;
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/sessions/{id}/vnc', '/routines/{id}/runs']));
  expect(Object.keys(components.schemas).filter((name) => /^Run(Input)?$/.test(name))).toEqual(['Run']);
  for (const probe of ['healthz', 'readyz']) expect((await fetch(`${product.url}/${probe}`)).status).toBe(200);
});

test('the printed link signs in until sign-out, across a restart', async () => {
  const response = await followLink();
  expect(response.headers.get('location')).toBe('/');
  expect(response.headers.getSetCookie()[0]).toMatch(/HttpOnly.*SameSite=Lax/);
  const cookie = cookieOf(response);
  await product.restart();
  expect(await (await get('/me', { cookie })).json()).toMatchObject({ email: 'admin@example.com', role: 'admin' });

  expect((await fetch(`${product.url}/api/v1/sign-out`, { method: 'POST', headers: { cookie } })).status).toBe(204);
  expect((await get('/me', { cookie })).status).toBe(401);
});

test('a wrong link signs nobody in, and a link is no bearer token', async () => {
  const response = await followLink(`${product.signInLink}0`);
  expect([response.headers.get('location'), cookieOf(response)]).toEqual(['/sign-in/?error=link_expired', '']);
  const linkToken = new URL(product.signInLink).searchParams.get('token')!;
  expect((await new Api(product.url, linkToken).fetch('GET', '/me')).status).toBe(401);
});

test("another site's page cannot use the cookie, by request or by socket", async () => {
  const cookie = cookieOf(await followLink());
  expect((await get('/me', { cookie, origin: product.url })).status).toBe(200);
  expect((await get('/me', { cookie, origin: 'http://127.0.0.1:1' })).status).toBe(403);
  const socket = new WebSocket(product.api.socketUrl('/sessions/x/vnc'), { headers: { cookie }, origin: 'null' });
  expect((await once(socket, 'error'))[0].message).toContain('403');
});

test('administrators add users, whose tokens work and are not stored', async () => {
  const { api } = product;
  const ann = await api.call('POST', '/users', { email: 'Ann@Example.com' });
  const issue = async () =>
    (await api.fetch('POST', `/users/${ann.id}/tokens`, undefined, { 'idempotency-key': 'once' })).json();
  const { token } = (await issue()) as any;
  expect(await issue()).toMatchObject({ token });

  const asAnn = new Api(product.url, token);
  expect(await asAnn.call('GET', '/me')).toMatchObject({ id: ann.id, email: 'ann@example.com', role: 'user' });
  const signedIn = await new Api(product.url, '').fetch('POST', '/sign-in', { token });
  expect(await (await get('/me', { cookie: cookieOf(signedIn) })).json()).toMatchObject({ id: ann.id });

  expect((await api.fetch('POST', '/users', { email: 'ann@example.com' })).status).toBe(409);
  expect((await asAnn.fetch('POST', '/users', { email: 'bob@example.com' })).status).toBe(403);
  expect((await asAnn.fetch('POST', `/users/${(await api.call('GET', '/me')).id}/tokens`)).status).toBe(404);
  expect((await asAnn.fetch('POST', `/users/${ann.id}/tokens`)).status).toBe(201);

  const stored = Buffer.concat(readdirSync(product.dataDir).map((name) => readFileSync(join(product.dataDir, name))));
  expect([stored.includes(ann.id), stored.includes(token), stored.includes(adminToken)]).toEqual([true, false, false]);
});

test('an Idempotency-Key creates once, even at the same moment, and fits one request only', async () => {
  const add = (email: string) => product.api.fetch('POST', '/users', { email }, { 'idempotency-key': 'cleo' });
  const replies = await Promise.all([add('cleo@example.com'), add('cleo@example.com'), add('cleo@example.com')]);
  expect(replies.map(({ status }) => status)).toEqual([201, 201, 201]);
  expect(new Set(await Promise.all(replies.map((reply) => reply.text()))).size).toBe(1);
  expect(await (await add('dan@example.com')).json()).toMatchObject({ status: 422, code: 'idempotency_key_reused' });
});

test.each([
  ['broken JSON', 'application/json', '{"email":', 400, 'JSON'],
  ['no body', 'application/json', '', 400, 'email'],
  ['a wrong field', 'application/json', '{"email":"nobody"}', 400, 'email'],
  ['an unknown field', 'application/json', '{"email":"e@example.com","role":"admin"}', 400, 'role'],
  ['deep nesting', 'application/json', `{"email":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 400, 'email'],
  ['a form', 'application/x-www-form-urlencoded', 'email=x', 415, 'application/json'],
  ['too much', 'application/json', `"${'x'.repeat(1_100_000)}"`, 413, '1048576'],
])('%s is refused with its cause', async (_name, type, body, status, cause) => {
  const response = await fetch(`${product.url}/api/v1/users`, {
    method: 'POST',
    headers: { ...product.api.headers, 'content-type': type },
    body,
  });
  expect(await response.json()).toMatchObject({ status, detail: expect.stringContaining(cause) });
  expect(response.status).toBe(status);
});

test('an unknown route or a broken address is a problem too', async () => {
  expect(await (await get('/nothing', { accept: 'text/html' })).json()).toMatchObject({
    status: 404,
    code: 'not_found',
  });
  expect(await (await get('/runs/%zz')).json()).toMatchObject({ status: 400, code: 'invalid_request' });
});

test('a new WL_ADMIN_EMAIL renames the same account, and a new token retires the old', async () => {
  const { id } = await product.api.call('GET', '/me');
  const cookie = cookieOf(await product.api.fetch('POST', '/sign-in', { token: adminToken }));
  expect((await get('/me', { cookie })).status).toBe(200);
  await product.restart({ WL_ADMIN_EMAIL: 'owner@example.com', WL_ADMIN_TOKEN: 'another' });
  expect((await get('/me', { cookie })).status).toBe(401);
  expect(await new Api(product.url, 'another').call('GET', '/me')).toMatchObject({ id, email: 'owner@example.com' });
  expect((await product.api.fetch('GET', '/me')).status).toBe(401);
});

test('a second service is refused the same data folder or port', async () => {
  await expect(startProduct({ WL_DATA_DIR: product.dataDir })).rejects.toThrow(/WL_DATA_DIR .* is in use/);
  await expect(startProduct({ WL_PORT: new URL(product.url).port })).rejects.toThrow(/WL_PORT is \d+, which is in use/);
});
