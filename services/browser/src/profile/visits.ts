import { startPageUrl } from '@watch-and-learn/contracts';
import type { DevToolsEvent, SideChannel } from '../chromium/side-channel.ts';
import { siteOf } from './site.ts';

/** Knows which origins' storage may have changed. What a frame stores inside another site's page is not followed. */
export class Visits {
  readonly #channel: SideChannel;
  readonly #sites = new Set<string>();
  /** The origins that have been open in each DevTools session. */
  readonly #seen = new Map<string, Set<string>>();
  readonly #visited = new Set<string>();
  readonly #stale = new Set<string>();
  #watching = false;

  constructor(channel: SideChannel) {
    this.#channel = channel;
    channel.events.on('event', (event) => this.#notice(event));
    channel.events.on('detached', ({ sessionId }) => {
      for (const origin of this.#seen.get(sessionId) ?? []) this.#stale.add(origin);
      this.#seen.delete(sessionId);
    });
  }

  /** Until this, it only notes addresses, which costs nothing. */
  watch(): void {
    this.#watching = true;
    for (const [sessionId, origins] of this.#seen) for (const origin of origins) this.#subscribe(sessionId, origin);
  }

  get stale(): string[] {
    return [...this.#stale];
  }

  /** Calls `look`, and counts the origin as up to date unless that fails or it changes meanwhile. */
  async refresh(origin: string, look: () => Promise<void>): Promise<void> {
    this.#stale.delete(origin);
    await look().catch(() => this.#stale.add(origin));
  }

  #notice({ method, params, sessionId = '' }: DevToolsEvent): void {
    if (!this.#channel.targets.has(sessionId)) return;
    if (method === 'Page.frameNavigated') {
      this.#visit(sessionId, (params as { frame: { url: string; parentId?: string } }).frame);
    } else if (method.startsWith('Storage.indexedDB')) {
      this.#touch((params as { origin: string }).origin);
    } else if (method.startsWith('DOMStorage.')) {
      const { storageId } = params as { storageId: { securityOrigin: string; isLocalStorage: boolean } };
      if (storageId.isLocalStorage) this.#touch(storageId.securityOrigin);
    }
  }

  #touch(origin: string): void {
    if (this.#visited.has(origin)) this.#stale.add(origin);
  }

  #visit(sessionId: string, { url, parentId }: { url: string; parentId?: string }): void {
    const address = URL.parse(url);
    if (!address?.protocol.startsWith('http') || `${address.origin}/` === startPageUrl) return;
    const site = siteOf(address.hostname);
    if (parentId && !this.#sites.has(site)) return;
    this.#sites.add(site);
    this.#visited.add(address.origin);
    // A reply's Clear-Site-Data header changes storage with no event.
    this.#stale.add(address.origin);

    const origins = this.#seen.get(sessionId) ?? new Set();
    if (this.#watching && !origins.has(address.origin)) this.#subscribe(sessionId, address.origin);
    this.#seen.set(sessionId, origins.add(address.origin));
  }

  #subscribe(sessionId: string, origin: string): void {
    const send = this.#channel.to(sessionId);
    void Promise.allSettled([
      send('DOMStorage.enable'),
      send('Storage.trackIndexedDBForStorageKey', { storageKey: `${origin}/` }),
    ]).then(() => this.#stale.add(origin));
  }
}
