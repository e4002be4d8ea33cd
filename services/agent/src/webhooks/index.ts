import type { AddressInfo } from 'node:net';
import type {
  Occurrence,
  Settings,
  StoredBatch,
  StoredRun,
  StoredSchedule,
  WebhookEvent,
} from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import type { Keyring } from '../secrets/keyring.ts';
import type { Collection, Where } from '../store/store.ts';
import { Courier } from './courier.ts';
import { Deliveries, type DeliveriesParts } from './deliveries.ts';
import { Endpoints } from './endpoints.ts';
import { batchEvent, runEvent, scheduleEvent } from './news.ts';

const passMilliseconds = 2000;
/** Once at start is not enough: during a rollout, a replica that is still to be replaced seals with the old key. */
const upkeepMilliseconds = 10 * 60_000;

export interface Webhooks {
  endpoints: Endpoints;
  deliveries: Deliveries;
  /** Stores the deliveries for every run and batch that has news. */
  reportMarked: () => Promise<void>;
  /** Saves waiting for the next pass. */
  runChanged: (before: StoredRun, after: StoredRun) => void;
  reportNotStarted: (schedule: StoredSchedule, occurrence: Occurrence) => Promise<void>;
  /** No address is judged, and so nothing is sent, before this. */
  listeningAt: (address: AddressInfo) => void;
  /** Begins the passes that retry deliveries and make up for crashes. */
  start: () => void;
}

type WebhooksParts = Omit<DeliveriesParts, 'endpoints' | 'courier'> & {
  bus: Bus;
  keyring: Keyring;
  settings: Settings;
};

export function createWebhooks(parts: WebhooksParts): Webhooks {
  const { store, bus, keyring, settings, background } = parts;
  const publicUrl = settings.WL_PUBLIC_URL;
  const courier = new Courier(settings);
  const endpoints = new Endpoints(store, bus, keyring, courier);
  const deliveries = new Deliveries({ ...parts, endpoints, courier });

  async function report<Doc extends StoredRun | StoredBatch>(
    collection: Collection<Doc>,
    eventOf: (doc: Doc, timestamp: string, publicUrl?: string) => WebhookEvent,
    given?: Doc,
  ): Promise<void> {
    const where = { unreportedAt: { before: new Date().toISOString() } } as Where<Doc>;
    for (const doc of given ? [given] : await collection.find({ where, limit: 100 })) {
      const { id, ownerId, unreportedAt } = doc;
      if (!unreportedAt) continue;
      await deliveries.add(ownerId, eventOf(doc, unreportedAt, publicUrl));
      await collection.update(id, (current) =>
        current.unreportedAt === unreportedAt ? { ...current, unreportedAt: undefined } : undefined,
      );
    }
  }

  async function reportMarked(): Promise<void> {
    await report(store.runs, runEvent);
    await report(store.batches, batchEvent);
  }

  return {
    endpoints,
    deliveries,
    reportMarked,
    runChanged(before, after): void {
      if (!after.unreportedAt || after.unreportedAt === before.unreportedAt) return;
      background.run('report a run', () => report(store.runs, runEvent, after));
    },
    reportNotStarted: (schedule, occurrence) =>
      deliveries.add(schedule.ownerId, scheduleEvent(schedule, occurrence, publicUrl)),
    listeningAt: (address) => courier.listeningAt(address),
    start(): void {
      background.every(passMilliseconds, 'report runs and batches', async () => {
        await reportMarked();
        // Not waited for, since one slow endpoint would hold up the next pass for all.
        background.run('send to webhooks', () => deliveries.sendDue(Date.now));
      });
      background.every(upkeepMilliseconds, 'erase old deliveries', () => deliveries.eraseOld(Date.now()))();
    },
  };
}
