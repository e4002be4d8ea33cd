import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProfileChange, ProfileChangesRequest, ProfileEntry } from '@watch-and-learn/contracts';
import { pollUntil, within } from '../waiting.ts';
import { cookieScope, readCookies, writeCookies } from './cookies.ts';
import { Ledger } from './ledger.ts';
import type { SideChannel } from '../chromium/side-channel.ts';
import { SiteStorage } from './site-storage.ts';
import type { Visits } from './visits.ts';

const lookMilliseconds = 1000;
/** Every save writes the whole profile, so a large one is looked at less often: a further second for each of these. */
const charactersPerSecond = 1_000_000;
/** One site that does not answer must not hold up the cookies of all. */
const storageMilliseconds = 3000;
const waitMilliseconds = 20_000;

/** Puts a profile into the browser, and keeps track of what the session changes in it. */
export class Keeper {
  readonly #channel: SideChannel;
  readonly #visits: Visits;
  readonly #ledger: Ledger;
  readonly #storage: SiteStorage;
  readonly #events = new EventEmitter<{ changed: [] }>().setMaxListeners(0);
  #storageRead: Promise<void> = Promise.resolve();
  #nextStorageRead: Promise<void> | undefined;
  #savedSeq = 0;

  private constructor(channel: SideChannel, visits: Visits, ledger: Ledger, storage: SiteStorage) {
    this.#channel = channel;
    this.#visits = visits;
    this.#ledger = ledger;
    this.#storage = storage;
    visits.watch();
    void this.#keepLooking();
  }

  static async start(channel: SideChannel, visits: Visits, entries: ProfileEntry[]): Promise<Keeper> {
    const ledger = new Ledger();
    const usable = entries.filter(({ value }) => value !== null);
    const byScope = Map.groupBy(usable, ({ id }) => (JSON.parse(id) as [string])[0]);
    await writeCookies(channel.to(), byScope.get(cookieScope) ?? []);
    ledger.startWith(cookieScope, await readCookies(channel.to()));
    byScope.delete(cookieScope);
    return new Keeper(channel, visits, ledger, await SiteStorage.start(channel, ledger, byScope));
  }

  countAllAsChanged(): void {
    this.#ledger.countAllAsChanged();
  }

  async changes({ after, which }: ProfileChangesRequest): Promise<ProfileChange[]> {
    this.#savedSeq = Math.max(this.#savedSeq, after);
    if (which === 'fresh') await this.#look();
    if (which === 'next' && this.#ledger.changesAfter(after).length === 0) {
      await once(this.#events, 'changed', { signal: AbortSignal.timeout(waitMilliseconds) }).catch(() => undefined);
    }
    return this.#ledger.changesAfter(after);
  }

  /** Looks a last time, and waits until the agent service has saved what changed. */
  async handOver(milliseconds: number): Promise<void> {
    const isSaved = (): boolean => this.#ledger.changesAfter(this.#savedSeq).length === 0;
    await within(
      milliseconds,
      this.#look().then(() => pollUntil(isSaved, milliseconds)),
    );
  }

  /** Chromium has no event for cookies. */
  async #keepLooking(): Promise<never> {
    for (let took = 0; ;) {
      await sleep(lookMilliseconds * (1 + this.#ledger.characters / charactersPerSecond) + 3 * took);
      const start = performance.now();
      await this.#look().catch((error: Error) => console.error(`Cookies could not be read: ${error.message}`));
      took = performance.now() - start;
    }
  }

  async #look(): Promise<void> {
    const { seq } = this.#ledger;
    this.#ledger.note(cookieScope, await readCookies(this.#channel.to()), Date.now());
    this.#tellOfChangesAfter(seq);
    await within(storageMilliseconds, this.#readStorage());
  }

  /** A reading that has begun may have missed a change, so callers share the one after it. */
  #readStorage(): Promise<void> {
    this.#nextStorageRead ??= this.#storageRead = this.#storageRead.then(async () => {
      this.#nextStorageRead = undefined;
      for (const origin of this.#visits.stale) {
        const { seq } = this.#ledger;
        await this.#visits.refresh(origin, () => this.#storage.look(origin));
        this.#tellOfChangesAfter(seq);
      }
    });
    return this.#nextStorageRead;
  }

  #tellOfChangesAfter(seq: number): void {
    if (this.#ledger.seq > seq) this.#events.emit('changed');
  }
}
