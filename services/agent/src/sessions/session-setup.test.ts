import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { StoredSession } from '@watch-and-learn/contracts';
import { afterAll, expect, test } from 'vitest';
import { UserPreferences } from '../preferences/user-preferences.ts';
import { openSqliteStore } from '../store/sqlite-store.ts';
import { setUpBrowser, type SessionSetupOptions } from './session-setup.ts';

const store = await openSqliteStore(':memory:');
const preferences = new UserPreferences(store.preferences);
const options = { preferences, signingKey: generateKeyPairSync('ed25519').privateKey } as SessionSetupOptions;
const absentPod = createServer((socket) => socket.resetAndDestroy());
await once(absentPod.listen(0, '127.0.0.1'), 'listening');
const route = { url: `http://127.0.0.1:${(absentPod.address() as AddressInfo).port}`, uid: 'pod' };
const setUp = (session: Partial<StoredSession>) => setUpBrowser(options, session as StoredSession, route);

afterAll(() => Promise.all([store.close(), once(absentPod.close(), 'close')]));

test('with nothing to set up, the browser is not asked', async () => {
  expect(await setUp({ ownerId: 'ann' })).toEqual({ fields: {} });
});

test('a browser that does not answer is worth another try', async () => {
  await preferences.change('bob', { language: 'de' });
  await expect(setUp({ ownerId: 'bob' })).rejects.toMatchObject({ code: 'browser_unreachable' });
});

test("a BrowserSession's bad profile name fails the session, and says why", async () => {
  expect(await setUp({ ownerId: 'ann', profile: 'a/b' })).toEqual({ failure: expect.stringContaining('slash') });
});
