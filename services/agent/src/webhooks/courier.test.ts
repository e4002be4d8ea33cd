import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseSettings, Settings } from '@watch-and-learn/contracts';
import ip from 'ipaddr.js';
import { afterAll, expect, test } from 'vitest';
import { startReceiver } from '../../../../test/schedules/support.ts';
import { makeAuthority } from '../../../../test/support/certificates.ts';
import { Courier } from './courier.ts';

const folder = mkdtempSync(join(tmpdir(), 'wl-courier-'));
afterAll(() => rmSync(folder, { recursive: true }));
const authority = makeAuthority(folder, 'authority');
const WL_EXTRA_CA_FILE = join(folder, 'trusted.pem');
writeFileSync(WL_EXTRA_CA_FILE, authority.pem);
const certificate = authority.issue('DNS:hooks.test');
const startSecureReceiver = () => startReceiver([], (listener) => createServer(certificate, listener));

/** Its name server gives `answers` in turn, and then none. */
function poster(settings: Record<string, string>, ...answers: string[][]) {
  const lookUp = async () => (answers.shift() ?? []).map((address) => ({ address }));
  const courier = new Courier(parseSettings(Settings, settings), {
    ip,
    lookUp: async (host) => (ip.isValid(host) ? [{ address: host }] : lookUp()),
    interfaces: () => ({}),
  });
  courier.listeningAt({ address: '0.0.0.0', family: 'IPv4', port: 1 });
  return (url: string, stopping = new AbortController().signal) => courier.post(new URL(url), {}, '{}', stopping);
}

test('it connects to the very address that passed, with no second look-up', async () => {
  const { port, requests } = await startReceiver();
  const post = poster({ WL_ALLOWED_NETWORKS: '127.0.0.1/32' }, ['127.0.0.1']);
  expect(await post(`http://hooks.test:${port}/a?b=c`)).toBe(204);
  expect(requests).toMatchObject([{ url: '/a?b=c', headers: { host: `hooks.test:${port}` } }]);
});

test.each([
  [() => ({}), 'private address'],
  [() => ({ WL_ALLOWED_NETWORKS: '127.0.0.1/32', WL_DENIED_DOMAINS: 'hooks.test' }), 'WL_DENIED_DOMAINS'],
  [() => ({ WL_ALLOWED_NETWORKS: '127.0.0.1/32', WL_ALLOWED_DOMAINS: 'other.test' }), 'WL_ALLOWED_DOMAINS'],
  [
    (port: number) => ({ WL_ALLOWED_NETWORKS: '127.0.0.1/32', WL_CLOSED_SERVICES: `localhost:${port}` }),
    'own services',
  ],
])("the browsers' rules close it (%#)", async (settings, why) => {
  const { port, requests } = await startReceiver();
  await expect(poster(settings(port), ['127.0.0.1'])(`http://hooks.test:${port}/`)).rejects.toThrow(why);
  expect(requests).toEqual([]);
});

test('a certificate must come from a known authority', async () => {
  const url = `https://hooks.test:${(await startSecureReceiver()).port}/`;
  const open = { WL_ALLOWED_NETWORKS: '127.0.0.1/32' };
  await expect(poster(open, ['127.0.0.1'])(url)).rejects.toThrow('UNABLE_TO_VERIFY');
  expect(await poster({ ...open, WL_EXTRA_CA_FILE }, ['127.0.0.1'])(url)).toBe(204);
});

test('it goes through the outbound proxy: plain HTTP as a request, HTTPS in a tunnel', async () => {
  const [proxy, site] = [await startReceiver(), await startSecureReceiver()];
  const tunnels: unknown[] = [];
  proxy.server.on('connect', ({ url, headers }, client) => {
    tunnels.push([url, headers['proxy-authorization']]);
    client.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(site.port, '127.0.0.1').on('error', () => undefined)).pipe(client);
  });
  const post = poster({ WL_OUTBOUND_PROXY: `http://ann:p%40ss@127.0.0.1:${proxy.port}`, WL_EXTRA_CA_FILE });
  const basic = `Basic ${btoa('ann:p@ss')}`;
  expect([await post('http://hooks.test/plain'), await post('https://hooks.test/secure')]).toEqual([204, 204]);
  expect(proxy.requests).toMatchObject([{ url: 'http://hooks.test/plain', headers: { 'proxy-authorization': basic } }]);
  expect(tunnels).toEqual([['hooks.test:443', basic]]);
  expect(site.requests.map(({ url, headers }) => [url, headers['proxy-authorization']])).toEqual([
    ['/secure', undefined],
  ]);
});

test('it waits neither for the end of a reply, nor for a silent endpoint once it must stop', async () => {
  const stopping = new AbortController();
  const { url } = await startReceiver([], () =>
    createHttpServer((request, response) => (request.url === '/hook' ? response.write('and so on') : stopping.abort())),
  );
  const post = poster({ WL_ALLOWED_NETWORKS: '127.0.0.1/32' });
  expect(await post(url)).toBe(200);
  await expect(post(`${url}/silent`, stopping.signal)).rejects.toThrow('stopped before an answer');
});
