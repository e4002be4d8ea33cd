import { setTimeout as sleep } from 'node:timers/promises';

/** The result of `work`, or nothing if it fails or takes longer than `milliseconds`. The work itself goes on. */
export async function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  const timer = Promise.withResolvers<undefined>();
  const timeout = setTimeout(timer.resolve, milliseconds, undefined);
  try {
    return await Promise.race([work.catch(() => undefined), timer.promise]);
  } finally {
    clearTimeout(timeout);
  }
}

/** Rejects with the signal's reason as soon as it aborts. The work itself goes on. */
export async function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  try {
    return await Promise.race([aborted.promise, work]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** Whether `condition` came to hold within `milliseconds`. */
export async function pollUntil(
  condition: () => boolean | Promise<boolean>,
  milliseconds: number,
  interval = 10,
): Promise<boolean> {
  const deadline = performance.now() + milliseconds;
  while (!(await condition())) {
    if (performance.now() >= deadline) return false;
    await sleep(interval);
  }
  return true;
}
