import { generateKeyPairSync } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { EncryptionKeys, type Settings, SettingsError } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { type BrowserCommand, passedOn } from '../browsers/browser-child.ts';
import { LocalHost } from '../browsers/local-host.ts';
import { MemoryBus } from '../bus/memory-bus.ts';
import { openRedisBus } from '../bus/redis-bus.ts';
import { localUrl } from '../listening.ts';
import { Keyring } from '../secrets/keyring.ts';
import { DataFolder } from '../store/data-folder.ts';
import { openMongoStore } from '../store/mongo-store.ts';
import { openSqliteStore, sqliteFileName } from '../store/sqlite-store.ts';
import type { OpenPlatform } from './platform.ts';
import { ownNetwork } from './service-addresses.ts';

function keysIn(folder: DataFolder): string[] {
  const keys = EncryptionKeys.safeParse(folder.secret('encryption-keys'));
  if (keys.success) return keys.data;
  throw new SettingsError(
    `${folder.file('encryption-keys')} is wrong. Expected keys of 32 characters or more, one a line.`,
  );
}

export async function openOneMachine(settings: Settings, browserEntry: string, log: Logger): Promise<OpenPlatform> {
  const { MONGODB_URI, REDIS_URL } = settings;
  const folder = new DataFolder(settings);
  // Browsers end with this process, so the key need not outlive it.
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  let address: AddressInfo;
  const browserCommand = (): BrowserCommand => ({
    entry: browserEntry,
    settings: {
      WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      ...Object.fromEntries(
        Object.entries(ownNetwork(settings, address)).map(([name, value]) => [name, String(value)]),
      ),
      ...passedOn(settings),
    },
  });
  const host = new LocalHost(browserCommand, settings, log);

  return {
    store: MONGODB_URI ? await openMongoStore(MONGODB_URI, log) : openSqliteStore(folder.file(sqliteFileName)),
    bus: REDIS_URL ? await openRedisBus(REDIS_URL, log) : new MemoryBus(),
    host,
    signingKey: privateKey,
    keyring: new Keyring(settings.WL_ENCRYPTION_KEYS ?? keysIn(folder)),
    secret: settings.WL_SECRET ?? folder.secret('secret'),
    adminToken: settings.WL_ADMIN_TOKEN ?? folder.secret('admin-token'),
    drainSeconds: 0,
    showsSignInLink: true,
    poolSize: () => host.warmCount,
    onListening(listeningAt): void {
      address = listeningAt;
      host.warmUp();
      folder.write('service.json', JSON.stringify({ url: localUrl(address) }));
    },
    release(): void {
      rmSync(folder.file('service.json'), { force: true });
      folder.release();
    },
  };
}
