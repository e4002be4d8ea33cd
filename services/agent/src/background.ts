import type { Logger } from 'pino';

/** Work that no request waits for. Its failures are logged, and a shutdown lets it finish. */
export class Background {
  readonly #log: Logger;
  readonly #pending = new Set<Promise<unknown>>();
  readonly #stopping = new AbortController();

  constructor(log: Logger) {
    this.#log = log;
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  run(what: string, work: () => Promise<unknown>): void {
    const pending = work()
      .catch((err: unknown) => this.#log.error({ err }, `Could not ${what}.`))
      .finally(() => this.#pending.delete(pending));
    this.#pending.add(pending);
  }

  every(milliseconds: number, what: string, work: () => Promise<unknown>): void {
    const timer = setInterval(() => this.run(what, work), milliseconds);
    this.stopping.addEventListener('abort', () => clearInterval(timer));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }
}
