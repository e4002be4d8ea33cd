import { z } from 'zod';
import { Batch } from './batches.ts';
import { Id, openEnum, Timestamp } from './common.ts';
import { Run } from './runs.ts';
import { Occurrence } from './schedules.ts';

export const webhookLimits = {
  perUser: 10,
  testsPerMinute: 10,
  /** Of a run's outputs as JSON. */
  outputCharacters: 100_000,
  keptDays: 7,
} as const;

export const WebhookEventType = openEnum(['run.finished', 'run.waiting', 'batch.at_rest', 'schedule.not_started']);
export type WebhookEventType = z.infer<typeof WebhookEventType>;

const Link = z.string().optional().describe('Its page, if `WL_PUBLIC_URL` is set.');

export const WebhookEvent = z
  .discriminatedUnion('type', [
    z.object({
      type: z.enum(['run.finished', 'run.waiting']),
      timestamp: Timestamp,
      data: Run.omit({ steps: true }).extend({
        url: Link,
        outputsLeftOut: z.boolean().optional().describe('They were too large. `GET /runs/:id` has them.'),
      }),
    }),
    z.object({ type: z.literal('batch.at_rest'), timestamp: Timestamp, data: Batch.extend({ url: Link }) }),
    z.object({
      type: z.literal('schedule.not_started'),
      timestamp: Timestamp,
      data: z.object({
        id: Id,
        name: z.string().optional(),
        routineId: Id,
        paused: z.boolean(),
        occurrence: Occurrence,
        url: Link,
      }),
    }),
    z.object({ type: z.literal('webhook.test'), timestamp: Timestamp, data: z.object({ id: Id }) }),
  ])
  .meta({ id: 'WebhookEvent', description: 'The body of a delivery.' });
export type WebhookEvent = z.infer<typeof WebhookEvent>;

export const Delivery = z
  .object({
    id: Id.describe('The `webhook-id` of every attempt.'),
    type: openEnum(['webhook.test', ...WebhookEventType.options]),
    subject: Id.describe('The id of the run, batch, schedule or webhook that it is about.'),
    status: openEnum(['pending', 'delivered', 'failed']),
    attempts: z.number().int(),
    lastAttemptAt: Timestamp.optional(),
    responseStatus: z.number().int().optional(),
    error: z.string().optional(),
    nextAttemptAt: Timestamp.optional(),
    createdAt: Timestamp,
  })
  .meta({ id: 'Delivery', description: 'One message to a webhook, and how sending it went.' });
export type Delivery = z.infer<typeof Delivery>;

export const StoredDelivery = Delivery.extend({ ownerId: Id, webhookId: Id, body: z.string() });
export type StoredDelivery = z.infer<typeof StoredDelivery>;

const WebhookFields = z.object({
  id: Id,
  url: z.string(),
  events: z.array(WebhookEventType),
  enabled: z.boolean().describe('An endpoint turns itself off by answering 410.'),
  createdAt: Timestamp,
});

export const Webhook = WebhookFields.extend({
  locked: z.boolean().describe('The key that encrypted its signing secret is missing.'),
  latest: Delivery.optional(),
}).meta({ id: 'Webhook', description: 'An address that is told of runs and batches.' });
export type Webhook = z.infer<typeof Webhook>;

export const CreatedWebhook = Webhook.extend({
  secret: z.string().describe('Verifies deliveries, by Standard Webhooks. It is not shown again.'),
}).meta({ id: 'CreatedWebhook', description: 'A new webhook. Its signing secret is shown only here.' });
export type CreatedWebhook = z.infer<typeof CreatedWebhook>;

export const StoredWebhook = WebhookFields.extend({ ownerId: Id, sealed: z.string() });
export type StoredWebhook = z.infer<typeof StoredWebhook>;

const Events = z.array(WebhookEventType).min(1).max(20);

export const CreateWebhookRequest = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2000),
  events: Events.default(WebhookEventType.options),
});
export type CreateWebhookRequest = z.infer<typeof CreateWebhookRequest>;

export const EditWebhookRequest = z.strictObject({ events: Events.optional(), enabled: z.boolean().optional() });
export type EditWebhookRequest = z.infer<typeof EditWebhookRequest>;
