import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { BrowserChild, type BrowserCommand } from './browser-child.ts';
import type { BrowserHost, HostedSession } from './host.ts';

/** A session's first moments are its busiest; a browser starting beside it would slow them. */
const refillDelayMilliseconds = 3000;

interface LiveSession {
  session: HostedSession;
  browser: BrowserChild;
}

/** Runs each browser as a child process, and keeps some ready. */
export class LocalHost implements BrowserHost {
  readonly #command: () => BrowserCommand;
  readonly #warmCount: number;
  readonly #log: Logger;
  readonly #browsers = new Set<BrowserChild>();
  readonly #warm = new Set<BrowserChild>();
  readonly #live = new Map<string, LiveSession>();
  readonly #listeners: ((session: HostedSession) => void)[] = [];
  #closed = false;

  constructor(command: () => BrowserCommand, warmCount: number, log: Logger) {
    this.#command = command;
    this.#warmCount = warmCount;
    this.#log = log;
  }

  warmUp(): void {
    while (!this.#closed && this.#warm.size < this.#warmCount) this.#warm.add(this.#spawn());
  }

  async create(name: string, owner: string): Promise<HostedSession> {
    if (this.#closed) throw new Error('The service is stopping.');
    const [browser = this.#spawn()] = this.#warm;
    this.#warm.delete(browser);
    const session: HostedSession = {
      name,
      uid: randomUUID(),
      owner,
      createdAt: new Date().toISOString(),
      status: 'starting',
    };
    this.#live.set(name, { session, browser });
    void this.#follow(name, browser);
    return session;
  }

  async get(name: string): Promise<HostedSession | undefined> {
    return this.#live.get(name)?.session;
  }

  async remove(name: string): Promise<void> {
    const browser = this.#live.get(name)?.browser;
    this.#change(name, { status: 'ended', reason: 'Deleted' });
    await browser?.stop();
  }

  watch(listener: (session: HostedSession) => void): void {
    this.#listeners.push(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const name of this.#live.keys()) {
      this.#change(name, { status: 'ended', reason: 'ServiceStopped', detail: 'Watch and Learn was stopped.' });
    }
    await Promise.all([...this.#browsers].map((browser) => browser.stop()));
  }

  #spawn(): BrowserChild {
    const browser = new BrowserChild(this.#command(), this.#log);
    this.#browsers.add(browser);
    void browser.ended.then((complaint) => {
      this.#browsers.delete(browser);
      // Not replaced until a session starts well, so a broken Chromium is not started over and over.
      if (this.#warm.delete(browser) && !this.#closed) this.#log.warn(`A waiting browser ended. ${complaint}`);
    });
    return browser;
  }

  async #follow(name: string, browser: BrowserChild): Promise<void> {
    const route = await browser.ready;
    if (route) {
      this.#change(name, { status: 'ready', route });
      setTimeout(() => this.warmUp(), refillDelayMilliseconds).unref();
    }
    const complaint = await browser.ended;
    if (this.#live.get(name)?.browser !== browser) return;
    this.#change(
      name,
      route
        ? { status: 'failed', reason: 'BrowserLost', detail: `The browser was lost. ${complaint}` }
        : { status: 'failed', reason: 'BrowserFailedToStart', detail: `The browser did not start. ${complaint}` },
    );
  }

  #change(name: string, change: Pick<HostedSession, 'status' | 'reason' | 'detail' | 'route'>): void {
    const live = this.#live.get(name);
    if (!live) return;
    live.session = { ...live.session, route: undefined, ...change };
    if (change.status !== 'ready') this.#live.delete(name);
    for (const listener of this.#listeners) listener(live.session);
  }
}
