import {
  CreatedToken,
  CreateTokenRequest,
  CreateUserRequest,
  Me,
  ProblemError,
  User,
} from '@watch-and-learn/contracts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams } from './schemas.ts';

export function userRoutes(api: Api, services: Services): void {
  const { users, tokens, features } = services;

  api.get('/me', { schema: { summary: 'Who is calling', response: { 200: Me } } }, ({ user }) => ({
    ...user,
    hasPassword: false,
    features,
  }));

  api.post(
    '/users',
    { schema: { summary: 'Add a user (administrators)', body: CreateUserRequest, response: { 201: User } } },
    async (request, reply) => {
      if (request.user.role !== 'admin') throw new ProblemError('forbidden', 'Only an administrator can add users.');
      return reply.code(201).send(await createOnce(services, request, () => users.create(request.body.email, 'user')));
    },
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
      const { user, params, body } = request;
      const owner = user.role === 'admin' || user.id === params.id ? await users.get(params.id) : undefined;
      if (!owner) throw new ProblemError('not_found', `There is no user ${params.id}.`);
      return reply
        .code(201)
        .send(await createOnce(services, request, () => tokens.issue(owner.id, body.name ?? 'API token')));
    },
  );
}
