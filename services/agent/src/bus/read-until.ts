import type { Bus } from './bus.ts';

/** A notification can be lost, so readers also look by themselves. */
const rereadMilliseconds = 5000;

/** Reads now and after each notification, until `done` holds or `signal` aborts; returns the last reading. */
export async function readUntil<Value>(
  bus: Bus,
  topic: string,
  read: () => Promise<Value>,
  done: (value: Value) => boolean,
  signal: AbortSignal,
): Promise<Value> {
  let change = Promise.withResolvers<void>();
  const wake = (): void => change.resolve();
  const unsubscribe = bus.subscribe(topic, wake);
  const timer = setInterval(wake, rereadMilliseconds);
  signal.addEventListener('abort', wake);
  try {
    for (;;) {
      change = Promise.withResolvers();
      const value = await read();
      if (done(value) || signal.aborted) return value;
      await change.promise;
    }
  } finally {
    signal.removeEventListener('abort', wake);
    clearInterval(timer);
    unsubscribe();
  }
}
