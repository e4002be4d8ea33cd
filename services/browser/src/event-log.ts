import { EventEmitter } from 'node:events';
import type { PodEvent, PodEventBody } from '@watch-and-learn/contracts';

/** Steps carry pictures, so the log is bounded by size. A reader is seldom more than a reconnect behind. */
const keptCharacters = 32 * 1024 * 1024;

export class EventLog {
  readonly #kept: { seq: number; json: string }[] = [];
  readonly #added = new EventEmitter<{ event: [json: string] }>().setMaxListeners(0);
  #characters = 0;
  #seq = 0;

  get seq(): number {
    return this.#seq;
  }

  add(body: PodEventBody): void {
    const event: PodEvent = { seq: ++this.#seq, ...body };
    const json = JSON.stringify(event);
    this.#kept.push({ seq: event.seq, json });
    this.#characters += json.length;
    while (this.#characters > keptCharacters) this.#characters -= this.#kept.shift()!.json.length;
    this.#added.emit('event', json);
  }

  /** Sends the events after `seq`, then each new one, until the returned function is called. */
  follow(seq: number, send: (json: string) => void): () => void {
    for (const event of this.#kept) if (event.seq > seq) send(event.json);
    this.#added.on('event', send);
    return () => this.#added.off('event', send);
  }
}
