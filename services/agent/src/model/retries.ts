import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '@watch-and-learn/contracts';
import { ModelError } from './model.ts';

/** Between half and all of a doubling delay, on top of the server's own, so that runs do not come back together. */
export function backoffMs(retry: number, firstDelayMs: number, serverDelayMs: number, random: number): number {
  return serverDelayMs + firstDelayMs * 2 ** retry * (0.5 + random / 2);
}

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  signal: AbortSignal,
  firstDelayMs: number,
): Promise<Result> {
  const failures: ModelError[] = [];
  for (;;) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ModelError) || !error.retry) throw error;
      const alike = failures.filter(({ code }) => code === error.code);
      if (alike.length >= error.retry.times || failures.length >= limits.retriesPerStep) {
        throw new ModelError(error.code, `${error.message} It was tried ${failures.length + 1} times.`);
      }
      const delay = backoffMs(failures.length, firstDelayMs, error.retry.afterMs ?? 0, Math.random());
      failures.push(error);
      await sleep(delay, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
