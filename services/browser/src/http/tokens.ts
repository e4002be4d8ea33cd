import { createPublicKey, hash, type KeyObject } from 'node:crypto';
import { podProtocolVersion, podTokenAlgorithm, ProblemError, type PodSettings } from '@watch-and-learn/contracts';
import { jwtVerify } from 'jose';

export type TokenCheck = (authorization: string | undefined) => Promise<void>;

function readKey(base64: string): KeyObject {
  try {
    return createPublicKey({ key: base64, encoding: 'base64', format: 'der', type: 'spki' });
  } catch (cause) {
    const expected = 'Expected an Ed25519 public key, as base64 of its SPKI DER.';
    throw new Error(`WL_POD_PUBLIC_KEY is wrong. ${expected}`, { cause });
  }
}

/** In a rollout either side can be one version ahead. */
function checkProtocol(callers: number): void {
  if (Math.abs(callers - podProtocolVersion) <= 1) return;
  const versions = `This browser speaks protocol version ${podProtocolVersion}, and the service version ${callers}.`;
  throw new ProblemError('invalid_request', `${versions} Run images of one release, and start a new session.`);
}

export function tokenCheck({ WL_POD_PUBLIC_KEY, WL_POD_UID }: PodSettings): TokenCheck {
  const key = readKey(WL_POD_PUBLIC_KEY);
  const rules = { algorithms: [podTokenAlgorithm], audience: WL_POD_UID, requiredClaims: ['exp'] };
  // The service uses a token for many requests, and a signature takes a millisecond to check.
  let last = { digest: '', expiresAt: 0 };
  return async (authorization) => {
    const token = /^Bearer (\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
    const digest = hash('sha256', token);
    if (digest === last.digest && Date.now() < last.expiresAt) return;
    const { payload } = await jwtVerify<{ protocol?: number }>(token, key, rules).catch((cause: unknown) => {
      throw new ProblemError('unauthenticated', 'This needs an unexpired token made out to this browser.', { cause });
    });
    checkProtocol(payload.protocol ?? podProtocolVersion);
    last = { digest, expiresAt: payload.exp! * 1000 };
  };
}
