import { EventEmitter } from 'node:events';
import type { CDPSession, Page, Request, Response } from 'playwright-core';
import type { Downloads } from '../../files/downloads.ts';
import type { PageMessage } from '../../page/protocol.ts';
import type { Tabs } from '../../parts.ts';
import type { World } from '../worlds/world.ts';
import type { Worlds } from '../worlds/worlds.ts';
import { addressOf, isSameSite } from './addresses.ts';
import { verdictOf, verdictOfRedirect } from './answers.ts';
import { type Exchange, type Happening, isWrite, longestAnswer, longestBody, ofKind } from './happenings.ts';
import { followSockets, followStorage, type WriteNotes } from './other-writes.ts';
import { followAnswers } from './unread-answers.ts';

const promptLasts = 5000;
const memory = 120_000;
const longestHold = 3_600_000;

/** How long an unanswered request is taken for work in progress, rather than for a channel held open. */
const readPatience = 2000;
export const slowReadPatience = 20_000;
const writePatience = 30_000;
const startPatience = 1000;

function pageOf(request: Request): Page | undefined {
  try {
    return request.frame().page();
  } catch {
    // A service worker's request, or a popup's first, has no frame.
    return undefined;
  }
}

/** What has happened in the browser lately, from which effects are chosen and against which they are checked. */
export class Journal {
  readonly events = new EventEmitter<{ changed: []; added: [happening: Happening] }>();
  #happenings: Happening[] = [];
  readonly #exchanges = new WeakMap<Request, Exchange>();
  readonly #loadedAt = new WeakMap<object, number>();
  readonly #downloads: Downloads;
  #promptedAt = 0;
  /** A page has asked for a navigation or a window, and the browser has not yet got to it. */
  #askedAt = 0;
  #keepsFrom = Infinity;
  #heldFrom = Infinity;
  #prunedAt = Date.now();

