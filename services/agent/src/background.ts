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

  /** Returns a function that runs it ahead of time. A slow round is never overlapped. */
  every(milliseconds: number, what: string, work: () => Promise<unknown>): () => void {
    let busy = false;
    const runNow = (): void => {
      if (busy || this.stopping.aborted) return;
      busy = true;
      this.run(what, () => work().finally(() => (busy = false)));
    };
    const timer = setInterval(runNow, milliseconds);
    this.stopping.addEventListener('abort', () => clearInterval(timer));
    return runNow;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }
}
