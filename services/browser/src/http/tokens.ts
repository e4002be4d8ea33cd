import { createPublicKey } from 'node:crypto';
import { podTokenAlgorithm, ProblemError, type PodSettings } from '@watch-and-learn/contracts';
import { jwtVerify } from 'jose';

export type TokenCheck = (authorization: string | undefined) => Promise<void>;

export function tokenCheck({ WL_POD_PUBLIC_KEY, WL_POD_UID }: PodSettings): TokenCheck {
  let key;
  try {
    key = createPublicKey({ key: WL_POD_PUBLIC_KEY, encoding: 'base64', format: 'der', type: 'spki' });
  } catch (cause) {
    throw new Error('WL_POD_PUBLIC_KEY is wrong. Expected an Ed25519 public key, as base64 of its SPKI DER.', {
      cause,
    });
  }
  return async (authorization) => {
    const token = /^Bearer (\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
    try {
      await jwtVerify(token, key, { algorithms: [podTokenAlgorithm], audience: WL_POD_UID, requiredClaims: ['exp'] });
    } catch (cause) {
      throw new ProblemError('unauthenticated', 'This needs an unexpired token made out to this browser.', { cause });
    }
  };
}
