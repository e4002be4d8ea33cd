import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { startOutboundProxy } from '../stand-ins/outbound-proxy.ts';
import { makeAuthority } from '../support/certificates.ts';
import { spawnPod } from '../support/pod.ts';
import { startSite } from '../support/site.ts';
import { pod, sharePod, show, site } from './shared-pod.ts';

const folder = mkdtempSync(join(tmpdir(), 'wl-authorities-'));
const [first, second, stranger] = ['first', 'second', 'stranger'].map((name) => makeAuthority(folder, name));
const authoritiesFile = join(folder, 'company.pem');
writeFileSync(authoritiesFile, `# Ours\n${first!.pem}\n${second!.pem}`);

const servers: Server[] = [];
async function secureSite(certificate: ServerOptions) {
  const server = createServer(certificate, (_, response) => response.end('<!doctype html><title>Secure</title>'));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

// No name server is asked about a name under `invalid`, so only the proxy knows these.
const shop = await startSite({ '/': '<title>Shop</title>', '/echo': ({ body }, response) => void response.end(body) });
const database = await startSite();
const password = 'p@ss wörd';
const proxy = await startOutboundProxy(
  { 'shop.invalid:80': shop.port, 'shop.invalid:443': await secureSite(second!.issue('DNS:shop.invalid')) },
  `ann:${password}`,
  first!.issue('IP:127.0.0.1'),
);

sharePod({
  WL_OUTBOUND_PROXY: `https://ann:${encodeURIComponent(password)}@127.0.0.1:${proxy.port}`,
  WL_NO_PROXY: '.near.invalid',
  WL_EXTRA_CA_FILE: authoritiesFile,
  WL_ALLOWED_DOMAINS: '127.0.0.1, Shop.invalid., near.invalid, good.localhost',
  WL_DENIED_DOMAINS: 'bücher.good.localhost,hr.shop.invalid',
  WL_POD_CLOSED_SERVICES: `localhost:${database.port}`,
});
afterAll(async () => {
  for (const server of servers) server.close().closeAllConnections();
  await Promise.all([shop.stop(), database.stop(), proxy.stop()]);
  rmSync(folder, { recursive: true });
});

const open = (url: string) => pod.tool('navigate', { url });
const refusal = async (url: string) => (await open(url)).failure?.message;

describe('domains', () => {
  const at = (host: string, path = '/') => `http://${host}:${site.port}${path}`;

  test('an allowed one opens with its subdomains, and no other, also behind a redirect', async () => {
    site.route('/', 'Open');
    site.route(
      '/on',
      (_, response) => void response.writeHead(302, { location: new URL(at('a.BÜCHER.good.localhost.')).href }).end(),
    );
    expect(await refusal(at('www.good.localhost'))).toBeUndefined();
    expect(await refusal(at('notgood.localhost'))).toContain('WL_ALLOWED_DOMAINS');
    expect(await refusal(site.url('/on'))).toContain('WL_DENIED_DOMAINS');
    expect(site.requestsTo('/').map(({ host }) => host)).toEqual([`www.good.localhost:${site.port}`]);
  });

  test('workers of every kind pass the guard', async () => {
    const reaches = `(host) => fetch('http://' + host + ':${site.port}/from-worker', { mode: 'no-cors' }).then(() => true, () => false)`;
    site.route('/worker.js', (_, response) => {
      response.setHeader('content-type', 'text/javascript').end(`
        Promise.all(['good.localhost', 'bad.localhost'].map(${reaches})).then((all) => new BroadcastChannel('seen').postMessage(all));`);
    });
    const page = await show('Page');
    for (const start of ['new Worker', 'new SharedWorker', 'navigator.serviceWorker.register']) {
      const seen = `new Promise((answer) => { (window.channel = new BroadcastChannel('seen')).onmessage = ({ data }) => answer(data); ${start}('/worker.js'); })`;
      expect(await page.evaluate(seen), start).toEqual([true, false]);
    }
  });

  test("the platform's database is closed under any of its names", async () => {
    expect(await refusal(database.url())).toContain('own services');
    expect(database.requests).toEqual([]);
  });

  test('a person reads on the error page why an address is closed', async () => {
    await show('Page');
    const vnc = await pod.vnc();
    await vnc.press('Control+l');
    await vnc.type(`https://localhost:${site.port}/\n`);
    await expect
      .poll(async () => (await pod.observe()).snapshot)
      .toContain(`Could not open https://localhost:${site.port}: it is not among WL_ALLOWED_DOMAINS`);
    await pod.json('DELETE', '/control');
  });
});

describe('a private certificate authority', () => {
  test('each in the file is a root, and other bad certificates still fail', async () => {
    const at = async (certificate: ServerOptions) => `https://127.0.0.1:${await secureSite(certificate)}/`;
    expect(await refusal(await at(first!.issue('IP:127.0.0.1')))).toBeUndefined();
    expect(await refusal(await at(second!.issue('IP:127.0.0.1')))).toBeUndefined();
    expect(await refusal(await at(stranger!.issue('IP:127.0.0.1')))).toContain('ERR_CERT_AUTHORITY_INVALID');
    expect(await refusal(await at(first!.issue('DNS:other.invalid')))).toContain('ERR_CERT_COMMON_NAME_INVALID');
  });

  test('a file with no certificate stops the start', async () => {
    const broken = spawnPod({ WL_EXTRA_CA_FILE: join(folder, 'first.key') });
    expect(await broken.exited).toBe(1);
    expect(broken.stderr()).toMatch(/^WL_EXTRA_CA_FILE is .* Expected a file of PEM certificates: it holds none/);
  });
});

describe('an outbound proxy', () => {
  test('plain HTTP goes through it as requests, and WebSockets and HTTPS in tunnels', async () => {
    await pod.open('http://shop.invalid/?q=1');
    // The question itself travels on a WebSocket.
    const echoed = `fetch('/echo', { method: 'POST', body: 'x'.repeat(3e6) }).then((reply) => reply.text()).then(({ length }) => length)`;
    expect(await shop.evaluate('/', echoed)).toBe(3e6);
    expect((await open('https://shop.invalid/')).page.title).toBe('Secure');
    expect(proxy.asked).toEqual(
      expect.arrayContaining([
        'GET http://shop.invalid/?q=1',
        'POST http://shop.invalid/echo',
        'CONNECT shop.invalid:80',
        'CONNECT shop.invalid:443',
      ]),
    );
  });

  test('it hears nothing of closed domains, exceptions or loopback', async () => {
    expect(await refusal('http://hr.shop.invalid/')).toContain('WL_DENIED_DOMAINS');
    expect(await refusal('http://wiki.near.invalid/')).toContain('could not be resolved');
    expect(await refusal(`https://127.0.0.1:${proxy.port}/`)).toContain('own services');
    expect(proxy.asked.filter((line) => !/[ /]shop\.invalid/.test(line))).toEqual([]);
  });

  test('its refusals and its absence are named, and its password is not', async () => {
    expect(await refusal('https://a.shop.invalid/')).toBe(
      'Could not open https://a.shop.invalid/: the outbound proxy refused it, with status 403.',
    );
    await pod.open('http://a.shop.invalid/');
    expect((await pod.observe()).snapshot).toContain('Company rules');
    proxy.credentials = 'ann:changed';
    for (const url of ['http://b.shop.invalid/', 'https://b.shop.invalid/']) {
      expect(await refusal(url)).toBe(
        `Could not open ${url}: the outbound proxy wants a user name and password that WL_OUTBOUND_PROXY does not give it.`,
      );
    }
    await proxy.stop();
    for (const url of ['http://c.shop.invalid/', 'https://c.shop.invalid/']) {
      expect(await refusal(url)).toBe(
        `Could not open ${url}: the outbound proxy in WL_OUTBOUND_PROXY did not answer (ECONNREFUSED).`,
      );
    }
  });
});
