import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Installation, type OpenStore, startInstallation, statusOfMe, Visitor } from '../installation.ts';

const publicUrl = 'https://watch.example.com';
const people = new Map<string, { email: string; email_verified?: boolean }>();
let providerIsUp = true;

const server = createServer();
await once(server.listen(0, '127.0.0.1'), 'listening');
const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const serveProvider = new Provider(issuer, {
  clients: [
    { client_id: 'watch', client_secret: 's3cret', redirect_uris: [`${publicUrl}/api/v1/sign-in/oidc/callback`] },
  ],
  claims: { email: ['email', 'email_verified'] },
  pkce: { required: () => true },
  ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
  findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
}).callback();
server.on('request', (request, response) =>
  providerIsUp ? void serveProvider(request, response) : response.writeHead(503).end(),
);
afterAll(() => void server.close().closeAllConnections());

const settings = {
  WL_PUBLIC_URL: publicUrl,
  WL_OIDC_ISSUER: issuer,
  WL_OIDC_CLIENT_ID: 'watch',
  WL_OIDC_CLIENT_SECRET: 's3cret',
  WL_OIDC_NAME: 'Example ID',
};

/** Fills in the provider's own sign-in and consent forms, and returns the path that it sends the browser back to. */
async function visitProvider(visitor: Visitor, subject: string, query = '') {
  const there = new Visitor(issuer);
  const prompts = ['login', 'consent'];
  let location = (await visitor.open(`/api/v1/sign-in/oidc${query}`)).headers.get('location')!;
  while (!location.startsWith(publicUrl)) {
    const form = location.startsWith('/interaction/') && { prompt: prompts.shift()!, login: subject, password: 'any' };
    const response = await there.open(location, form ? { method: 'POST', body: new URLSearchParams(form) } : {});
    location = response.headers.get('location')!;
  }
  return location.slice(publicUrl.length);
}

async function signIn(url: string, subject: string, email: string, verified: boolean | undefined) {
  people.set(subject, { email, email_verified: verified });
  const visitor = new Visitor(url);
  const location = (await visitor.open(await visitProvider(visitor, subject))).headers.get('location');
  return { location, me: (await (await visitor.fetch('GET', '/me')).json()) as any };
}

const refused = (error: string) => ({ location: `/sign-in/?error=${error}`, me: { status: 401 } });

export function providerSuite(openStore: OpenStore) {
  let site: Installation;
  let open: string;
  beforeAll(async () => {
    site = await startInstallation(await openStore(), settings);
    open = (await site.addReplica({ WL_OIDC_SIGN_UP: 'Example.org' })).url;
  });
  afterAll(() => site.stop());

  test('a verified address signs in to its account, on whichever replica the browser comes back to', async () => {
    const { id, email } = await site.addUser();
    people.set('ann', { email: email.toUpperCase(), email_verified: true });
    const ann = site.visitor();
    expect(await ann.call('GET', '/sign-in/methods')).toMatchObject({ oidc: { name: 'Example ID' } });
    const back = await ann.open(open + (await visitProvider(ann, 'ann', '?next=/routines/')));
    expect(back.headers.get('location')).toBe('/routines/');
    expect(back.headers.getSetCookie().at(-1)).toMatch(/HttpOnly; Secure/);
    expect(await ann.call('GET', '/me')).toMatchObject({ id, hasPassword: false, lastSignedInAt: expect.any(String) });
    expect((await site.admin.call('GET', `/admin/audit?actorId=${id}`)).items).toMatchObject([
      { action: 'user.signed_in', details: { method: 'oidc' } },
    ]);

    expect(await signIn(site.url, 'ann', 'renamed@example.com', true)).toMatchObject({ me: { id } });
    await site.admin.call('PATCH', `/users/${id}`, { disabled: true });
    expect(await signIn(site.url, 'ann', email, true)).toMatchObject(refused('account_disabled'));
  });

  test("a second identity with the same address is refused, until an administrator's reset link is used", async () => {
    const { id, email } = await site.addUser();
    expect(await signIn(site.url, 'fay', email, true)).toMatchObject({ me: { id } });
    expect(await signIn(site.url, 'new-fay', email, true)).toMatchObject(refused('other_identity'));
    await site.setPassword(id);
    expect(await signIn(site.url, 'new-fay', email, true)).toMatchObject({ me: { id } });
    expect(await signIn(site.url, 'fay', email, true)).toMatchObject(refused('other_identity'));
  });

  test.each([false, undefined])(
    'an address with email_verified %s neither takes nor makes an account',
    async (claim) => {
      expect(await signIn(open, 'mal', 'admin@example.com', claim)).toMatchObject(refused('email_not_verified'));
      expect(await signIn(open, 'mal', 'mal@example.org', claim)).toMatchObject(refused('email_not_verified'));
      expect(await site.services.users.withEmail('mal@example.org')).toBeUndefined();
    },
  );

  test('sign-up is closed, but for the domains that a setting opens', async () => {
    expect(await signIn(site.url, 'bob', 'bob@example.org', true)).toMatchObject(refused('sign_up_closed'));
    expect(await signIn(open, 'eve', 'eve@not-example.org', true)).toMatchObject(refused('sign_up_closed'));
    expect(await signIn(open, 'bob', 'bob@example.org', true)).toMatchObject({ location: '/', me: { role: 'user' } });
    const { url } = await site.addReplica({ WL_OIDC_SIGN_UP: '*' });
    expect(await signIn(url, 'eve', 'eve@not-example.org', true)).toMatchObject({
      me: { email: 'eve@not-example.org' },
    });
  });

  test('the way back works only in the browser that set out, and leads only to this site', async () => {
    people.set('cleo', { email: (await site.addUser()).email, email_verified: true });
    const other = site.visitor();
    const back = await other.open(await visitProvider(site.visitor(), 'cleo'));
    expect([back.headers.get('location'), await statusOfMe(other)]).toEqual(['/sign-in/?error=provider_failed', 401]);
    for (const next of ['https://other.example', '//other.example', '/\\other.example', '/\t/other.example']) {
      expect((await other.open(`/api/v1/sign-in/oidc?next=${encodeURIComponent(next)}`)).status).toBe(400);
    }
  });

  test('a provider that is down at the start holds nothing up, and works once it is back', async () => {
    const { id, email } = await site.addUser();
    providerIsUp = false;
    const { url } = await site.addReplica();
    const failed = await new Visitor(url).open('/api/v1/sign-in/oidc');
    providerIsUp = true;
    expect(failed.headers.get('location')).toBe('/sign-in/?error=provider_failed');
    expect(await signIn(url, 'dan', email, true)).toMatchObject({ me: { id } });
  });
}