  constructor(tabs: Tabs, worlds: Worlds, downloads: Downloads) {
    const { context } = tabs;
    this.#downloads = downloads;
    downloads.events.on('began', (download) => {
      this.#askedAt = 0;
      this.#add({ kind: 'download', time: download.beganAt, tab: undefined, download });
    });
    context.on('request', (request) => this.#begin(request));
    context.on('response', (response) => this.#answer(response));
    context.on('requestfinished', (request) => void this.#finish(request));
    context.on('requestfailed', (request) => this.#end(request, request.failure()?.errorText));
    tabs.events.on('dialogOpened', ({ page, type, message }) => {
      if (type !== 'beforeunload') this.#add({ kind: 'dialog', time: Date.now(), tab: page, message });
    });
    tabs.events.on('dialogClosed', () => this.prompt());
    worlds.events.on('attached', (page, session) => this.#follow(page, session));
    worlds.events.on('message', (world, message) => this.#hear(world, message, worlds.isTop(world)));
  }

  /** Somebody has done something, so that what follows may be due to it. */
  prompt(): void {
    this.#promptedAt = Date.now();
  }

  promptedAt(): number {
    return this.#promptedAt;
  }

  notePopup(page: Page, time: number): void {
    this.#askedAt = 0;
    this.#add({ kind: 'popup', time, tab: page, url: page.url() });
  }

  /** Forgets nothing from this time on, as a recording needs. */
  keepFrom(time: number): void {
    this.#keepsFrom = time;
  }

  /** The same for a run that waits, but for no longer than a person is waited for. */
  holdFrom(time: number): void {
    this.#heldFrom = time;
  }

  since(time: number): Happening[] {
    return this.#happenings.filter((happening) => happening.time >= time);
  }

  /** Whether a download, or a request that is no poll, began since then and is still under way. */
  isBusy(since: number, forReads = readPatience): boolean {
    const now = Date.now();
    if (this.#askedAt >= since && now - this.#askedAt < startPatience) return true;
    if (this.#downloads.isBusy(since)) return true;
    const exchanges = ofKind(this.#happenings, 'request');
    return exchanges.some((exchange) => {
      if (exchange.time < since || (exchange.endedAt ?? Infinity) <= now) return false;
      if (exchange.document) return now - exchange.time < (exchange.sameSite ? writePatience : readPatience);
      // What an earlier visit to the page fetched makes no poll of this.
      const loadedAt = (exchange.tab && this.#loadedAt.get(exchange.tab)) ?? 0;
      const polls = exchanges.some(
        (other) =>
          other !== exchange && other.time >= loadedAt && other.unprompted && other.signature === exchange.signature,
      );
      const matters = isWrite(exchange) && exchange.sameSite && !exchange.unprompted;
      return !polls && now - exchange.time < (matters ? writePatience : exchange.sameSite ? forReads : readPatience);
    });
  }

  #add(happening: Happening): void {
    this.#happenings.push(happening);
    this.events.emit('added', happening);
    if (Date.now() - this.#prunedAt > memory) {
      this.#prunedAt = Date.now();
      const heldFrom = Math.max(this.#heldFrom, Date.now() - longestHold);
      this.#happenings = this.since(Math.min(this.#keepsFrom, heldFrom, Date.now()) - memory);
    }
    this.events.emit('changed');
  }

  #note(sent: Pick<Exchange, 'method' | 'url' | 'body' | 'document' | 'sameSite'>, page: Page | undefined): Exchange {
    const time = Date.now();
    const loadedSince = page !== undefined && (this.#loadedAt.get(page) ?? 0) > this.#promptedAt;
    const exchange: Exchange = {
      ...{ kind: 'request', time, tab: page, ...sent },
      unprompted: loadedSince || time - this.#promptedAt > promptLasts,
      signature: `${sent.method} ${addressOf(sent.url)} ${sent.body.slice(0, 200)}`.replace(/\d+/g, ''),
    };
    this.#add(exchange);
    return exchange;
  }

  #begin(request: Request): void {
    if (!['document', 'xhr', 'fetch'].includes(request.resourceType())) return;
    const [page, method, url] = [pageOf(request), request.method(), request.url()];
    const document = request.isNavigationRequest();
    const body = request.postDataBuffer()?.subarray(0, longestBody).toString() ?? '';
    const sameSite =
      !page || (document && request.frame() === page.mainFrame()) || isSameSite(url, request.frame().url());
    if (document && page) this.#askedAt = 0;
    // A link to download that leads to another site is followed as any link is.
    if (document) this.#downloads.expectNone();
    this.#exchanges.set(request, this.#note({ method, url, body, document, sameSite }, page));
  }

  #answer(response: Response): void {
    const request = response.request();
    const exchange = this.#exchanges.get(request);
    if (!exchange) return;
    exchange.status = response.status();
    const { location } = response.headers();
    if (location) exchange.verdict = verdictOfRedirect(URL.parse(location, exchange.url)?.href ?? '');
    // Word of a request can come after the next step has begun; the browser knows when it was sent.
    const { startTime } = request.timing();
    if (startTime > exchange.time - 1000) exchange.time = Math.min(exchange.time, Math.ceil(startTime));
    // A body that streams, or that the page never reads, does not finish.
    exchange.endedAt = Date.now() + 300;
    this.events.emit('changed');
  }

  async #finish(request: Request): Promise<void> {
    const exchange = this.#exchanges.get(request);
    if (exchange && isWrite(exchange) && !exchange.document && !exchange.verdict) {
      const answer = await request
        .response()
        .then((response) => response?.text())
        .catch(() => undefined);
      if (answer !== undefined && answer.length <= longestAnswer) exchange.verdict ??= verdictOf(answer, exchange.body);
    }
    this.#end(request);
  }

  /** The answer is that of the write to this address which has just got its status. */
  #overhear(page: Page, { method, url }: Pick<Exchange, 'method' | 'url'>, answer: string): void {
    const open = ofKind(this.#happenings, 'request').filter(
      (each) =>
        each.tab === page && each.method === method && each.url === url && (each.endedAt ?? 0) > Date.now() - 200,
    );
    const exchange = open.find((each) => !each.verdict);
    if (!exchange || (open.length > 1 && (exchange.endedAt ?? 0) < Date.now())) return;
    Object.assign(exchange, { verdict: verdictOf(answer, exchange.body), endedAt: Date.now() });
    this.events.emit('changed');
  }

  #end(request: Request, error?: string): void {
    const exchange = this.#exchanges.get(request);
    if (!exchange) return;
    exchange.endedAt = Date.now();
    if (exchange.status === undefined) exchange.error = error;
    // A navigation that is answered and then given up has become a download.
    if (exchange.document && exchange.status === 200 && error === 'net::ERR_ABORTED') {
      this.#downloads.expect(startPatience, exchange.time);
    }
    this.events.emit('changed');
  }

  #follow(page: Page, session: CDPSession): void {
    let from = page.url();
    let topFrameId: string | undefined;
    const arrive = (url: string, newDocument: boolean): void => {
      this.#askedAt = 0;
      const time = Date.now();
      if (newDocument) this.#loadedAt.set(page, time);
      this.#add({ kind: 'navigation', time, tab: page, url, from, newDocument });
      from = url;
    };
    session.send('Target.getTargetInfo').then(
      ({ targetInfo }) => (topFrameId = targetInfo.targetId),
      () => undefined,
    );
    session.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) arrive(frame.url + (frame.urlFragment ?? ''), true);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      if (frameId === topFrameId) arrive(url, false);
    });
    session.on('Page.frameRequestedNavigation', ({ url }) => {
      if (url.startsWith('http')) this.#askedAt = Date.now();
    });
    session.on('Page.windowOpen', () => (this.#askedAt = Date.now()));
    const notes: WriteNotes = {
      begin: (method, url, body) =>
        this.#note(
          { method, url, body: body.slice(0, longestBody), document: false, sameSite: isSameSite(url, page.url()) },
          page,
        ),
      changed: () => this.events.emit('changed'),
    };
    followSockets(page, notes);
    followStorage(session, notes);
    followAnswers(session, (request, answer) => this.#overhear(page, request, answer));
  }

  #hear(world: World, message: PageMessage, isTop: boolean): void {
    if (message.kind === 'input') this.prompt();
    if (message.kind === 'download-asked') this.#downloads.expect(writePatience, message.time);
    if (message.kind !== 'texts') return;
    const { initial } = message;
    // What a new page says came with it, however late a busy page gets to be read.
    const loadedAt = this.#loadedAt.get(world.page) ?? 0;
    const time = initial && isTop && loadedAt >= this.#keepsFrom ? loadedAt : message.time;
    for (const text of message.appeared)
      this.#add({ kind: 'text', time, tab: world.page, initial, framed: !isTop, ...text });
  }
}
