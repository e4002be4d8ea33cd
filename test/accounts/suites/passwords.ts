import { once } from 'node:events';
import { request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import {
  type Installation,
  type OpenStore,
  password,
  startInstallation,
  statusOfMe,
  tokenOf,
  Visitor,
} from '../installation.ts';

const publicUrl = 'https://watch.example.com';
const mails: { to: string; link: string }[] = [];
const smtp = new SMTPServer({
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  allowInsecureAuth: true,
  onAuth: ({ username, password }, _session, done) =>
    username === 'mailer' && password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong.')),
  onRcptTo: ({ address }, _session, done) => done(address.startsWith('bounces') ? new Error('No such box.') : null),
  async onData(stream, { envelope }, done) {
    const unfolded = (await text(stream)).replaceAll('=\r\n', '').replaceAll('=3D', '=');
    mails.push({ to: envelope.rcptTo[0]!.address, link: /https?:\S+/.exec(unfolded)![0] });
    done();
  },
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
afterAll(() => smtp.close());
const mailSettings = {
  WL_SMTP_URL: `smtp://mailer:p%40ss@127.0.0.1:${(smtp.server.address() as AddressInfo).port}`,
  WL_MAIL_FROM: 'watch@example.com',
  WL_PUBLIC_URL: publicUrl,
};
const linksTo = (email: string) => mails.filter(({ to }) => to === email).map(({ link }) => link);

function skipAhead(minutes: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

export function passwordsSuite(openStore: OpenStore) {
  let site: Installation;
  let mailing: string;
  beforeAll(async () => {
    site = await startInstallation(await openStore());
    mailing = (await site.addReplica(mailSettings)).url;
  });
  afterAll(() => site.stop());

  const invite = (email: string, role?: string) => site.admin.call('POST', '/invitations', { email, role });
  const use = (link: string, chosen = password, visitor = site.visitor()) =>
    visitor.fetch('POST', '/password-links/use', { token: tokenOf(link), password: chosen });

  async function member() {
    const user = await site.addUser();
    await site.setPassword(user.id);
    return user;
  }

  test('an invitation sets a password and signs in, once', async () => {
    const invitation = await invite('Ann@example.com', 'admin');
    expect(invitation).toMatchObject({ mail: 'off', url: expect.stringContaining(`${site.url}/welcome/?token=`) });
    const ann = site.visitor();
    const check = () => ann.fetch('POST', '/password-links/check', { token: tokenOf(invitation.url) });
    expect(await (await check()).json()).toMatchObject({ kind: 'invitation', email: 'ann@example.com' });
    expect(await (await use(invitation.url, 'short')).json()).toMatchObject({
      detail: expect.stringContaining('10 characters'),
    });

    const replies = await Promise.all([use(invitation.url, password, ann), use(invitation.url, password, ann)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 410]);
    expect(await ann.call('GET', '/me')).toMatchObject({ id: invitation.userId, role: 'admin', hasPassword: true });
    expect((await check()).status).toBe(410);
    expect((await site.visitor().signIn('ANN@example.com')).status).toBe(200);
    expect((await site.admin.fetch('POST', '/invitations', { email: 'ann@example.com' })).status).toBe(409);
  });

  test('a link is no other kind of credential, gives way to a newer one, and expires', async () => {
    const first = await invite('bob@example.com');
    const { url } = await invite('bob@example.com');
    expect((await use(first.url)).status).toBe(410);
    expect((await site.visitor().fetch('POST', '/sign-in', { token: tokenOf(url) })).status).toBe(401);
    const followed = await site.visitor().open(`/api/v1/sign-in?token=${tokenOf(url)}`);
    expect(followed.headers.get('location')).toBe('/sign-in/?error=link_expired');
    expect((await use(`${site.url}/?token=${(await site.addUser()).token}`)).status).toBe(410);
    skipAhead(7 * 24 * 60 + 1);
    expect(await (await use(url)).json()).toMatchObject({ status: 410, code: 'link_expired' });
  });

  test('inviting again changes the role, but never of someone who has used their account', async () => {
    const { userId } = await invite('dora@example.com', 'admin');
    await invite('dora@example.com', 'user');
    expect(await site.admin.call('GET', `/users/${userId}`)).toMatchObject({ role: 'user' });
    const script = await site.addUser();
    await script.api.call('GET', '/me');
    for (const email of [script.email, site.services.administrator.email]) {
      const reply = await site.admin.fetch('POST', '/invitations', { email, role: 'user' });
      expect(await reply.json()).toMatchObject({ code: 'email_taken' });
    }
  });

  test('an API token sets no first password, itself or through a cookie', async () => {
    const ann = await site.addUser();
    const browser = site.visitor();
    await browser.call('POST', '/sign-in', { token: ann.token });
    for (const api of [ann.api, browser]) {
      const reply = await api.fetch('PUT', '/me/password', { password });
      expect(await reply.json()).toMatchObject({ status: 403, detail: expect.stringContaining('reset link') });
    }
    expect(await ann.api.call('GET', '/me')).toMatchObject({ hasPassword: false });
  });

  test("the first administrator's printed links end with a password, and all ways in with a new address", async () => {
    const { tokens, administrator } = site.services;
    const follow = async (token: string, visitor = site.visitor()) =>
      (await visitor.open(`/api/v1/sign-in?token=${token}`)).headers.get('location');
    const [older, newer] = [await tokens.issueLink(administrator.id), await tokens.issueLink(administrator.id)];
    const expired = '/sign-in/?error=link_expired';
    expect(await follow(older)).toBe('/');
    await site.admin.call('PUT', '/me/password', { password });
    expect([await follow(older), await follow(newer)]).toEqual([expired, expired]);

    const [link, browser] = [await tokens.issueLink(administrator.id), site.visitor()];
    await follow(link, browser);
    const reset = await site.admin.call('POST', `/users/${administrator.id}/password-reset`);
    await expect(site.addReplica({ WL_ADMIN_EMAIL: (await site.addUser()).email })).rejects.toThrow('no other user');
    await site.addReplica();
    expect(await statusOfMe(browser)).toBe(200);
    await site.addReplica({ WL_ADMIN_EMAIL: 'successor@example.com' });
    expect([await statusOfMe(browser), await follow(link), (await use(reset.url)).status]).toEqual([401, expired, 410]);
    expect(await site.admin.call('GET', '/me')).toMatchObject({ email: 'successor@example.com', hasPassword: false });
  });

  test('a wrong password and an unknown address get one answer, and nobody can sign up', async () => {
    const { email } = await member();
    const visitor = site.visitor();
    const wrong = await (await visitor.signIn(email, 'not the password')).json();
    expect(wrong).toMatchObject({ status: 401, code: 'unauthenticated' });
    expect(await (await visitor.signIn('nobody@example.com')).json()).toEqual(wrong);
    for (const path of ['/api/auth/sign-up/email', '/api/v1/sign-up/email']) {
      expect((await visitor.open(path, { method: 'POST' })).status).toBe(404);
    }
  });

  test('a change needs the current password and ends the other sign-ins; a reset ends all', async () => {
    const { id, email } = await member();
    const [here, there] = [site.visitor(), site.visitor()];
    await Promise.all([here.signIn(email), there.signIn(email)]);
    const change = (currentPassword?: string) =>
      here.fetch('PUT', '/me/password', { currentPassword, password: 'a second password' });
    expect([(await change()).status, (await change('not this')).status, await statusOfMe(there)]).toEqual([
      400, 403, 200,
    ]);
    expect([(await change(password)).status, await statusOfMe(here), await statusOfMe(there)]).toEqual([204, 200, 401]);
    expect((await there.signIn(email)).status).toBe(401);

    const { url } = await site.admin.call('POST', `/users/${id}/password-reset`);
    expect(url).toContain('/reset/?token=');
    await use(url, 'a third password', there);
    expect([await statusOfMe(here), await statusOfMe(there)]).toEqual([401, 200]);
  });

  test('with a mail server, an invitation is mailed; one that bounces can still be copied', async () => {
    expect(await site.visitor().call('GET', '/sign-in/methods')).toEqual({ resetByMail: false });
    const admin = new Visitor(mailing);
    expect(await admin.call('GET', '/sign-in/methods')).toEqual({ resetByMail: true });
    Object.assign(admin.headers, site.admin.headers);
    const invitation = await admin.call('POST', '/invitations', { email: 'cleo@example.com' });
    expect([invitation.mail, linksTo('cleo@example.com').at(-1)]).toEqual(['sent', invitation.url]);
    const bounced = await admin.call('POST', '/invitations', { email: 'bounces@example.com' });
    expect([bounced.mail, (await use(bounced.url)).status]).toEqual(['failed', 200]);
  });

  test('a forgotten password is mailed a link to the public address, and the answer tells nothing', async () => {
    const [{ email }, withoutPassword] = [await member(), await site.addUser()];
    async function forgot(address: string) {
      const headers = {
        'content-type': 'application/json',
        host: 'other.example',
        'x-forwarded-host': 'other.example',
      };
      const sent = request(`${mailing}/api/v1/sign-in/forgot`, { method: 'POST', headers });
      const [response] = await once(sent.end(JSON.stringify({ email: address })), 'response');
      return [response.statusCode, await text(response)];
    }
    for (const address of ['nobody@example.com', withoutPassword.email, ...Array(5).fill(email)]) {
      expect(await forgot(address)).toEqual([204, '']);
    }
    await expect.poll(() => linksTo(email)).toHaveLength(3);
    expect(linksTo(email)[0]).toMatch(`${publicUrl}/reset/?token=`);
    expect((await use(linksTo(email)[0]!, 'remembered at last')).status).toBe(200);
    expect((await use(linksTo(email)[1]!)).status).toBe(410);
    expect([linksTo(email).length, linksTo('nobody@example.com'), linksTo(withoutPassword.email)]).toEqual([3, [], []]);
  });

  test('mail without a public address is refused at the start', async () => {
    await expect(site.addReplica({ ...mailSettings, WL_PUBLIC_URL: '' })).rejects.toThrow('WL_PUBLIC_URL is not set');
  });

  test('guesses at a password are limited across replicas, for the guesser only, and for a while', async () => {
    const { email } = await member();
    const stranger = (index: number) => new Visitor(index % 2 ? mailing : site.url, `192.0.2.${index}, 198.51.100.7`);
    const replies = await Promise.all(Array.from({ length: 14 }, (_, index) => stranger(index).signIn(email, 'guess')));
    expect(replies.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);

    const refused = await stranger(0).signIn(email);
    expect(await refused.json()).toMatchObject({ status: 429, code: 'too_many_attempts' });
    expect((await site.visitor().signIn(email)).status).toBe(200);
    skipAhead(Number(refused.headers.get('retry-after')) / 60);
    expect((await stranger(0).signIn(email)).status).toBe(200);
  });

  test('strangers at many addresses close an account only to new addresses, and a reset opens it', async () => {
    const { id, email } = await member();
    const [usual, travelling] = [site.visitor(), site.visitor()];
    await usual.signIn(email);
    for (let index = 0; index < 50; index++) {
      const guess = site.services.attempts.guessPassword(`203.0.113.${index}`, email, () => Promise.reject('wrong'));
      await expect(guess).rejects.toBe('wrong');
    }
    expect([(await travelling.signIn(email)).status, (await usual.signIn(email)).status]).toEqual([429, 200]);
    await use((await site.admin.call('POST', `/users/${id}/password-reset`)).url, password, travelling);
    expect((await travelling.signIn(email)).status).toBe(200);
  });

  test('attempts that one limit refuses use up no other', async () => {
    const guess = (address: string) =>
      site.services.attempts.guessPassword(address, 'eve@example.com', () => Promise.reject('wrong'));
    for (let index = 0; index < 50; index++) await expect(guess(`203.0.113.${index}`)).rejects.toBe('wrong');
    skipAhead(10);
    for (let index = 0; index < 10; index++) await expect(guess('192.0.2.77')).rejects.toThrow('Too many');
    vi.setSystemTime(Date.now() + 6 * 60_000);
    await expect(guess('192.0.2.77')).rejects.toBe('wrong');
  });

  test('guesses at links, and requests for them, are limited per IPv6 network', async () => {
    for (const [path, body, usual] of [
      ['/password-links/check', (index: number) => ({ token: `guess-${index}` }), 410],
      ['/sign-in/forgot', () => ({ email: 'nobody@example.com' }), 204],
    ] as const) {
      const statuses = [];
      for (let index = 1; index <= 21; index++) {
        statuses.push((await site.visitor(`2001:db8:ffff::${index}`).fetch('POST', path, body(index))).status);
      }
      expect(statuses).toEqual([...Array(20).fill(usual), 429]);
    }
  });
}
