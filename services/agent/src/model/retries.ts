import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '@watch-and-learn/contracts';
import { ModelError } from './model.ts';

/** A run does not sit silent for longer than this on the server's say. */
const longestServerDelayMs = 90_000;
const retriesOfNoAnswer = 2;

export function passingTrouble(message: string, afterMs = 0): ModelError {
  return afterMs > longestServerDelayMs
    ? new ModelError('model_unavailable', `${message} It asks for a wait of ${Math.ceil(afterMs / 1000)} seconds.`)
    : new ModelError('model_unavailable', message, { times: limits.retriesPerStep, afterMs });
}

/** For a reply that is empty or garbled, which the next may not be. */
export function noAnswer(message: string): ModelError {
  return new ModelError('model_no_answer', message, { times: retriesOfNoAnswer });
}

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
