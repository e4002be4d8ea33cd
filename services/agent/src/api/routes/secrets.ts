import { listOf, ListQuery, ReplaceSecretRequest, SavedSecret, SaveSecretRequest } from '@watch-and-learn/contracts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function secretRoutes(api: Api, services: Services): void {
  const { secrets, audit } = services;

  api.get(
    '/secrets',
    {
      schema: {
        summary: 'List your saved secrets, without their values',
        querystring: ListQuery,
        response: { 200: listOf(SavedSecret) },
      },
    },
    ({ user, query }) => secrets.page(user.id, query),
  );

  api.post(
    '/secrets',
    { schema: { summary: 'Save a secret for one origin', body: SaveSecretRequest, response: { 201: SavedSecret } } },
    async (request, reply) => {
      const secret = await createOnce(services, request, async () => {
        const created = await secrets.create(request.user.id, request.body);
        await audit.record(request, 'secret.saved', created.id);
        return created;
      });
      return reply.code(201).send(secret);
    },
  );

  api.put(
    '/secrets/:id',
    {
      schema: {
        summary: "Replace a saved secret's value",
        params: IdParams,
        body: ReplaceSecretRequest,
        response: { 200: SavedSecret },
      },
    },
    async (request) => {
      const secret = await secrets.replace(request.user.id, request.params.id, request.body.value);
      await audit.record(request, 'secret.saved', secret.id);
      return secret;
    },
  );

  api.delete(
    '/secrets/:id',
    { schema: { summary: 'Delete a saved secret', params: IdParams, response: { 204: NoContent } } },
    async (request, reply) => {
      await secrets.remove(request.user.id, request.params.id);
      await audit.record(request, 'secret.deleted', request.params.id);
      return reply.code(204).send();
    },
  );
}
