import { profileLimits, type ProfileEntry } from '@watch-and-learn/contracts';
import type { CDPSession } from 'playwright-core';
import { HiddenPage } from './hidden-page.ts';
import { readStorage, writeStorage, type Stored } from './in-page/storage.ts';
import type { Ledger } from './ledger.ts';
import type { SideChannel } from '../chromium/side-channel.ts';
import { siteOf } from './site.ts';

type EntryId = [origin: string, kind: Stored['kind'], name: string];

interface PausedRequest {
  requestId: string;
  request: { url: string };
}

/**
 * Moves localStorage and IndexedDB between the browser and the ledger. Each origin takes a renderer process to reach,
 * so it is restored only when its first page is asked for, and that request waits.
 */
export class SiteStorage {
  readonly #browser: CDPSession['send'];
  readonly #page: HiddenPage;
  readonly #ledger: Ledger;
  readonly #saved: Map<string, ProfileEntry[]>;
  readonly #restored = new Map<string, Promise<void>>();

  private constructor(channel: SideChannel, sessionId: string, ledger: Ledger, saved: Map<string, ProfileEntry[]>) {
    this.#browser = channel.to(sessionId);
    this.#page = new HiddenPage(channel, this.#browser);
    this.#ledger = ledger;
    this.#saved = saved;
    channel.events.on('event', (event) => {
      if (event.sessionId !== sessionId || event.method !== 'Fetch.requestPaused') return;
      // The tab may have moved on.
      this.#answer(event.params as PausedRequest).catch(() => undefined);
    });
  }

  /** `saved` is by origin. */
  static async start(channel: SideChannel, ledger: Ledger, saved: Map<string, ProfileEntry[]>): Promise<SiteStorage> {
    const { sessionId } = await channel.to()('Target.attachToBrowserTarget');
    const storage = new SiteStorage(channel, sessionId, ledger, saved);
    const addresses = [`*${storage.#page.path}`, ...[...saved.keys()].map((origin) => `${origin}/*`)];
    await storage.#browser('Fetch.enable', {
      patterns: addresses.map((urlPattern) => ({ urlPattern, resourceType: 'Document' as const })),
    });
    return storage;
  }

  async look(origin: string): Promise<void> {
    await this.#restore(origin);
    this.#ledger.note(origin, await this.#read(origin), Date.now());
  }

  async #answer({ requestId, request }: PausedRequest): Promise<void> {
    const { origin, pathname } = new URL(request.url);
    if (pathname === this.#page.path) {
      const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
      await this.#browser('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' });
    } else {
      await this.#restore(origin);
      await this.#browser('Fetch.continueRequest', { requestId });
    }
  }

  /** Never rejects. */
  async #restore(origin: string): Promise<void> {
    const entries = this.#saved.get(origin);
    if (entries) {
      this.#saved.delete(origin);
      // What the browser then holds is the starting point, so that what it could not take is not counted as removed.
      const held = this.#write(origin, entries).catch((error: Error) => {
        console.error(`A site's storage could not be restored: ${error.message}`);
        return [];
      });
      this.#restored.set(
        origin,
        held.then((start) => this.#ledger.startWith(origin, start)),
      );
    }
    await this.#restored.get(origin);
  }

  async #write(origin: string, entries: ProfileEntry[]): Promise<ProfileEntry[]> {
    const stored = entries.map(({ id, value }): Stored => {
      const [, kind, name] = JSON.parse(id) as EntryId;
      return { kind, name, value };
    });
    await this.#page.run(origin, writeStorage, stored);
    return this.#read(origin);
  }

  async #read(origin: string): Promise<ProfileEntry[]> {
    const site = siteOf(new URL(origin).hostname);
    return (await this.#page.run(origin, readStorage, profileLimits.originCharacters)).map(({ kind, name, value }) => ({
      id: JSON.stringify([origin, kind, name] satisfies EntryId),
      site,
      value,
    }));
  }
}
