import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { namespace } from './support/environment.ts';
import { kubectl, readyPods } from './support/kubectl.ts';
import { api, whenWhole } from './support/release.ts';

async function inAgent(args: string[], input?: Buffer) {
  const [pod] = await readyPods('agent');
  const exec = ['--namespace', namespace, 'exec', ...(input ? ['-i'] : []), pod, '-c', 'agent', '--'];
  const running = promisify(execFile)('kubectl', [...exec, 'node', 'services/agent/dist/main.js', ...args], {
    encoding: 'buffer',
    maxBuffer: 2 ** 28,
  });
  // A restore that is refused stops reading.
  running.child.stdin!.on('error', () => undefined).end(input);
  return (await running).stdout;
}

test('a backup taken with kubectl exec takes the release back to that moment', async () => {
  const live = async () => (await api.call('GET', '/sessions?status=ready')).items;
  await expect.poll(live).toEqual([]);
  const before = await api.addUser(`before-${Date.now()}@example.com`);
  const archive = await inAgent(['backup', '-']);
  const after = await api.addUser(`after-${Date.now()}@example.com`);

  await expect(inAgent(['restore', '-'], archive)).rejects.toThrow("holds users' data");
  await inAgent(['restore', '--replace', '-'], archive);
  await kubectl('rollout', 'restart', 'deployment', '--selector=app.kubernetes.io/component=agent');
  await kubectl('rollout', 'status', 'deployment', '--selector=app.kubernetes.io/component=agent');
  await whenWhole();

  const statuses = () => Promise.all([api, before, after].map(async (user) => (await user.fetch('GET', '/me')).status));
  await expect.poll(statuses).toEqual([200, 200, 401]);
});
