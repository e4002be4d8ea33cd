import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { limits, type List, type Run, type Session } from '@watch-and-learn/contracts';
import { type Method, request, type RequestOptions, Unreachable } from './client.ts';
import type { Connection } from './connect.ts';

const usualOutageSeconds = 60;
const farewellSeconds = 10;

/** A path or query in which every value stays one part. */
export function path(fixed: TemplateStringsArray, ...values: string[]): string {
  return String.raw(fixed, ...values.map(encodeURIComponent));
}

interface CallOptions extends Omit<RequestOptions, 'idempotencyKey'> {
  outageSeconds?: number;
  onOutage?: () => void;
}

/** The service, with the routes that several commands use. */
export class Api {
  readonly connection: Connection;
  #hasAnswered = false;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  /**
   * A service that has answered before is waited for, as it may be restarting; one that has not is reported at once.
   * Every try of a POST carries the same key, so that it takes effect once.
   */
  async call<Reply>(method: Method, route: string, options: CallOptions = {}): Promise<Reply> {
    const { outageSeconds = usualOutageSeconds, onOutage, signal } = options;
    const idempotencyKey = method === 'POST' ? randomUUID() : undefined;
    let deadline: number | undefined;
    for (;;) {
      try {
        const reply = await request<Reply>(this.connection, method, route, { ...options, idempotencyKey });
        this.#hasAnswered = true;
        return reply;
      } catch (error) {
        if (!(error instanceof Unreachable) || !this.#hasAnswered || signal?.aborted) throw error;
        if (deadline === undefined) onOutage?.();
        deadline ??= performance.now() + outageSeconds * 1000;
        if (performance.now() >= deadline) throw error;
        await sleep(1000, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** Before a first request that creates something, which can then be repeated if its reply is lost. */
  async reach(): Promise<void> {
    await this.call('GET', '/me');
  }

  /** Every page of a list, up to `most` items. */
  async list<Item>(
    route: string,
    query: RequestOptions['query'] = {},
    { most = Infinity, ...options }: CallOptions & { most?: number } = {},
  ): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const limit = Math.min(limits.listItems, most - items.length);
      const page = await this.call<List<Item>>('GET', route, { ...options, query: { ...query, limit, cursor } });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor && items.length < most);
    return items;
  }

  /** Where the UI shows it. */
  page(kind: 'session' | 'run' | 'routine' | 'batch', id: string): string {
    return this.connection.url + path`/${kind}/?id=${id}`;
  }

  /** Answers at once, so that the caller knows which session to end however early it is interrupted. */
  async createSession(profile?: string): Promise<Session> {
    await this.reach();
    return this.call('POST', '/sessions?wait=0', { body: { profile } });
  }

  session(id: string, wait: number, signal: AbortSignal): Promise<Session> {
    return this.call('GET', path`/sessions/${id}`, { query: { wait }, signal });
  }

  endSession(id: string): Promise<unknown> {
    return this.call('DELETE', path`/sessions/${id}`, { signal: AbortSignal.timeout(farewellSeconds * 1000) });
  }

  sendMessage(sessionId: string, text: string): Promise<Run> {
    return this.call('POST', path`/sessions/${sessionId}/messages`, { body: { text } });
  }

  run(id: string, wait: number, signal: AbortSignal): Promise<Run> {
    return this.call('GET', path`/runs/${id}`, { query: { wait }, signal });
  }

  resumeRun(id: string, text: string | undefined): Promise<Run> {
    return this.call('POST', path`/runs/${id}/resume`, { body: { text } });
  }

  stopRun(id: string): Promise<Run> {
    return this.call('POST', path`/runs/${id}/stop`, { signal: AbortSignal.timeout(farewellSeconds * 1000) });
  }
}
