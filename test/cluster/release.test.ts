import { afterAll, expect, test } from 'vitest';
import { runTaughtNote, teachNote } from '../support/teach-a-note.ts';
import { startTiddlyWiki } from '../support/tiddlywiki.ts';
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
});

test('helm test opens a session, and says whether the network policy is enforced', async () => {
  expect(await helm(['test', release, '--logs'])).toMatch(/A session opened.*NetworkPolicy is (NOT )?enforced/s);
});

test('helm uninstall leaves no pod, and the routine is there after a new install', async () => {
  const session = await api.startSession();
  await helm(['uninstall', release, '--wait']);
  await expect.poll(() => kubectl('get', 'pods', '--output=name'), { timeout: 90_000 }).toBe('');

  await install(hostAddress);
  await expect.poll(() => api.call('GET', `/sessions/${session.id}`)).toMatchObject({ status: 'ended' });
  const run = await api.say((await api.startSession()).id, 'Create a note titled Again with the text still here');
  expect(run).toMatchObject({ status: 'succeeded', via: 'routine' });
  expect(await wiki.note('Again')).toBe('still here');
});
