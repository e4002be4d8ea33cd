import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { limits, ProblemError } from '@watch-and-learn/contracts';
import type { FastifyRequest } from 'fastify';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Services } from './services.ts';
import { inFuture } from '../in-future.ts';

const keptHours = 24;
const keyCharacters = 255;
/** After this, a first request that left no reply is taken to have died with its replica. */
const servingMilliseconds = 3 * 60_000;
const pollMilliseconds = 100;

/** Calls `create` once per `Idempotency-Key`; a repeat gets the first result. A failure frees the key. */
export async function createOnce<Result>(
  { store, secret }: Pick<Services, 'store' | 'secret'>,
  request: FastifyRequest,
  create: () => Promise<Result>,
): Promise<Result> {
  const key = request.headers['idempotency-key'];
  if (!key) return create();
  if (key.length > keyCharacters) {
    throw new ProblemError('invalid_request', `An Idempotency-Key may have up to ${keyCharacters} characters.`);
  }
  const ownerId = request.user.id;
  const derive = (...parts: unknown[]): Buffer =>
    createHmac('sha256', secret)
      .update(JSON.stringify([ownerId, key, ...parts]))
      .digest();
  const id = derive('id').toString('hex');
  const fingerprint = derive(request.routeOptions.url, request.params, request.body).toString('hex');

  const deadline = Date.now() + limits.waitSeconds * 1000;
  await store.requests.remove({ expiresAt: { before: inFuture(0) } });
  while (!(await store.requests.insert({ id, ownerId, fingerprint, expiresAt: inFuture(servingMilliseconds) }))) {
    const first = await store.requests.get(id);
    if (first && first.fingerprint !== fingerprint) {
      throw new ProblemError('idempotency_key_reused', 'This Idempotency-Key was used for a different request.');
    }
    if (first?.reply) return (await jwtDecrypt<{ result: Result }>(first.reply, derive('reply'))).payload.result;
    if (Date.now() > deadline) {
      throw new ProblemError('request_in_progress', 'The first request with this Idempotency-Key has not finished.');
    }
    await sleep(pollMilliseconds);
  }

  let result: Result;
  try {
    result = await create();
  } catch (error) {
    await store.requests.remove({ id });
    throw error;
  }
  const reply = await new EncryptJWT({ result })
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .encrypt(derive('reply'));
  await store.requests.update(id, (stored) => ({ ...stored, reply, expiresAt: inFuture(keptHours * 3600_000) }));
  return result;
}
