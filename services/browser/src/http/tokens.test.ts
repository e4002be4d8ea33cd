import { generateKeyPairSync } from 'node:crypto';
import { podProtocolVersion, podTokenAlgorithm, type PodSettings } from '@watch-and-learn/contracts';
import { SignJWT } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tokenCheck } from './tokens.ts';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const WL_POD_PUBLIC_KEY = publicKey.export({ format: 'der', type: 'spki' }).toString('base64');
const check = tokenCheck({ WL_POD_PUBLIC_KEY, WL_POD_UID: 'pod' } as PodSettings);

async function bearer(protocol?: number) {
  const token = new SignJWT({ protocol }).setProtectedHeader({ alg: podTokenAlgorithm });
  return `Bearer ${await token.setAudience('pod').setExpirationTime('1m').sign(privateKey)}`;
}

const callWith = async (protocol: number | undefined) => check(await bearer(protocol));

test.each([undefined, podProtocolVersion - 1, podProtocolVersion, podProtocolVersion + 1])(
  'a caller with protocol %s is served',
  (protocol) => expect(callWith(protocol)).resolves.toBeUndefined(),
);

test.each([podProtocolVersion - 2, podProtocolVersion + 2])('one with protocol %i is told why not', (protocol) =>
  expect(callWith(protocol)).rejects.toThrow(`version ${podProtocolVersion}, and the service version ${protocol}`),
);

test('a token that was accepted serves only itself, and only until it expires', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const token = await bearer();
  await check(token);
  await expect(check(token.slice(0, -4))).rejects.toThrow('unexpired token');
  await expect(check(undefined)).rejects.toThrow('unexpired token');
  await check(token);
  vi.advanceTimersByTime(61_000);
  await expect(check(token)).rejects.toThrow('unexpired token');
});

test('a token that was refused is refused again', async () => {
  const token = await bearer(podProtocolVersion + 2);
  for (let times = 0; times < 2; times++) await expect(check(token)).rejects.toThrow('protocol version');
});
