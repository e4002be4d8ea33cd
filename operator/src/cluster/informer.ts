import type { Logger } from 'pino';
import { backoff, pause } from '../time.ts';
import type { Stored, Watchable } from './api.ts';
import type { Cache } from './cache.ts';

const shortestWatchMilliseconds = 1000;

/**
 * Keeps a cache up to date, through any error. The client's own informer stops at most errors, and does not tell
 * which version a list had, which the cache needs to merge the list with our own writes.
 */
export class Informer<Item extends Stored> {
  readonly #source: Watchable<Item>;
  readonly #cache: Cache<Item>;
  readonly #log: Logger;
  current = false;

  constructor(source: Watchable<Item>, cache: Cache<Item>, log: Logger) {
    this.#source = source;
    this.#cache = cache;
    this.#log = log;
  }

  async run(signal: AbortSignal, onListed: () => void): Promise<void> {
    let failures = 0;
    while (!signal.aborted) {
      try {
        const list = await this.#source.list();
        let { version } = list;
        this.#cache.applyList(list.items, version);
        this.current = true;
        onListed();
        while (!signal.aborted) {
          const soonestNext = pause(shortestWatchMilliseconds, signal);
          await this.#source.watch(version, (event) => {
            failures = 0;
            version = event.item.metadata.resourceVersion;
            this.#cache.applyEvent(event);
          });
          await soonestNext;
        }
      } catch (err) {
        this.current = false;
        if (!signal.aborted) this.#log.warn({ err }, 'The watch failed. Listing again.');
        await pause(backoff(++failures, 200, 5000), signal);
      }
    }
  }
}
