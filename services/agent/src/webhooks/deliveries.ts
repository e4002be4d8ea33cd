import {
  type Delivery,
  type List,
  type ListQuery,
  ProblemError,
  type StoredDelivery,
  type StoredWebhook,
  type WebhookEvent,
  webhookLimits,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Users } from '../accounts/users.ts';
import type { Background } from '../background.ts';
import { derivedId } from '../derived-id.ts';
import type { SavedSecrets } from '../secrets/saved-secrets.ts';
import { listOwned } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import { afterAttempt, type AttemptResult, claimed, resultOf } from './attempts.ts';
import type { Courier } from './courier.ts';
import type { Endpoints } from './endpoints.ts';
import { signedHeaders } from './signing.ts';

export interface DeliveriesParts {
  store: Store;
  users: Pick<Users, 'get'>;
  secrets: Pick<SavedSecrets, 'known'>;
  endpoints: Endpoints;
  courier: Courier;
  background: Background;
}

function deliveryOf(id: string, { id: webhookId, ownerId }: StoredWebhook, event: WebhookEvent): StoredDelivery {
  const { type, timestamp: createdAt, data } = event;
  const body = JSON.stringify(event);
  return { id, ownerId, webhookId, type, subject: data.id, body, status: 'pending', attempts: 0, createdAt };
}

/** Stores what each endpoint is to be told, and sends it until the endpoint has taken it. */
export class Deliveries {
  readonly #parts: DeliveriesParts;
  /** Each endpoint has its own line, so that a slow one holds up no other. */
  readonly #sending = new Set<string>();

  constructor(parts: DeliveriesParts) {
    this.#parts = parts;
  }

  list({ id, ownerId }: StoredWebhook, query: ListQuery): Promise<List<Delivery>> {
    return listOwned(this.#parts.store.deliveries, ownerId, query, { webhookId: id });
  }

  /** Harmless to repeat with the same event. */
  async add(ownerId: string, event: WebhookEvent): Promise<void> {
    const { store, endpoints, secrets, background } = this.#parts;
    const wanting = (await endpoints.of(ownerId)).filter(
      ({ enabled, events }) => enabled && events.some((type) => type === event.type),
    );
    if (wanting.length === 0) return;
    const concealed = { ...event, data: (await secrets.known(ownerId)).conceal(event.data) } as WebhookEvent;
    for (const webhook of wanting) {
      const id = derivedId(event.timestamp, webhook.id, event.type, event.data.id);
      await store.deliveries.insert({ ...deliveryOf(id, webhook, concealed), nextAttemptAt: new Date().toISOString() });
      background.run('send to a webhook', () => this.#sendDueTo(webhook.id, Date.now));
    }
  }

  /** Tried once, while the caller waits. */
  async test(webhook: StoredWebhook): Promise<Delivery> {
    const { deliveries } = this.#parts.store;
    const now = Date.now();
    const timestamp = new Date(now).toISOString();
    const delivery = deliveryOf(uuid(), webhook, { type: 'webhook.test', timestamp, data: { id: webhook.id } });
    const where = { ownerId: webhook.ownerId, type: delivery.type };
    const limit = webhookLimits.testsPerMinute;
    if ((await deliveries.find({ where, after: uuid({ msecs: now - 60_000 }), limit })).length === limit) {
      throw new ProblemError('too_many_attempts', `A user may send ${limit} tests in a minute. Try again soon.`);
    }
    const begun = claimed({ ...delivery, nextAttemptAt: timestamp }, now) ?? delivery;
    await deliveries.insert(begun);
    return this.#attempt(begun, Date.now);
  }

  async sendDue(clock: () => number): Promise<void> {
    const { deliveries, webhooks } = this.#parts.store;
    const nextAttemptAt = { before: new Date(clock() + 1).toISOString() };
    if ((await deliveries.count({ status: 'pending', nextAttemptAt })) === 0) return;
    await Promise.all((await webhooks.find({ where: {} })).map(({ id }) => this.#sendDueTo(id, clock)));
  }

  eraseOld(now: number): Promise<void> {
    const before = new Date(now - webhookLimits.keptDays * 86_400_000).toISOString();
    return this.#parts.store.deliveries.remove({ createdAt: { before } });
  }

  async #sendDueTo(webhookId: string, clock: () => number): Promise<void> {
    const { store, background } = this.#parts;
    if (this.#sending.has(webhookId)) return;
    this.#sending.add(webhookId);
    try {
      while (!background.stopping.aborted) {
        const now = clock();
        const nextAttemptAt = { before: new Date(now + 1).toISOString() };
        const [due] = await store.deliveries.find({ where: { status: 'pending', webhookId, nextAttemptAt }, limit: 1 });
        if (!due) return;
        const ours = await store.deliveries.update(due.id, (delivery) => claimed(delivery, now));
        if (ours) await this.#attempt(ours, clock);
      }
    } finally {
      this.#sending.delete(webhookId);
    }
  }

  async #attempt(delivery: StoredDelivery, clock: () => number): Promise<Delivery> {
    const { store, endpoints } = this.#parts;
    const result = await this.#post(delivery).catch(({ message }: Error): AttemptResult => ({ error: message }));
    if (result.responseStatus === 410) await endpoints.edit(delivery.webhookId, { enabled: false });
    const after = afterAttempt(delivery, result, clock());
    await store.deliveries.update(delivery.id, ({ attempts }) => (attempts === delivery.attempts ? after : undefined));
    return after;
  }

  async #post({ id, ownerId, webhookId, type, body }: StoredDelivery): Promise<AttemptResult> {
    const { users, endpoints, courier, background } = this.#parts;
    const webhook = await endpoints.owned(ownerId, webhookId);
    if (!webhook.enabled && type !== 'webhook.test') return { error: 'The webhook was turned off.', isFinal: true };
    if ((await users.get(ownerId))?.disabled) return { error: "Its owner's account was disabled.", isFinal: true };
    const headers = signedHeaders(endpoints.signingKey(webhook), id, body);
    return resultOf(await courier.post(new URL(webhook.url), headers, body, background.stopping));
  }
}
