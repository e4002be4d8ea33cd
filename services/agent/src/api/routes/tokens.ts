import {
  CreatedToken,
  CreateTokenRequest,
  Id,
  listOf,
  ListQuery,
  ProblemError,
  Token,
  type User,
} from '@watch-and-learn/contracts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function tokenRoutes(api: Api, services: Services): void {
  const { users, tokens, credentials, audit } = services;

  async function ownerFor(caller: User, id: string): Promise<User> {
    if (caller.role === 'admin' || caller.id === id) return users.existing(id);
    throw new ProblemError('not_found', `There is no user ${id}.`);
  }

  api.get(
    '/users/:id/tokens',
    {
      schema: {
        summary: "List API tokens, your own or (administrators) anyone's",
        params: IdParams,
        querystring: ListQuery,
        response: { 200: listOf(Token) },
      },
    },
    async ({ user, params, query }) => tokens.list((await ownerFor(user, params.id)).id, query),
  );

  api.post(
    '/users/:id/tokens',
    {
      schema: {
        summary: 'Make an API token, for yourself or (administrators) for anyone',
        params: IdParams,
        body: CreateTokenRequest,
        response: { 201: CreatedToken },
      },
    },
    async (request, reply) => {
      const owner = await ownerFor(request.user, request.params.id);
      const token = await createOnce(services, request, async () => {
        const issued = await tokens.issue(owner.id, request.body.name ?? 'API token');
        await audit.record(request, 'token.created', issued.id, { owner: owner.email, name: issued.name });
        return issued;
      });
      return reply.code(201).send(token);
    },
  );

  api.delete(
    '/users/:id/tokens/:tokenId',
    {
      schema: {
        summary: 'Revoke a token, with the sign-ins and sockets that it opened',
        params: IdParams.extend({ tokenId: Id }),
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      const { id, tokenId } = request.params;
      const owner = await ownerFor(request.user, id);
      await credentials.revokeToken(owner.id, tokenId);
      await audit.record(request, 'token.revoked', tokenId, { owner: owner.email });
      return reply.code(204).send();
    },
  );
}
