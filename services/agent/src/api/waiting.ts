import { limits } from '@watch-and-learn/contracts';
import type { FastifyReply } from 'fastify';

/** Aborts when the `?wait=` is up or the caller has gone. */
export function waitSignal(seconds: number, reply: FastifyReply): AbortSignal {
  if (seconds === 0) return AbortSignal.abort();
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), Math.min(seconds, limits.waitSeconds) * 1000);
  reply.raw.once('close', () => {
    clearTimeout(timer);
    waiting.abort();
  });
  return waiting.signal;
}
