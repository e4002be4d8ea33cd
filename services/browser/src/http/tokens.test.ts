import { generateKeyPairSync } from 'node:crypto';
import { podProtocolVersion, podTokenAlgorithm, type PodSettings } from '@watch-and-learn/contracts';
import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { tokenCheck } from './tokens.ts';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const WL_POD_PUBLIC_KEY = publicKey.export({ format: 'der', type: 'spki' }).toString('base64');
const check = tokenCheck({ WL_POD_PUBLIC_KEY, WL_POD_UID: 'pod' } as PodSettings);

async function callWith(protocol: number | undefined) {
  const token = new SignJWT({ protocol }).setProtectedHeader({ alg: podTokenAlgorithm });
  return check(`Bearer ${await token.setAudience('pod').setExpirationTime('1m').sign(privateKey)}`);
}

test.each([undefined, podProtocolVersion - 1, podProtocolVersion, podProtocolVersion + 1])(
  'a caller with protocol %s is served',
  (protocol) => expect(callWith(protocol)).resolves.toBeUndefined(),
);

test.each([podProtocolVersion - 2, podProtocolVersion + 2])('one with protocol %i is told why not', (protocol) =>
  expect(callWith(protocol)).rejects.toThrow(`version ${podProtocolVersion}, and the service version ${protocol}`),
);
