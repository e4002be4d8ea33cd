import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import type { PageApi } from '../../page/api.ts';
import { apiGlobal } from '../../page/protocol.ts';
import type { Tabs } from '../../parts.ts';
import { within } from '../../waiting.ts';

export interface WorldContext {
  page: Page;
  frameId: string;
  id: number;
  uniqueId: string;
}

type Answer<Name extends keyof PageApi> = Promise<Awaited<ReturnType<PageApi[Name]>> | undefined>;

const patience = 10_000;

function dispatch(global: string, name: string, parameters: unknown[]): unknown {
  const api = Reflect.get(globalThis, global) as Record<string, (...parameters: unknown[]) => unknown>;
  return api[name]?.(...parameters);
}

function handleOfThis(this: Element, global: string): number {
  return (Reflect.get(globalThis, global) as PageApi).handleOf(this);
}

let serials = 0;

/** Our isolated world in one document. */
export class World {
  readonly serial = (serials += 1);
  readonly context: WorldContext;
  readonly page: Page;
  readonly url: string;
  readonly origin: string;
  /** On the session that hears this document. */
  readonly send: CDPSession['send'];
  endedAt: number | undefined;
  readonly #tabs: Tabs;

  constructor(context: WorldContext, address: { url: string; origin: string }, tabs: Tabs, send: CDPSession['send']) {
    this.context = context;
    this.page = context.page;
    this.url = address.url;
    this.origin = address.origin;
    this.#tabs = tabs;
    this.send = send;
  }

  /** Gives nothing if the document is gone, hangs, or is held by a dialog. */
  async call<Name extends keyof PageApi>(name: Name, ...parameters: Parameters<PageApi[Name]>): Answer<Name> {
    if (this.endedAt !== undefined) return undefined;
    const sent = this.send('Runtime.callFunctionOn', {
      uniqueContextId: this.context.uniqueId,
      functionDeclaration: dispatch.toString(),
      arguments: [{ value: apiGlobal }, { value: name }, { value: parameters }],
      returnByValue: true,
      awaitPromise: true,
    }).catch(() => undefined);
    const reply = this.#tabs.dialog() ? undefined : await within(patience, sent);
    // What the page reported before it answered comes through Playwright, which takes a turn longer.
    await nextTurn();
    if (reply?.exceptionDetails) {
      throw new Error(`The page could not be read: ${reply.exceptionDetails.exception?.description ?? name}`);
    }
    return reply?.result.value as Answer<Name>;
  }

  /** For a call whose answer nobody needs. */
  tell<Name extends keyof PageApi>(name: Name, ...parameters: Parameters<PageApi[Name]>): void {
    this.call(name, ...parameters).catch(() => undefined);
  }

  /** The handle of the element in this document that holds a frame. */
  async ownerOf(frameId: string): Promise<number | undefined> {
    const owner = await this.send('DOM.getFrameOwner', { frameId }).catch(() => undefined);
    return owner && this.handleOfNode(owner.backendNodeId);
  }

  /** The element is kept from then on, even if the page lets go of it. */
  async handleOfNode(backendNodeId: number): Promise<number | undefined> {
    const find = async (): Promise<number> => {
      const { object } = await this.send('DOM.resolveNode', { backendNodeId, executionContextId: this.context.id });
      const { result } = await this.send('Runtime.callFunctionOn', {
        objectId: object.objectId,
        functionDeclaration: handleOfThis.toString(),
        arguments: [{ value: apiGlobal }],
      });
      return result.value as number;
    };
    return find().catch(() => undefined);
  }
}
