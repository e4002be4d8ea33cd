import { createPrivateKey, createPublicKey, generateKeyPairSync, randomBytes } from 'node:crypto';
import { OperatorSettings, parseSettings, PodSettings, Settings, SettingsError } from '@watch-and-learn/contracts';

export type Entries = Record<string, string>;

export interface Release {
  /** What `existingSecret` holds. */
  given: Entries;
  /** The settings among the chart's values, which win over `given`. */
  values: Entries;
  /** What earlier installs generated. */
  kept: Entries;
  /** Absent for a database that the chart does not bring. */
  mongodbHost?: string | undefined;
  redisHost?: string | undefined;
  /** Whether browser pods refer to the proxy in `given`, which is not public since it may hold a password. */
  proxyIsPassed: boolean;
}

export interface Plan {
  generated: Entries;
  /** All that the operator and browser pods learn from either Secret. */
  public: Entries;
}

const token = (): string => randomBytes(32).toString('base64url');
/** MongoDB's key file takes only base64's own alphabet, and a URL only some of that. */
const password = (): string => randomBytes(32).toString('hex');

const generators: Record<string, () => string> = {
  WL_ADMIN_TOKEN: token,
  WL_SECRET: token,
  WL_ENCRYPTION_KEYS: token,
  WL_SIGNING_KEY: () =>
    generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64'),
};

const publicNames = Object.entries({ ...PodSettings.shape, ...OperatorSettings.shape })
  .filter(([name, setting]) => !name.startsWith('WL_POD_') && !setting.meta()?.secret)
  .map(([name]) => name);

function publicKeyOf(signingKey: string): string {
  const wrong = new SettingsError('WL_SIGNING_KEY is wrong. Expected an Ed25519 key, as base64 of its PKCS#8 DER.');
  try {
    const key = createPrivateKey({ key: Buffer.from(signingKey, 'base64'), format: 'der', type: 'pkcs8' });
    if (key.asymmetricKeyType !== 'ed25519') throw wrong;
    return createPublicKey(key).export({ type: 'spki', format: 'der' }).toString('base64');
  } catch {
    throw wrong;
  }
}

function refuseWrongSettings({ given, values, mongodbHost, redisHost, proxyIsPassed }: Release): void {
  // In the agent's environment an empty key would hide the generated one.
  const empty = [...Object.keys(generators), 'MONGODB_URI', 'REDIS_URL'].filter((name) => given[name]?.trim() === '');
  if (empty.length > 0) {
    throw new SettingsError(`existingSecret has no value for ${empty.join(', ')}. Fill in or remove each such key.`);
  }
  if (!mongodbHost && !given.MONGODB_URI) {
    throw new SettingsError('With mongodb.enabled=false, existingSecret must have MONGODB_URI.');
  }
  if (!redisHost && !given.REDIS_URL) {
    throw new SettingsError('With redis.enabled=false, existingSecret must have REDIS_URL.');
  }
  if (given.WL_OUTBOUND_PROXY?.trim() && !values.WL_OUTBOUND_PROXY && !proxyIsPassed) {
    throw new SettingsError('existingSecret has WL_OUTBOUND_PROXY. Set browser.proxy.inExistingSecret=true to use it.');
  }
  for (const schema of [Settings, PodSettings.partial(), OperatorSettings.partial()]) {
    parseSettings(schema, { ...given, ...values });
  }
}

/** Adds what is missing, and never changes or drops a secret that was kept: data may depend on it. */
export function planSecrets(release: Release): Plan {
  refuseWrongSettings(release);
  const { given, kept, mongodbHost, redisHost } = release;
  const generated = { ...kept };
  for (const [name, generate] of Object.entries(generators)) {
    if (!given[name]) generated[name] ||= generate();
  }
  if (mongodbHost) {
    generated.MONGODB_SERVER_KEY ||= password();
    generated.MONGODB_PASSWORD ||= password();
    generated.MONGODB_URI = `mongodb://agent:${encodeURIComponent(generated.MONGODB_PASSWORD)}@${mongodbHost}:27017/watch-and-learn`;
  }
  if (redisHost) {
    generated.REDIS_PASSWORD ||= password();
    generated.REDIS_URL = `redis://:${encodeURIComponent(generated.REDIS_PASSWORD)}@${redisHost}:6379`;
  }
  return {
    generated,
    public: {
      ...Object.fromEntries(
        Object.entries(given).filter(([name, value]) => publicNames.includes(name) && value.trim()),
      ),
      WL_POD_PUBLIC_KEY: publicKeyOf(given.WL_SIGNING_KEY ?? generated.WL_SIGNING_KEY!),
    },
  };
}
