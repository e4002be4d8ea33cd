import type { AddressInfo } from 'node:net';
import {
  CreatedWebhook,
  CreateWebhookRequest,
  Delivery,
  EditWebhookRequest,
  listOf,
  ListQuery,
  type StoredWebhook,
  Webhook,
} from '@watch-and-learn/contracts';
import { pageOf } from '../../list-pages.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function webhookRoutes(api: Api, services: Services): void {
  const { audit } = services;
  const { endpoints, deliveries } = services.webhooks;

  api.addHook('onListen', async () => services.webhooks.listeningAt(api.server.address() as AddressInfo));

  async function shown(webhook: StoredWebhook): Promise<Webhook> {
    const [latest] = (await deliveries.list(webhook, { limit: 1 })).items;
    return Webhook.parse({ ...webhook, locked: endpoints.isLocked(webhook), latest });
  }

  api.get(
    '/webhooks',
    {
      schema: {
        summary: 'List your webhooks, without their secrets',
        querystring: ListQuery,
        response: { 200: listOf(Webhook) },
      },
    },
    async ({ user, query }) => pageOf(await Promise.all((await endpoints.of(user.id)).map(shown)), query),
  );

  api.post(
    '/webhooks',
    {
      schema: {
        summary: 'Add a webhook, which is posted each `WebhookEvent` that it asks for',
        body: CreateWebhookRequest,
        response: { 201: CreatedWebhook },
      },
    },
    async (request, reply) => {
      const created = await createOnce(services, request, async () => {
        const { webhook, secret } = await endpoints.create(request.user.id, request.body);
        // The rest of the address may be a credential.
        await audit.record(request, 'webhook.created', webhook.id, { origin: new URL(webhook.url).origin });
        return { ...(await shown(webhook)), secret };
      });
      return reply.code(201).send(created);
    },
  );

  api.get(
    '/webhooks/:id',
    { schema: { summary: 'Read a webhook', params: IdParams, response: { 200: Webhook } } },
    async ({ user, params }) => shown(await endpoints.owned(user.id, params.id)),
  );

  api.patch(
    '/webhooks/:id',
    {
      schema: {
        summary: 'Turn a webhook on or off, or choose its events',
        params: IdParams,
        body: EditWebhookRequest,
        response: { 200: Webhook },
      },
    },
    async (request) => {
      const { id } = await endpoints.owned(request.user.id, request.params.id);
      const edited = await endpoints.edit(id, request.body);
      await audit.record(request, 'webhook.changed', id, { enabled: String(edited.enabled) });
      return shown(edited);
    },
  );

  api.delete(
    '/webhooks/:id',
    { schema: { summary: 'Delete a webhook, with its deliveries', params: IdParams, response: { 204: NoContent } } },
    async (request, reply) => {
      const { id } = await endpoints.owned(request.user.id, request.params.id);
      await endpoints.remove(id);
      await audit.record(request, 'webhook.deleted', id);
      return reply.code(204).send();
    },
  );

  api.get(
    '/webhooks/:id/deliveries',
    {
      schema: {
        summary: "List a webhook's deliveries, newest first",
        params: IdParams,
        querystring: ListQuery,
        response: { 200: listOf(Delivery) },
      },
    },
    async ({ user, params, query }) => deliveries.list(await endpoints.owned(user.id, params.id), query),
  );

  api.post(
    '/webhooks/:id/test',
    {
      schema: { summary: 'Send a test event, and wait for how it went', params: IdParams, response: { 201: Delivery } },
    },
    async (request, reply) => {
      const webhook = await endpoints.owned(request.user.id, request.params.id);
      const delivery = await createOnce(services, request, async () => {
        const sent = await deliveries.test(webhook);
        await audit.record(request, 'webhook.tested', webhook.id);
        return sent;
      });
      return reply.code(201).send(delivery);
    },
  );
}
