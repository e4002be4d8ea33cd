import type { Logger } from 'pino';
import { backoff, pause } from '../time.ts';
import { isOutdated, type Objects, type Stored, type Watchable } from './api.ts';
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

/** Asks the server, not the cache. Another object of the same name does not count. */
export async function readAgain<Item extends Stored>(
  objects: Objects<Item>,
  cache: Cache<Item>,
  { name, uid }: { name: string; uid: string },
): Promise<Item | undefined> {
  const item = await objects.read(name);
  if (item?.metadata.uid !== uid) {
    cache.forget(uid);
    return undefined;
  }
  cache.remember(item);
  return item;
}

/**
 * Makes a guarded write to `item` (one that answers with nothing is a deletion), and leaves the cache knowing the
 * outcome. Resolves to false if the guard refused it.
 */
export async function writeGuarded<Item extends Stored>(
  objects: Objects<Item>,
  cache: Cache<Item>,
  item: Item,
  write: () => Promise<Item | void>,
): Promise<boolean> {
  try {
    const written = await write();
    if (written) cache.remember(written);
    else cache.forget(item.metadata.uid);
    return true;
  } catch (error) {
    if (!isOutdated(error)) throw error;
    await readAgain(objects, cache, item.metadata);
    return false;
  }
}
