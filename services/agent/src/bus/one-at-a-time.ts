import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError } from '@watch-and-learn/contracts';
import type { Bus } from './bus.ts';
import { withLease } from './lease.ts';

/** Longer than the lease of a replica that died holding it. */
const patienceMilliseconds = 30_000;
const pollMilliseconds = 10;

/** Does short pieces of work one at a time across all replicas. */
export class OneAtATime {
  readonly #bus: Bus;
  readonly #name: string;
  #last: Promise<unknown> = Promise.resolve();

  constructor(bus: Bus, name: string) {
    this.#bus = bus;
    this.#name = name;
  }

  do<Result>(work: () => Promise<Result>): Promise<Result> {
    const deadline = Date.now() + patienceMilliseconds;
    const result = this.#last.then(() => this.#leased(work, deadline));
    this.#last = result.catch(() => undefined);
    return result;
  }

  async #leased<Result>(work: () => Promise<Result>, deadline: number): Promise<Result> {
    while (Date.now() < deadline) {
      let result: Result | undefined;
      if (await withLease(this.#bus, this.#name, async () => void (result = await work()))) return result as Result;
      await sleep(pollMilliseconds * (1 + Math.random()));
    }
    throw new ProblemError('unavailable', 'Too many requests are ahead of this one. Try again soon.');
  }
}
