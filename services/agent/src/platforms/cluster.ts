import { createPrivateKey, type KeyObject } from 'node:crypto';
import { type Settings, SettingsError } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { openKubernetesHost } from '../browsers/kubernetes-host.ts';
import { openRedisBus } from '../bus/redis-bus.ts';
import { Keyring } from '../secrets/keyring.ts';
import { openMongoStore } from '../store/mongo-store.ts';
import type { OpenPlatform } from './platform.ts';

/** Replicas share nothing else, so none of these can be made up on the spot. */
const shared = [
  'MONGODB_URI',
  'REDIS_URL',
  'WL_ADMIN_TOKEN',
  'WL_SECRET',
  'WL_ENCRYPTION_KEYS',
  'WL_SIGNING_KEY',
] as const;

type SharedSettings = Required<Pick<Settings, (typeof shared)[number]>>;

function sharedSettings(settings: Settings): SharedSettings {
  const missing = shared.filter((name) => !settings[name]);
  if (missing.length > 0) {
    throw new SettingsError(missing.map((name) => `${name} is not set. WL_KUBERNETES_NAMESPACE needs it.`).join('\n'));
  }
  return settings as SharedSettings;
}

function readSigningKey(base64: string): KeyObject {
  const wrong = new SettingsError('WL_SIGNING_KEY is wrong. Expected an Ed25519 key, as base64 of its PKCS#8 DER.');
  let key: KeyObject;
  try {
    key = createPrivateKey({ key: Buffer.from(base64, 'base64'), format: 'der', type: 'pkcs8' });
  } catch {
    throw wrong;
  }
  if (key.asymmetricKeyType !== 'ed25519') throw wrong;
  return key;
}

export async function openCluster(settings: Settings, namespace: string, log: Logger): Promise<OpenPlatform> {
  const { MONGODB_URI, REDIS_URL, WL_ADMIN_TOKEN, WL_SECRET, WL_ENCRYPTION_KEYS, WL_SIGNING_KEY } =
    sharedSettings(settings);
  const signingKey = readSigningKey(WL_SIGNING_KEY);
  const [store, bus, host] = await Promise.all([
    openMongoStore(MONGODB_URI, log),
    openRedisBus(REDIS_URL, log),
    openKubernetesHost(namespace, log),
  ]);
  return {
    store,
    bus,
    host,
    signingKey,
    keyring: new Keyring(WL_ENCRYPTION_KEYS),
    secret: WL_SECRET,
    adminToken: WL_ADMIN_TOKEN,
    drainSeconds: settings.WL_DRAIN_SECONDS,
    showsSignInLink: false,
  };
}
