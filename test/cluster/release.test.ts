import { afterAll, expect, test } from 'vitest';
import { runTaughtNote, teachNote } from '../support/teach-a-note.ts';
import { startTiddlyWiki } from '../support/tiddlywiki.ts';
import { agentCommand } from './support/inside.ts';
import { helm, kubectl } from './support/kubectl.ts';
import { api, hostAddress, signIn } from './support/release.ts';
import { install, release } from './support/values.ts';

const wiki = await startTiddlyWiki(hostAddress);
afterAll(wiki.stop);

test('a task taught through the ingress runs with new values in another pod, with no model', async () => {
  const ui = await signIn();
  await teachNote(ui, wiki);
  await api.endSession(ui.sessionId());
  await runTaughtNote(ui, wiki, api);
  await kubectl('delete', 'browsersessions', '--all');
});

test('helm test opens a session, and says whether the network policy is enforced', async () => {
  expect(await helm(['test', release, '--logs'])).toMatch(/A session opened.*NetworkPolicy is (NOT )?enforced/s);
});

// In one test, since a restore also needs every replica to be replaced.
test('helm uninstall leaves no pod, and a new install has the routine and the users of a restored backup', async () => {
  await expect.poll(async () => (await api.call('GET', '/sessions?status=ready')).items).toEqual([]);
  const before = await api.addUser(`before-${Date.now()}@example.com`);
  const archive = await agentCommand(['backup', '-']);
  const after = await api.addUser(`after-${Date.now()}@example.com`);
  await expect(agentCommand(['restore', '-'], archive)).rejects.toThrow("holds users' data");
  await agentCommand(['restore', '--replace', '-'], archive);

  const session = await before.startSession();
  await helm(['uninstall', release, '--wait']);
  await expect.poll(() => kubectl('get', 'pods', '--output=name'), { timeout: 90_000 }).toBe('');

  await install(hostAddress);
  const statuses = () => Promise.all([api, before, after].map(async (user) => (await user.fetch('GET', '/me')).status));
  await expect.poll(statuses).toEqual([200, 200, 401]);
  await expect.poll(() => before.call('GET', `/sessions/${session.id}`)).toMatchObject({ status: 'ended' });
  const run = await api.say((await api.startSession()).id, 'Create a note titled Again with the text still here');
  expect(run).toMatchObject({ status: 'succeeded', via: 'routine' });
  expect(await wiki.note('Again')).toBe('still here');
});
