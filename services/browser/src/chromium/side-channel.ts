import { EventEmitter } from 'node:events';
import type { CDPSession, ConnectOverCDPTransport } from 'playwright-core';

/** Playwright counts its own from 1. */
const firstId = 2 ** 30;

/** A tab, a frame in a process of its own, or a worker. */
export interface Target {
  sessionId: string;
  targetId: string;
  type: string;
  /** Of a frame or a page's own worker. */
  tab?: Target;
}

export interface DevToolsEvent {
  method: string;
  params: unknown;
  sessionId?: string;
}

interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string };
}

interface Call extends PromiseWithResolvers<unknown> {
  sessionId: string | undefined;
}

/**
 * Speaks on Playwright's own DevTools sessions. A new target is paused until Playwright has prepared it, so a command
 * sent on `starting` comes after Playwright's, and before the target's first request and script. Playwright's API has
 * no such moment. A command sent here also costs a fraction of one sent through Playwright's layers.
 */
export class SideChannel {
  readonly events = new EventEmitter<{ starting: [Target]; detached: [Target]; event: [DevToolsEvent] }>();
  readonly targets = new Map<string, Target>();
  readonly #pipe: ConnectOverCDPTransport;
  readonly #calls = new Map<number, Call>();
  #nextId = firstId;

  /** Must be made before the first tab is. */
  constructor(pipe: ConnectOverCDPTransport) {
    this.#pipe = pipe;
    const tellPlaywright = pipe.onmessage;
    pipe.onmessage = (message): void => {
      const isOurs = 'id' in message ? this.#settle(message as Reply) : this.#notice(message as DevToolsEvent);
      if (!isOurs) tellPlaywright?.(message);
    };
    const send = pipe.send.bind(pipe);
    pipe.send = (message): void => {
      const { method, sessionId = '' } = message as DevToolsEvent;
      const target = this.targets.get(sessionId);
      if (target && method === 'Runtime.runIfWaitingForDebugger') this.events.emit('starting', target);
      send(message);
    };
  }

  /** Sends commands to that session, or to the browser itself. */
  to(sessionId?: string): CDPSession['send'] {
    return ((method: string, params?: object) => {
      const id = this.#nextId++;
      const call = { ...Promise.withResolvers<unknown>(), sessionId };
      this.#calls.set(id, call);
      this.#pipe.send({ id, method, params, sessionId });
      return call.promise;
    }) as CDPSession['send'];
  }

  #settle({ id, result, error }: Reply): boolean {
    if (error) this.#calls.get(id)?.reject(new Error(error.message));
    else this.#calls.get(id)?.resolve(result);
    this.#calls.delete(id);
    return id >= firstId;
  }

  #notice(event: DevToolsEvent): boolean {
    if (event.method === 'Target.attachedToTarget') return this.#attach(event);
    if (event.method === 'Target.detachedFromTarget') this.#detach((event.params as Target).sessionId);
    // A shared worker that starts again keeps its session, and is paused again.
    if (event.method === 'Inspector.targetReloadedAfterCrash') this.#resumeShared(event.sessionId);
    this.events.emit('event', event);
    return false;
  }

  #attach({ params, sessionId: parent }: DevToolsEvent): boolean {
    const { sessionId, targetInfo } = params as { sessionId: string; targetInfo: Pick<Target, 'targetId' | 'type'> };
    const types = parent ? ['iframe', 'worker'] : ['page', 'service_worker', 'shared_worker'];
    // The rest are further sessions with the same targets, or no part of any site.
    if (!types.includes(targetInfo.type) || (parent && !this.targets.has(parent))) return false;
    const outer = this.targets.get(parent ?? '');
    const { targetId, type } = targetInfo;
    this.targets.set(sessionId, { sessionId, targetId, type, tab: outer?.tab ?? outer });
    // Playwright would detach from a shared worker, and so undo what was sent to it.
    return this.#resumeShared(sessionId);
  }

  #resumeShared(sessionId = ''): boolean {
    const isShared = this.targets.get(sessionId)?.type === 'shared_worker';
    if (isShared) this.to(sessionId)('Runtime.runIfWaitingForDebugger').catch(() => undefined);
    return isShared;
  }

  #detach(sessionId: string): void {
    for (const [id, call] of this.#calls) {
      if (call.sessionId === sessionId) this.#settle({ id, error: { message: 'The target has closed.' } });
    }
    const target = this.targets.get(sessionId);
    this.targets.delete(sessionId);
    if (target) this.events.emit('detached', target);
  }
}
