import { type V1Lease, V1MicroTime } from '@kubernetes/client-node';
import type { Logger } from 'pino';
import { isOutdated } from '../cluster/api.ts';
import { pause } from '../time.ts';

const leaseSeconds = 15;
/** The rest of the lease is the margin for a request that is already on its way. */
const actMilliseconds = 10_000;
const retryMilliseconds = 2000;

export interface LeaseApi {
  read(): Promise<V1Lease | undefined>;
  /** Creates a lease that has no metadata. Replaces any other, if it is still at its resourceVersion. */
  write(lease: V1Lease): Promise<void>;
}

/** One unbroken stretch of leading. */
export class Term {
  readonly #over = new AbortController();
  readonly signal = this.#over.signal;
  #until = Infinity;
  #timer?: NodeJS.Timeout;

  /** Reads the clock, since a process that was frozen can run other code before its timers. */
  get live(): boolean {
    if (performance.now() >= this.#until) this.end();
    return !this.signal.aborted;
  }

  check(): void {
    if (!this.live) this.signal.throwIfAborted();
  }

  extend(until: number): void {
    this.#until = until;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), until - performance.now());
  }

  end(): void {
    clearTimeout(this.#timer);
    this.#over.abort(new Error('This replica no longer leads.'));
  }
}

/** Each replica times the lease on its own clock, from when it saw it change, so clocks need not agree. */
export class Election {
  readonly #api: LeaseApi;
  readonly #identity: string;
  readonly #log: Logger;
  #seen?: { version?: string; holder?: string; since: number };
  #answeredAt = -Infinity;
  #term?: Term;

  constructor(api: LeaseApi, identity: string, log: Logger) {
    this.#api = api;
    this.#identity = identity;
    this.#log = log;
  }

  /** Whether it could take over. */
  get inTouch(): boolean {
    return performance.now() - this.#answeredAt < actMilliseconds;
  }

  /** Calls `lead` at each election, until `stopping` aborts. */
  async run(stopping: AbortSignal, lead: (term: Term) => void): Promise<void> {
    while (!stopping.aborted) {
      try {
        const until = await this.#takeOrRenew();
        this.#answeredAt = performance.now();
        if (until === undefined) {
          this.#term?.end();
        } else if (this.#term?.live) {
          this.#term.extend(until);
        } else if (!stopping.aborted) {
          this.#term = new Term();
          this.#term.extend(until);
          lead(this.#term);
        }
      } catch (err) {
        if (!isOutdated(err)) this.#log.warn({ err }, 'Cannot read or write the Lease.');
      }
      await pause(retryMilliseconds, stopping);
    }
  }

  /** Lets another replica lead at once. For when `run` has ended, and the last write has been answered. */
  async release(): Promise<void> {
    this.#term?.end();
    try {
      const lease = await this.#api.read();
      if (lease?.spec?.holderIdentity !== this.#identity) return;
      await this.#api.write({ ...lease, spec: { leaseTransitions: lease.spec.leaseTransitions } });
    } catch (err) {
      this.#log.warn({ err }, 'Cannot release the Lease. It will expire.');
    }
  }

  /** Resolves to the time until which this replica may act, if it holds the lease. */
  async #takeOrRenew(): Promise<number | undefined> {
    const lease = await this.#api.read();
    const now = performance.now();
    const version = lease?.metadata?.resourceVersion;
    if (!this.#seen || this.#seen.version !== version) {
      // The holder of a deleted lease may not have noticed yet.
      this.#seen = { version, holder: lease ? lease.spec?.holderIdentity : this.#seen?.holder, since: now };
    }
    const ours = this.#seen.holder === this.#identity;
    const expiry = this.#seen.since + (lease?.spec?.leaseDurationSeconds ?? leaseSeconds) * 1000;
    if (this.#seen.holder && !ours && now < expiry) return undefined;

    const time = new V1MicroTime();
    const spec = {
      holderIdentity: this.#identity,
      leaseDurationSeconds: leaseSeconds,
      acquireTime: new V1MicroTime((ours && lease?.spec?.acquireTime) || time),
      renewTime: time,
      leaseTransitions: (lease?.spec?.leaseTransitions ?? 0) + (lease && !ours ? 1 : 0),
    };
    await this.#api.write({ ...lease, spec });
    this.#seen.holder = this.#identity;
    return now + actMilliseconds;
  }
}
