import { backoff } from './time.ts';

const longestTimer = 2 ** 31 - 1;

/** Resolves to the time at which the key needs work again, even if nothing happens. */
type Work = (key: string) => Promise<number | undefined>;

/** Works on many keys at a time, but never twice at once on the same one. A key that fails backs off. */
export class WorkQueue {
  readonly #work: Work;
  readonly #workers: number;
  readonly #onError: (error: unknown, key: string) => void;
  readonly #waiting = new Set<string>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #addedWhileRunning = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  #state: 'new' | 'started' | 'stopped' = 'new';

  constructor(work: Work, workers: number, onError: (error: unknown, key: string) => void) {
    this.#work = work;
    this.#workers = workers;
    this.#onError = onError;
  }

  add(key: string): void {
    (this.#running.has(key) ? this.#addedWhileRunning : this.#waiting).add(key);
    // Whoever adds may be halfway through a change, such as a new list.
    queueMicrotask(() => this.#fill());
  }

  start(): void {
    if (this.#state === 'new') this.#state = 'started';
    this.#fill();
  }

  /** Resolves when the work in hand is done. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    await Promise.all(this.#running.values());
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #fill(): void {
    for (const key of this.#waiting) {
      if (this.#state !== 'started' || this.#running.size >= this.#workers) return;
      this.#waiting.delete(key);
      clearTimeout(this.#timers.get(key));
      this.#timers.delete(key);
      this.#running.set(
        key,
        Promise.resolve().then(() => this.#run(key)),
      );
    }
  }

  async #run(key: string): Promise<void> {
    let wait: number;
    try {
      wait = ((await this.#work(key)) ?? Infinity) - Date.now();
      this.#failures.delete(key);
    } catch (error) {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      wait = backoff(failures, 50, 10_000) * (1 + Math.random() / 4);
      this.#onError(error, key);
    }
    this.#running.delete(key);
    if (this.#addedWhileRunning.delete(key)) this.#waiting.add(key);
    else if (wait < Infinity) this.#addAfter(key, wait);
    this.#fill();
  }

  #addAfter(key: string, wait: number): void {
    const timer = setTimeout(() => this.add(key), Math.min(Math.max(wait, 1), longestTimer));
    this.#timers.set(key, timer);
  }
}
