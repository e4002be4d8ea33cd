import { generateKeyPairSync } from 'node:crypto';
import { podProtocolVersion } from '@watch-and-learn/contracts';
import { SignJWT } from 'jose';
import { afterAll, describe, expect, test } from 'vitest';
import { startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';
import { pod, sharePod, show, site } from './shared-pod.ts';

const platform = await startSite({ '/': 'The platform' });
afterAll(() => platform.stop());
sharePod({
  WL_POD_PRIVATE_NETWORKS: 'closed',
  WL_ALLOWED_NETWORKS: '127.0.0.1/32',
  WL_POD_CLOSED_PORTS: String(platform.port),
});

describe('tokens', () => {
  const claims = (audience: string) => new SignJWT().setProtectedHeader({ alg: 'EdDSA' }).setAudience(audience);
  const status = async (path: string, token: string, method = 'GET') =>
    (await fetch(pod.url + path, { method, headers: { authorization: `Bearer ${token}` } })).status;

  test('only the health check answers without one', async () => {
    expect(await (await fetch(`${pod.url}/healthz`)).json()).toEqual({ protocol: podProtocolVersion });
    const routes = {
      GET: ['/state', '/frame', '/tools', '/observation', '/elements'],
      POST: ['/actions', '/fence', '/secrets', '/recording', '/recording/read'],
      DELETE: ['/control', '/recording'],
    };
    for (const [method, paths] of Object.entries(routes)) {
      for (const path of paths) expect(await status(path, '', method), path).toBe(401);
    }
    for (const path of ['/vnc', '/stream', '/events']) await expect(connectVnc(pod.url + path)).rejects.toThrow('401');
    expect((await pod.state()).controller).toBe('agent');
  });

  test('one must be signed by the right key, for this browser, and expire in the future', async () => {
    const tokens = await Promise.all([
      claims(pod.uid).setExpirationTime('1m').sign(pod.privateKey),
      claims(pod.uid).setExpirationTime('1m').sign(generateKeyPairSync('ed25519').privateKey),
      claims('another').setExpirationTime('1m').sign(pod.privateKey),
      claims(pod.uid).setExpirationTime('1m ago').sign(pod.privateKey),
      claims(pod.uid).sign(pod.privateKey),
    ]);
    expect(await Promise.all(tokens.map((token) => status('/state', token)))).toEqual([200, 401, 401, 401, 401]);
  });
});

describe('the address guard', () => {
  async function refusal(url: string) {
    const { failure } = await pod.tool('navigate', { url });
    expect(failure?.code).toBe('navigation_failed');
    return failure!.message;
  }

  test("the platform's ports and the process's own are closed, also behind a redirect", async () => {
    site.route('/redirect', (_, response) => void response.writeHead(302, { location: platform.url() }).end());
    for (const url of [platform.url(), platform.otherUrl(), `${pod.url}/healthz`, site.url('/redirect')]) {
      expect(await refusal(url)).toContain('own services');
    }
    expect(platform.requests).toEqual([]);
  });

  test("a page's requests and sockets pass it too", async () => {
    const page = await show('Page');
    const reaches = (port: number) =>
      page.evaluate(`Promise.all([
        fetch('http://127.0.0.1:${port}/', { mode: 'no-cors' }).then(() => true, () => false),
        new Promise((answer) => Object.assign(new WebSocket('ws://127.0.0.1:${port}/'), { onopen: () => answer(true), onerror: () => answer(false) })),
      ])`);
    expect(await reaches(site.port)).toEqual([true, true]);
    expect(await reaches(platform.port)).toEqual([false, false]);
  });

  test('a private address outside the allowed networks is closed', async () => {
    const elsewhere = await startSite({ '/': 'Elsewhere' }, '127.0.0.2');
    expect(await refusal(elsewhere.url())).toContain('WL_ALLOWED_NETWORKS');
    expect(elsewhere.requests).toEqual([]);
    await elsewhere.stop();
  });

  test('an unknown name and a server that has gone are told apart', async () => {
    expect(await refusal('nowhere.invalid')).toBe(
      'Could not open https://nowhere.invalid/: the name nowhere.invalid could not be resolved.',
    );
    const gone = await startSite();
    await gone.stop();
    expect(await refusal(gone.url())).toContain(`could not connect to 127.0.0.1 on port ${gone.port}`);
    expect((await pod.state()).page.url).toBe(gone.url());
  });

  test('a large answer passes whole', async () => {
    site.route('/large', (_, response) => void response.setHeader('connection', 'close').end(Buffer.alloc(20e6)));
    const page = await show('Page');
    expect(await page.evaluate(`fetch('/large').then((reply) => reply.blob()).then(({ size }) => size)`)).toBe(20e6);
  });
});
