import { randomUUID } from 'node:crypto';
import type { Settings } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { BrowserChild, type BrowserCommand } from './browser-child.ts';
import {
  type BrowserHost,
  deleted,
  type HostedId,
  type HostedSession,
  markInUseMilliseconds,
  type SessionSpec,
  type SessionState,
} from './host.ts';

/** A session's first moments are its busiest; a browser starting beside it would slow them. */
const refillDelayMilliseconds = 3000;
const limitCheckMilliseconds = 1000;

export type LocalHostSettings = Pick<Settings, 'WL_WARM_BROWSERS' | 'WL_IDLE_SECONDS' | 'WL_LIFETIME_SECONDS'>;

interface LiveSession {
  session: HostedSession;
  browser: BrowserChild;
  inUseUntil: number;
}

function limitReached({ session, inUseUntil }: LiveSession, settings: LocalHostSettings): SessionState | undefined {
  const isPast = (from: number, seconds: number): boolean => seconds > 0 && Date.now() > from + seconds * 1000;
  if (isPast(Date.parse(session.createdAt), settings.WL_LIFETIME_SECONDS)) {
    const detail = `The session reached its greatest age, ${settings.WL_LIFETIME_SECONDS} seconds (WL_LIFETIME_SECONDS).`;
    return { status: 'ended', reason: 'LifetimeOver', detail };
  }
  if (session.status !== 'ready' || !isPast(inUseUntil, settings.WL_IDLE_SECONDS)) return undefined;
  const detail = `Nobody used the session for ${settings.WL_IDLE_SECONDS} seconds (WL_IDLE_SECONDS).`;
  return { status: 'ended', reason: 'Idle', detail };
}

/** Runs each browser as a child process, and keeps some ready. */
export class LocalHost implements BrowserHost {
  readonly whenGone: SessionState = { status: 'failed', reason: 'BrowserLost', detail: 'The browser was lost.' };
  readonly lossNoticeMilliseconds = 2000;
  readonly #command: () => BrowserCommand;
  readonly #settings: LocalHostSettings;
  readonly #limitCheck = setInterval(() => this.#endOverdue(), limitCheckMilliseconds).unref();
  readonly #log: Logger;
  readonly #browsers = new Set<BrowserChild>();
  readonly #warm = new Set<BrowserChild>();
  readonly #live = new Map<string, LiveSession>();
  readonly #listeners: ((session: HostedSession) => void)[] = [];
  #closed = false;

  constructor(command: () => BrowserCommand, settings: LocalHostSettings, log: Logger) {
    this.#command = command;
    this.#settings = settings;
    this.#log = log;
  }

  get warmCount(): number {
    return this.#warm.size;
  }

  warmUp(): void {
    while (!this.#closed && this.#warm.size < this.#settings.WL_WARM_BROWSERS) this.#warm.add(this.#spawn());
  }

  async create(name: string, spec: SessionSpec): Promise<HostedSession> {
    if (this.#closed) throw new Error('The service is stopping.');
    const [browser = this.#spawn()] = this.#warm;
    this.#warm.delete(browser);
    const session: HostedSession = {
      name,
      uid: randomUUID(),
      ...spec,
      createdAt: new Date().toISOString(),
      status: 'starting',
    };
    this.#live.set(name, { session, browser, inUseUntil: 0 });
    void this.#follow(name, browser);
    return session;
  }

  async get(id: HostedId): Promise<HostedSession | undefined> {
    return this.#find(id)?.session;
  }

  list(): HostedSession[] {
    return [...this.#live.values()].map(({ session }) => session);
  }

  async remove(id: HostedId): Promise<void> {
    const live = this.#find(id);
    if (live) await this.#end(live, deleted);
  }

  async markInUse(id: HostedId): Promise<void> {
    const live = this.#find(id);
    if (live) live.inUseUntil = Date.now() + 2 * markInUseMilliseconds;
  }

  watch(listener: (session: HostedSession) => void): void {
    this.#listeners.push(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#limitCheck);
    for (const name of this.#live.keys()) {
      this.#change(name, { status: 'ended', reason: 'ServiceStopped', detail: 'Watch and Learn was stopped.' });
    }
    await Promise.all([...this.#browsers].map((browser) => browser.stop()));
  }

  #find({ name, uid }: HostedId): LiveSession | undefined {
    const live = this.#live.get(name);
    return live?.session.uid === uid ? live : undefined;
  }

  #end({ session, browser }: LiveSession, ending: SessionState): Promise<void> {
    this.#change(session.name, ending);
    return browser.stop();
  }

  #endOverdue(): void {
    for (const live of this.#live.values()) {
      const ending = limitReached(live, this.#settings);
      if (ending) void this.#end(live, ending);
    }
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
    const live = this.#live.get(name);
    if (route && live?.browser === browser) {
      live.inUseUntil = Math.max(live.inUseUntil, Date.now());
      this.#change(name, { status: 'ready', route });
    }
    if (route) setTimeout(() => this.warmUp(), refillDelayMilliseconds).unref();
    const complaint = await browser.ended;
    if (this.#live.get(name)?.browser !== browser) return;
    this.#change(
      name,
      route
        ? { status: 'failed', reason: 'BrowserLost', detail: `The browser was lost. ${complaint}` }
        : { status: 'failed', reason: 'BrowserFailedToStart', detail: `The browser did not start. ${complaint}` },
    );
  }

  #change(name: string, change: SessionState & Pick<HostedSession, 'route'>): void {
    const live = this.#live.get(name);
    if (!live) return;
    live.session = { ...live.session, route: undefined, ...change };
    if (change.status !== 'ready') this.#live.delete(name);
    for (const listener of this.#listeners) listener(live.session);
  }
}
