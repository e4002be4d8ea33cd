import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { parseSettings, Settings } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { planSecrets, type Release } from './secrets.ts';

const plan = (release: Partial<Release> = {}) =>
  planSecrets({
    given: {},
    values: {},
    kept: {},
    mongodbHost: 'mongo',
    redisHost: 'redis',
    proxyIsPassed: true,
    ...release,
  });

function belongTogether(signingKey: string, publicKey: string) {
  const data = Buffer.from('token');
  const signer = createPrivateKey({ key: Buffer.from(signingKey, 'base64'), format: 'der', type: 'pkcs8' });
  const checker = createPublicKey({ key: Buffer.from(publicKey, 'base64'), format: 'der', type: 'spki' });
  return verify(null, data, checker, sign(null, data, signer));
}

test('a first install makes valid settings, different each time', () => {
  const { generated, public: known } = plan();
  expect(parseSettings(Settings, generated).WL_ENCRYPTION_KEYS).toHaveLength(1);
  expect(Object.keys(known)).toEqual(['WL_POD_PUBLIC_KEY']);
  expect(belongTogether(generated.WL_SIGNING_KEY, known.WL_POD_PUBLIC_KEY)).toBe(true);
  expect(new Set([...Object.values(generated), ...Object.values(plan().generated)]).size).toBe(18);
});

test('a later install changes nothing, even when existingSecret has taken over', () => {
  const first = plan();
  expect(plan({ kept: first.generated })).toEqual(first);
  const given = plan().generated;
  const later = plan({ kept: first.generated, given, mongodbHost: undefined, redisHost: undefined });
  expect(later.generated).toEqual(first.generated);
  expect(belongTogether(given.WL_SIGNING_KEY, later.public.WL_POD_PUBLIC_KEY)).toBe(true);
});

test('only what existingSecret leaves out is made, and none of its secrets becomes public', () => {
  const shared = { WL_ALLOWED_NETWORKS: '10.0.0.0/8', WL_IDLE_SECONDS: '60' };
  const result = plan({
    given: {
      ...shared,
      WL_ADMIN_TOKEN: 'mine',
      GEMINI_API_KEY: 'key',
      WL_OUTBOUND_PROXY: 'http://a:b@proxy',
      OTHER: 'x',
      WL_PUBLIC_URL: '',
    },
  });
  expect(result.generated).not.toHaveProperty('WL_ADMIN_TOKEN');
  expect(result.public).toEqual({ ...shared, WL_POD_PUBLIC_KEY: expect.any(String) });
});

const otherKey = generateKeyPairSync('x25519').privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64');

test.for([
  [{ given: { WL_SECRET: '\n' } }, 'existingSecret has no value for WL_SECRET'],
  [{ given: { WL_SECRET: 'short' } }, 'WL_SECRET is wrong. Expected 32 characters or more.'],
  [{ given: { WL_SIGNING_KEY: 'AAAA' } }, 'WL_SIGNING_KEY is wrong'],
  [{ given: { WL_SIGNING_KEY: otherKey } }, 'WL_SIGNING_KEY is wrong'],
  [{ values: { WL_WARM_BROWSERS: 'many' } }, 'WL_WARM_BROWSERS is "many"'],
  [{ values: { WL_START_SECONDS: '0' } }, 'WL_START_SECONDS is "0"'],
  [{ mongodbHost: undefined }, 'existingSecret must have MONGODB_URI'],
  [{ given: { WL_OUTBOUND_PROXY: 'http://proxy' }, proxyIsPassed: false }, 'browser.proxy.inExistingSecret=true'],
  [{ redisHost: undefined }, 'existingSecret must have REDIS_URL'],
] as const)('%j is refused', ([release, complaint]) => {
  expect(() => plan(release)).toThrow(complaint);
});
