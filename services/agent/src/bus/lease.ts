import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Bus } from './bus.ts';

export const leaseMilliseconds = 10_000;

/** Does the work unless someone else is doing it, and says whether it did. `lost` aborts if another may take over. */
export async function withLease(bus: Bus, name: string, work: (lost: AbortSignal) => Promise<void>): Promise<boolean> {
  // The host's name tells whoever looks in Redis which replica has it.
  const holder = `${hostname()}/${randomUUID()}`;
  if (!(await bus.takeLease(name, holder, leaseMilliseconds))) return false;

  const lost = new AbortController();
  // One renewal may fail; by the second, the lease is about to pass on.
  let missed = 0;
  const renewal = setInterval(() => {
    if (lost.signal.aborted) return;
    bus.takeLease(name, holder, leaseMilliseconds).then(
      (held) => (held ? (missed = 0) : lost.abort()),
      () => ++missed > 1 && lost.abort(),
    );
  }, leaseMilliseconds / 3);
  try {
    await work(lost.signal);
    return true;
  } finally {
    clearInterval(renewal);
    await bus.releaseLease(name, holder);
  }
}
