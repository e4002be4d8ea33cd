import { EventEmitter } from 'node:events';
import type { Bus, Route } from './bus.ts';

export class MemoryBus implements Bus {
  readonly #topics = new EventEmitter().setMaxListeners(0);
  readonly #leases = new Map<string, { holder: string; until: number }>();
  readonly #routes = new Map<string, Route>();

  notify(topic: string): void {
    this.#topics.emit(topic);
  }

  subscribe(topic: string, listener: () => void): () => void {
    this.#topics.on(topic, listener);
    return () => this.#topics.off(topic, listener);
  }

  async takeLease(name: string, holder: string, milliseconds: number): Promise<boolean> {
    const lease = this.#leases.get(name);
    if (lease && lease.holder !== holder && lease.until > performance.now()) return false;
    this.#leases.set(name, { holder, until: performance.now() + milliseconds });
    return true;
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    if (this.#leases.get(name)?.holder === holder) this.#leases.delete(name);
  }

  async getRoute(sessionKey: string): Promise<Route | undefined> {
    return this.#routes.get(sessionKey);
  }

  async setRoute(sessionKey: string, route: Route | undefined): Promise<void> {
    if (route) this.#routes.set(sessionKey, route);
    else this.#routes.delete(sessionKey);
  }

  async close(): Promise<void> {
    this.#topics.removeAllListeners();
  }
}
