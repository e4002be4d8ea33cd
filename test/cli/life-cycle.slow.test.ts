import { expect, test } from 'vitest';
import { cli, root, run } from './command.ts';
import { snapshotTree, startService } from './service.ts';

const npmStart = ['npm', 'start'];
const cliStart = [...cli, 'start'];

async function startWithBrowser(command: string[]) {
  const service = await startService(command, command === npmStart ? { cwd: root, timeout: 80_000 } : {});
  const session = await service.api('POST', '/sessions?wait=50', {});
  expect(session.status).toBe('ready');
  const tree = snapshotTree(service.child.pid);
  expect(tree.names).toEqual(expect.arrayContaining(['Xvfb', 'X0tigervnc', expect.stringMatching(/^chrom/)]));
  return { service, session, tree };
}

test('Ctrl-C on npm start leaves no process behind', async () => {
  const { service, tree } = await startWithBrowser(npmStart);
  process.kill(-service.child.pid, 'SIGINT');
  await expect.poll(tree.survivors).toEqual([]);
  expect((await service.ended).output).toMatch(/Ctrl-C stops it\.\n$/);
});

test.each([
  ['SIGTERM', 'npm', npmStart],
  ['SIGKILL', 'npm', npmStart],
  ['SIGKILL', 'the command', cliStart],
])('%s to %s leaves no process behind', async (signal, _, command) => {
  const { service, tree } = await startWithBrowser(command);
  service.child.kill(signal);
  await expect.poll(tree.survivors).toEqual([]);
});

test('after kill -9 of the service its browsers end, and the next start finds the data whole', async () => {
  const { service, session, tree } = await startWithBrowser(cliStart);
  const sent = await service.api('POST', `/sessions/${session.id}/messages`, { text: 'Scroll down' });
  const finished = await service.api('GET', `/runs/${sent.id}?wait=50`);
  expect(finished.status).toBe('succeeded');

  process.kill(tree.pidOf('agent/dist/main.js'), 'SIGKILL');
  expect(await service.ended).toEqual({ code: 1, output: expect.stringContaining('killed by SIGKILL') });
  await expect.poll(tree.survivors).toEqual([]);

  const next = await startService(cliStart, { data: service.data });
  expect(next.token).toBe(service.token);
  expect(await next.api('GET', `/runs/${sent.id}`)).toEqual(finished);
  expect((await next.api('GET', `/sessions/${session.id}`)).status).toMatch(/ended|failed/);

  next.child.kill('SIGTERM');
  expect((await next.ended).code).toBe(0);
});

test('a port in use stops the start, and the service ends when the process that forked it is killed', async () => {
  const service = await startService(cliStart);
  const { port } = new URL(service.url);
  expect(await run(cliStart, { env: { WL_PORT: port } })).toEqual({ code: 1, output: expect.stringContaining(port) });

  const tree = snapshotTree(service.child.pid);
  process.kill(tree.pidOf('cli/dist/main.js'), 'SIGKILL');
  await expect.poll(tree.survivors).toEqual([]);
});
