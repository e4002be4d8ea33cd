import { limits } from '@watch-and-learn/contracts';
import type { FastifyReply } from 'fastify';

/** Aborts when the `?wait=` is up, the caller has gone, or the server closes. */
export function waitSignal(seconds: number, reply: FastifyReply): AbortSignal {
  if (seconds === 0 || reply.server.closing.aborted) return AbortSignal.abort();
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), Math.min(seconds, limits.waitSeconds) * 1000);
  const stop = (): void => {
    clearTimeout(timer);
    waiting.abort();
  };
  reply.raw.once('close', stop);
  reply.server.closing.addEventListener('abort', stop, { signal: waiting.signal });
  return waiting.signal;
}
