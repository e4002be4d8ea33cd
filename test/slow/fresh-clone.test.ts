import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launch, root, run, temporaryFolder } from '../cli/command.ts';
import { snapshotTree, startService } from '../cli/service.ts';
import { Api } from '../support/product.ts';
import { startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';

const scratch = mkdtempSync(join(tmpdir(), 'wl-fresh-'));
const clone = join(scratch, 'clone');
const nodePackage = `node-linux-${process.arch}`;
const PATH = [
  join(scratch, 'node_modules', nodePackage, 'bin'),
  ...process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules')),
].join(delimiter);
const inClone = { cwd: clone, env: { PATH }, timeout: 400_000 };

beforeAll(() => {
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  for (const file of listing.toString().split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(clone, file));
  }
  execFileSync('npm', ['install', '--prefix', scratch, `${nodePackage}@20`]);
  expect(execFileSync('sh', ['-c', 'node --version'], { env: { PATH } }).toString()).toMatch(/^v20\./);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function expectUi(url: string) {
  const html = await (await fetch(`${url}/sign-in/`)).text();
  expect(html).toContain('Watch and Learn');
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(html);
  expect((await fetch(url + script)).status).toBe(200);
}

async function expectChat(command: string[], options: object) {
  expect(await run(command, { ...options, input: 'Scroll down\nexit\n' })).toEqual({
    code: 0,
    output: expect.stringContaining('[succeeded, command, no model call]'),
  });
}

/** By hand, over VNC. Returns the site, and the session that is still open on it. */
async function teachGreeting(api: Api) {
  const site = await startSite({
    '/': '<form method="post" action="/greeted"><label>Name <input name="name"></label><button>Greet</button></form>',
    '/greeted': '<h1>Greeted</h1>',
  });
  onTestFinished(site.stop);
  const { id } = await api.startSession();
  await api.say(id, `Go to ${site.url()}`);
  await api.call('POST', `/sessions/${id}/recording`);
  const vnc = await connectVnc(api.socketUrl(`/sessions/${id}/vnc`), api.headers);
  await vnc.click(await site.pointOf('/', 'input'));
  await vnc.type('Ada\n');
  await site.pointOf('/greeted', 'h1');
  await api.call('POST', `/sessions/${id}/recording/save`, { description: 'Greet Ada' });
  await vnc.close();
  return { site, sessionId: id };
}

test('npm start alone installs, builds and starts on Node 20; a second start skips what is done', async () => {
  const first = await startService(['npm', 'start'], { ...inClone, env: { PATH, NODE_ENV: 'production' } });
  expect(first.output()).toMatch(/Installing dependencies[^]*Building the UI/);
  await expectUi(first.url);
  await expectChat(['npm', 'run', 'chat'], { cwd: clone, env: { PATH, WL_DATA_DIR: first.data } });
  first.child.kill('SIGTERM');
  await first.ended;

  const second = await startService(['npm', 'start'], inClone);
  expect(second.output()).not.toMatch(/Installing|Building/);
  for (const file of ['package.json', 'package-lock.json', 'web/tsconfig.json']) {
    expect(readFileSync(join(clone, file), 'utf8')).toBe(readFileSync(join(root, file), 'utf8'));
  }
});

test('npm test runs tests on Node 20, and fails when it has none to run', async () => {
  const some = await run(['npm', 'test', '--', 'scripts/check', 'test/cli/usage'], inClone);
  expect(some).toEqual({ code: 0, output: expect.stringMatching(/Test Files +3 passed/) });
  expect((await run(['npm', 'test', '--', 'no-such-file'], inClone)).code).toBe(1);
});

test('the packed tarball learns and replays a routine with no checkout, on Node 20', async () => {
  const prefix = temporaryFolder();
  expect((await run(['npm', 'pack', '--pack-destination', prefix], inClone)).code).toBe(0);
  const { name, version } = JSON.parse(readFileSync(join(clone, 'package.json'), 'utf8'));
  const install = [
    'npm',
    'install',
    '--global',
    '--prefer-offline',
    '--prefix',
    prefix,
    join(prefix, `${name}-${version}.tgz`),
  ];
  expect(await run(install, { env: { PATH } })).toMatchObject({ code: 0 });

  renameSync(clone, `${clone}-away`);
  onTestFinished(() => renameSync(`${clone}-away`, clone));
  const command = join(prefix, 'bin/watch-and-learn');
  const service = await startService([command, 'start'], { env: { PATH } });
  await expectUi(service.url);

  const { site, sessionId } = await teachGreeting(new Api(service.url, service.token));
  const beside = { cwd: temporaryFolder(), env: { PATH, WL_DATA_DIR: service.data } };
  expect(await run([command, 'run', 'greet', 'name=Grace', '--session', sessionId], beside)).toEqual({
    code: 0,
    output: expect.stringContaining('[succeeded, routine, no model call]'),
  });
  expect(site.requestsTo('/greeted').map(({ body }) => body)).toEqual(['name=Ada', 'name=Grace']);
  expect(await run([command, 'export', 'greet', '--out', 'greet.mjs'], beside)).toMatchObject({ code: 0 });
});

test('npm run dev serves the UI, reloads the service on an edit, and ends on Ctrl-C', async () => {
  const dev = launch(['npm', 'run', 'dev'], {
    cwd: clone,
    env: { PATH, WL_PORT: '0', WL_DEV_WEB_PORT: '39117', WL_WARM_BROWSERS: '0' },
  });
  const [, url] = await dev.shows(/Sign in: (http:\/\/[^/]+)\//, inClone.timeout);
  await expect.poll(dev.output).toMatch(/Ready in/);
  await expectUi(url);

  appendFileSync(join(clone, 'services/agent/src/app.ts'), "\nconsole.log('edited');\n");
  await dev.shows(/^edited$/m);

  const tree = snapshotTree(dev.child.pid);
  process.kill(-dev.child.pid, 'SIGINT');
  await expect.poll(tree.survivors).toEqual([]);
});

test('npm run dev:browser prints a request that the browser process answers', async () => {
  const dev = launch(['npm', 'run', 'dev:browser'], { cwd: clone, env: { PATH, WL_POD_PORT: '0' } });
  const [, token] = await dev.shows(/Bearer ([\w.-]+)/, inClone.timeout);
  const [, port] = await dev.shows(/"port":(\d+)/);
  const state = await fetch(`http://127.0.0.1:${port}/state`, { headers: { authorization: `Bearer ${token}` } });
  expect(await state.json()).toMatchObject({ controller: 'agent' });
});

test('npm run bench measures both stacks', async () => {
  const brief = ['--only=local_start', '--rounds=1', '--settle-seconds=1', '--window-seconds=2', '--changes=2'];
  expect(await run(['npm', 'run', 'bench', '--', ...brief], inClone)).toMatchObject({ code: 0 });
  const { ratios, measures } = JSON.parse(readFileSync(join(clone, 'bench/out/results.json'), 'utf8'));
  for (const name of ['local_start', 'idle_cpu', 'memory', 'stream_latency', 'unwatched_cpu']) {
    expect(measures[name].peer.median).toBeGreaterThan(0);
    expect(ratios[name]).toBeCloseTo(measures[name].ours.median / measures[name].peer.median, 1);
  }
});
