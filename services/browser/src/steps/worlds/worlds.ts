import { EventEmitter } from 'node:events';
import type { CDPSession, Frame, Page } from 'playwright-core';
import type { SideChannel } from '../../chromium/side-channel.ts';
import { type PageMessage, reportBinding } from '../../page/protocol.ts';
import type { Tabs } from '../../parts.ts';
import { World, type WorldContext } from './world.ts';

const worldName = 'watch-and-learn';

interface WorldEvents {
  message: [world: World, message: PageMessage];
  /** A file field would have opened a dialog. */
  chooser: [world: World, backendNodeId: number];
  ended: [world: World];
  /** A tab's own session, before any of its events. */
  attached: [page: Page, session: CDPSession];
}

interface FrameTree {
  frame: { id: string; parentId?: string };
  childFrames?: FrameTree[];
}

/** Keeps the page script running in every document of every tab, in a world that the page cannot reach. */
export class Worlds {
  readonly events = new EventEmitter<WorldEvents>();
  readonly #tabs: Tabs;
  readonly #channel: SideChannel;
  readonly #source: string;
  readonly #byFrame = new Map<string, World>();
  readonly #parents = new Map<string, string>();
  readonly #attached = new WeakMap<Page | Frame, Promise<void>>();

  constructor(tabs: Tabs, channel: SideChannel, source: string) {
    this.#tabs = tabs;
    this.#channel = channel;
    this.#source = source;
  }

  async start(): Promise<void> {
    this.#tabs.context.on('page', (page) => void this.ready(page));
    await Promise.all(this.#tabs.context.pages().map((page) => this.ready(page)));
  }

  ready(page: Page): Promise<void> {
    if (!this.#attached.has(page)) {
      const follow = (frame: Frame): void => {
        if (frame.parentFrame() && !this.#attached.has(frame)) this.#attached.set(frame, this.#attach(page, frame));
      };
      this.#attached.set(page, this.#attach(page, page));
      page.on('framenavigated', follow);
      page.frames().forEach(follow);
    }
    return this.#attached.get(page) ?? Promise.resolve();
  }

  all(): World[] {
    return [...this.#byFrame.values()];
  }

  /** The top document first. */
  of(page: Page): World[] {
    const worlds = this.all().filter((world) => world.page === page);
    return worlds.sort((one, other) => Number(this.isTop(other)) - Number(this.isTop(one)));
  }

  top(page: Page): World | undefined {
    return this.of(page).find((world) => this.isTop(world));
  }

  isTop(world: World): boolean {
    return !this.#parents.has(world.context.frameId);
  }

  parentOf(world: World): World | undefined {
    return this.#byFrame.get(this.#parents.get(world.context.frameId) ?? '');
  }

  /** Only a frame in another process has a session of its own; and any target can close while this is under way. */
  async #attach(page: Page, target: Page | Frame): Promise<void> {
    try {
      const session = await this.#tabs.context.newCDPSession(target);
      session.on('close', () => this.#attached.delete(target));
      this.#follow(page, session);
      if (target === page) this.events.emit('attached', page, session);
      await Promise.all([
        session.send('Page.enable'),
        session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
        session.send('Page.getFrameTree').then(({ frameTree }) => this.#noteTree(frameTree)),
        session.send('Runtime.enable'),
        session.send('Runtime.addBinding', { name: reportBinding, executionContextName: worldName }),
      ]);
      await session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: this.#source,
        worldName,
        runImmediately: true,
      });
    } catch {
      if (target !== page) this.#attached.delete(target);
    }
  }

  #noteTree({ frame, childFrames = [] }: FrameTree): void {
    if (frame.parentId) this.#parents.set(frame.id, frame.parentId);
    for (const child of childFrames) this.#noteTree(child);
  }

  #follow(page: Page, session: CDPSession): void {
    const contexts = new Map<number, WorldContext>();
    const end = (id: number): void => {
      const context = contexts.get(id);
      contexts.delete(id);
      const world = context && this.#byFrame.get(context.frameId);
      if (!world || world.context !== context) return;
      world.endedAt = Date.now();
      this.#byFrame.delete(context.frameId);
      this.events.emit('ended', world);
    };
    const endAll = (): void => [...contexts.keys()].forEach(end);

    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.#parents.set(frameId, parentFrameId));
    session.on('Page.fileChooserOpened', ({ frameId, backendNodeId }) => {
      const world = this.#byFrame.get(frameId);
      if (world && backendNodeId) this.events.emit('chooser', world, backendNodeId);
    });
    session.on('Runtime.executionContextCreated', ({ context: { id, uniqueId, name, auxData } }) => {
      if (name === worldName && auxData?.frameId) {
        contexts.set(id, { page, id, uniqueId, frameId: auxData.frameId });
      }
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => end(executionContextId));
    session.on('Runtime.executionContextsCleared', endAll);
    session.on('close', endAll);
    session.on('Runtime.bindingCalled', (call) => {
      const { name, executionContextId, payload, sessionId } = call as typeof call & { sessionId: string };
      const context = contexts.get(executionContextId);
      if (name === reportBinding && context) this.#receive(context, JSON.parse(payload) as PageMessage, sessionId);
    });
  }

  #receive(context: WorldContext, message: PageMessage, sessionId: string): void {
    if (message.kind === 'ready') {
      const replaced = this.#byFrame.get(context.frameId);
      if (replaced) replaced.endedAt = Date.now();
      this.#byFrame.set(context.frameId, new World(context, message, this.#tabs, this.#channel.to(sessionId)));
    }
    const world = this.#byFrame.get(context.frameId);
    if (world?.context === context) this.events.emit('message', world, message);
  }
}
