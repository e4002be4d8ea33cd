import { spawn } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openUi } from '../support/ui.ts';
import { image, ingressUrl } from './support/environment.ts';
import { inPod, processesIn } from './support/inside.ts';
import { apply, here, kubectl, readyPods } from './support/kubectl.ts';
import { api, podOf, serve } from './support/release.ts';

let sessionId: string;
let pinged: Promise<unknown>;

// A ping takes 20 seconds, which pass during the other tests.
beforeAll(async () => {
  const still = await api.startSession();
  const sockets = ['stream', 'events'].map((name) => api.socket(`/sessions/${still.id}/${name}`));
  pinged = Promise.all(
    sockets.map((socket) =>
      Promise.race([once(socket, 'ping').then(() => 'ping'), once(socket, 'close')]).finally(() => socket.close()),
    ),
  );
  sessionId = (await api.startSession()).id;
});

test('a browser pod has room in /dev/shm, and gathers no zombies', async () => {
  const site = await serve({ '/': '<a href="/next">Next</a>', '/next': '<h1>Next</h1>' });
  const pod = await podOf(sessionId);
  expect(await api.say(sessionId, `Go to ${site.url()} and click Next`)).toMatchObject({ status: 'succeeded' });

  const { bavail, bsize } = await inPod(pod, (require) => require('node:fs').statfsSync('/dev/shm'));
  expect(bavail * bsize).toBeGreaterThanOrEqual(256 * 2 ** 20);

  // An orphan, such as a crashed Chromium leaves, falls to the first process.
  await inPod(pod, (require) => void require('node:child_process').execSync('(true &)'));
  await expect.poll(async () => (await processesIn(pod)).filter(({ state }) => state === 'Z')).toEqual([]);
});

test('metrics are served in the pods, and not through the ingress', async () => {
  for (const component of ['agent', 'operator']) {
    const [pod] = await readyPods(component);
    expect(await inPod(pod, async () => (await fetch('http://127.0.0.1:9090/metrics')).text())).toContain('# TYPE wl_');
  }
  for (const path of ['/metrics', '/api/metrics', '/api/v1/metrics']) {
    expect((await fetch(ingressUrl + path, { headers: api.headers })).status).toBe(404);
  }
});

test('the UI comes through the ingress with its headers, and a page for what is not there', async () => {
  const page = await fetch(`${ingressUrl}/routines`);
  expect([page.url, page.headers.get('x-frame-options')]).toEqual([`${ingressUrl}/routines/`, 'DENY']);
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(await page.text())!;
  expect((await fetch(ingressUrl + script)).headers.get('cache-control')).toContain('immutable');
  const missing = await fetch(`${ingressUrl}/nothing/`, { headers: { accept: 'text/html' } });
  expect([missing.status, missing.headers.get('content-type')]).toEqual([404, expect.stringContaining('text/html')]);
});

test('the largest file goes up and comes back through the ingress', async () => {
  const bytes = randomBytes(100 * 2 ** 20);
  const upload = { method: 'POST', headers: api.headers, body: bytes };
  const file: any = await (await fetch(`${ingressUrl}/api/v1/files?name=large.bin`, upload)).json();
  expect(file).toMatchObject({ name: 'large.bin' });
  const content = await api.fetch('GET', `/files/${file.id}/content`);
  expect(hash('sha256', await content.bytes())).toBe(hash('sha256', bytes));
  await api.call('DELETE', `/files/${file.id}`);
});

test('/mcp and the API reference come through the ingress', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: api.headers };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', ingressUrl), { requestInit }));
  onTestFinished(() => client.close());
  expect(JSON.stringify(await client.callTool({ name: 'list_sessions', arguments: {} }))).toContain(sessionId);

  expect(await (await fetch(`${ingressUrl}/reference/`)).text()).toContain('<title>API reference');
  expect(await (await fetch(`${ingressUrl}/api/v1/openapi.json`)).json()).toHaveProperty(['paths', '/sessions']);
});

test('the all-in-one image prints a link that signs in from outside, and runs a browser', async () => {
  const { repository, tag } = image('all-in-one');
  const folders = ['tmp', 'data'];
  onTestFinished(async () => void (await kubectl('delete', 'pod', 'all-in-one')));
  await apply({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'all-in-one' },
    spec: {
      enableServiceLinks: false,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      volumes: folders.map((name) => ({ name, emptyDir: {} })),
      containers: [
        {
          name: 'all-in-one',
          image: `${repository}:${tag}`,
          imagePullPolicy: 'IfNotPresent',
          volumeMounts: folders.map((name) => ({ name, mountPath: `/${name}` })),
          securityContext: {
            readOnlyRootFilesystem: true,
            allowPrivilegeEscalation: false,
            capabilities: { drop: ['ALL'] },
          },
        },
      ],
    },
  });
  await expect.poll(() => kubectl('logs', 'all-in-one')).toContain('Sign in: http://127.0.0.1:3000/');
  const [, link] = /Sign in: http:\/\/127\.0\.0\.1:3000(\S+)/.exec(await kubectl('logs', 'all-in-one'))!;

  // It stands in for Docker's published port.
  const forward = spawn('kubectl', [...here, 'port-forward', 'all-in-one', ':3000']);
  onTestFinished(() => void forward.kill());
  const [address] = /127\.0\.0\.1:\d+/.exec(String(await once(forward.stdout, 'data')))!;
  const ui = await openUi();
  onTestFinished(ui.stop);
  ui.page.setDefaultTimeout(60_000);
  await ui.page.goto(`http://${address}${link}`);
  await ui.openBrowser();
  const [example] = await ui.page.getByRole('group', { name: 'Try a message' }).getByRole('button').allTextContents();
  expect(await ui.say(example)).toMatch(/^Done/);
  await kubectl('exec', 'all-in-one', '--', 'watch-and-learn', 'chat', '--session', ui.sessionId());
});

test('sockets on a still screen are pinged through the ingress', async () => {
  expect(await pinged).toEqual(['ping', 'ping']);
});
