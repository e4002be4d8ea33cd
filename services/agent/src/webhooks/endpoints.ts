import {
  type CreateWebhookRequest,
  type EditWebhookRequest,
  ProblemError,
  type StoredWebhook,
  webhookLimits,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Bus } from '../bus/bus.ts';
import { OneAtATime } from '../bus/one-at-a-time.ts';
import type { Keyring } from '../secrets/keyring.ts';
import { reseal } from '../secrets/rotation.ts';
import type { Store } from '../store/store.ts';
import type { Courier } from './courier.ts';
import { newSigningKey } from './signing.ts';

/** Whoever can write to the store still cannot have deliveries signed for another address. */
function contextOf({ ownerId, url }: Pick<StoredWebhook, 'ownerId' | 'url'>): string {
  return JSON.stringify(['webhook', ownerId, url]);
}

function missing(id: string): ProblemError {
  return new ProblemError('not_found', `There is no webhook ${id}.`);
}

/** Everyone's webhook endpoints, with their signing keys sealed. */
export class Endpoints {
  readonly #store: Store;
  readonly #keyring: Keyring;
  readonly #courier: Courier;
  /** One at a time, so that a burst cannot pass the limit. */
  readonly #additions: OneAtATime;

  constructor(store: Store, bus: Bus, keyring: Keyring, courier: Courier) {
    this.#store = store;
    this.#keyring = keyring;
    this.#courier = courier;
    this.#additions = new OneAtATime(bus, 'add-webhook');
  }

  of(ownerId: string): Promise<StoredWebhook[]> {
    return this.#store.webhooks.find({ where: { ownerId }, newestFirst: true });
  }

  async owned(ownerId: string, id: string): Promise<StoredWebhook> {
    const webhook = await this.#store.webhooks.get(id);
    if (webhook?.ownerId !== ownerId) throw missing(id);
    return webhook;
  }

  async create(ownerId: string, request: CreateWebhookRequest): Promise<{ webhook: StoredWebhook; secret: string }> {
    const address = new URL(request.url);
    if (address.username || address.password) {
      const detail = 'The address may not hold a user name or password. The signature shows who sent a delivery.';
      throw new ProblemError('address_refused', detail);
    }
    await this.#courier.routeTo(address);
    const { key, secret } = newSigningKey();
    const url = address.href;
    const webhook: StoredWebhook = {
      id: uuid(),
      ownerId,
      url,
      events: [...new Set(request.events)],
      enabled: true,
      sealed: this.#keyring.seal(key, contextOf({ ownerId, url })),
      createdAt: new Date().toISOString(),
    };
    await this.#additions.do(async () => {
      if ((await this.#store.webhooks.count({ ownerId })) >= webhookLimits.perUser) {
        throw new ProblemError(
          'too_many_webhooks',
          `A user may have ${webhookLimits.perUser} webhooks. Delete one first.`,
        );
      }
      await this.#store.webhooks.insert(webhook);
    });
    return { webhook, secret };
  }

  async edit(id: string, change: EditWebhookRequest): Promise<StoredWebhook> {
    const edited = await this.#store.webhooks.update(id, (webhook) => ({ ...webhook, ...change }));
    if (!edited) throw missing(id);
    return edited;
  }

  async remove(id: string): Promise<void> {
    await this.#store.webhooks.remove({ id });
    await this.#store.deliveries.remove({ webhookId: id });
  }

  isLocked({ sealed }: StoredWebhook): boolean {
    return !this.#keyring.canOpen(sealed);
  }

  signingKey(webhook: StoredWebhook): Buffer {
    return this.#keyring.open(webhook.sealed, contextOf(webhook));
  }

  reseal(stopping?: AbortSignal): Promise<number> {
    return reseal(this.#store.webhooks, { keyring: this.#keyring, contextOf, atOnce: 500, stopping });
  }
}
