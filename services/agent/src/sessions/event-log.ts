import type { EventBody, Session, SessionEvent } from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import { topics } from '../bus/topics.ts';
import type { Store } from '../store/store.ts';

export interface LogAddress {
  sessionKey: string;
  ownerId: string;
}

function eventId(sessionKey: string, seq: number): string {
  return `${sessionKey}:${String(seq).padStart(16, '0')}`;
}

/** A session is titled after the start of its first message. */
export function isTitleOf(text: string, { title }: Pick<Session, 'title'>): boolean {
  return title !== undefined && text.startsWith(title);
}

/** Each session's numbered events. The number is in the id, so two writers cannot both take one. */
export class EventLog {
  readonly #store: Store;
  readonly #bus: Bus;
  readonly #appending = new Map<string, Promise<unknown>>();

  constructor(store: Store, bus: Bus) {
    this.#store = store;
    this.#bus = bus;
  }

  /** Events from this process are numbered in the order of the calls. */
  async append(address: LogAddress, ...bodies: EventBody[]): Promise<void> {
    const write = (): Promise<void> => this.#write(address, bodies);
    const written = (this.#appending.get(address.sessionKey) ?? Promise.resolve()).then(write, write);
    this.#appending.set(address.sessionKey, written);
    try {
      await written;
    } finally {
      if (this.#appending.get(address.sessionKey) === written) this.#appending.delete(address.sessionKey);
    }
  }

  async after(sessionKey: string, seq: number, limit: number): Promise<SessionEvent[]> {
    const stored = await this.#store.events.find({ where: { sessionKey }, after: eventId(sessionKey, seq), limit });
    return stored.map(({ event }) => event);
  }

  /** The last `limit` events of these types, oldest first. */
  async latest(sessionKey: string, types: EventBody['type'][], limit: number): Promise<SessionEvent[]> {
    const stored = await this.#store.events.find({ where: { sessionKey, type: types }, newestFirst: true, limit });
    return stored.map(({ event }) => event).reverse();
  }

  /** Takes what a run said and did out of the log. */
  async eraseRun(address: LogAddress, runId: string): Promise<void> {
    const where = { sessionKey: address.sessionKey, type: ['message', 'run.updated', 'run.step'] };
    const deleted = { type: 'run.deleted', runId } as const;
    for (const { id, event } of await this.#store.events.find({ where })) {
      if ((event.type === 'run.updated' ? event.run.id : 'runId' in event && event.runId) !== runId) continue;
      const { seq, at } = event;
      await this.#store.events.update(id, (stored) => ({
        ...stored,
        type: deleted.type,
        event: { seq, at, ...deleted },
      }));
    }
    await this.append(address, deleted);
  }

  /** Takes a title that was made from `text` out of the log. */
  async eraseTitle(sessionKey: string, text: string): Promise<void> {
    for (const { id, event } of await this.#store.events.find({ where: { sessionKey, type: 'session.updated' } })) {
      if (event.type !== 'session.updated' || !isTitleOf(text, event.session)) continue;
      const untitled = { ...event, session: { ...event.session, title: undefined } };
      await this.#store.events.update(id, (stored) => ({ ...stored, event: untitled }));
    }
  }

  async lastSeq(sessionKey: string): Promise<number> {
    const [last] = await this.#store.events.find({ where: { sessionKey }, newestFirst: true, limit: 1 });
    return last?.event.seq ?? 0;
  }

  async #write({ sessionKey, ownerId }: LogAddress, bodies: EventBody[]): Promise<void> {
    let seq = bodies.length > 0 ? await this.lastSeq(sessionKey) : 0;
    for (const body of bodies) {
      let written = false;
      while (!written) {
        seq += 1;
        const event = { seq, at: new Date().toISOString(), ...body };
        written = await this.#store.events.insert({
          id: eventId(sessionKey, seq),
          ownerId,
          sessionKey,
          type: body.type,
          event,
        });
      }
    }
    this.#bus.notify(topics.session(sessionKey));
  }
}
