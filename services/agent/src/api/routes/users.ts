import {
  CreateUserRequest,
  EditUserRequest,
  HandedOver,
  HandOverRequest,
  listOf,
  ListQuery,
  Me,
  ProblemError,
  User,
} from '@watch-and-learn/contracts';
import { describeCaller } from '../caller.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

const config = { administrators: true };

export function userRoutes(api: Api, services: Services): void {
  const { users, membership, library, embedSoon, audit } = services;

  api.get('/me', { schema: { summary: 'Who is calling', response: { 200: Me } } }, ({ user }) =>
    describeCaller(services, user),
  );

  api.get(
    '/users',
    {
      config,
      schema: { summary: 'List users (administrators)', querystring: ListQuery, response: { 200: listOf(User) } },
    },
    ({ query }) => users.page(query),
  );

  api.post(
    '/users',
    { config, schema: { summary: 'Add a user (administrators)', body: CreateUserRequest, response: { 201: User } } },
    async (request, reply) => {
      const user = await createOnce(services, request, async () => {
        const created = await users.create(request.body.email, 'user');
        await audit.record(request, 'user.created', created.id, { email: created.email });
        return created;
      });
      return reply.code(201).send(user);
    },
  );

  api.get(
    '/users/:id',
    { config, schema: { summary: 'Read a user (administrators)', params: IdParams, response: { 200: User } } },
    ({ params }) => users.existing(params.id),
  );

  api.patch(
    '/users/:id',
    {
      config,
      schema: {
        summary: "Change a user's role, or disable or enable them (administrators)",
        params: IdParams,
        body: EditUserRequest,
        response: { 200: User },
      },
    },
    async (request) => {
      const before = await users.existing(request.params.id);
      const user = await membership.change(before, request.body);
      const { id, email, role, disabled } = user;
      if (role !== before.role) await audit.record(request, 'user.role_changed', id, { email, role });
      if (disabled !== before.disabled) {
        await audit.record(request, disabled ? 'user.disabled' : 'user.enabled', id, { email });
      }
      return user;
    },
  );

  api.delete(
    '/users/:id',
    {
      config,
      schema: {
        summary: 'Delete a user and all that they own (administrators)',
        params: IdParams,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      const user = await users.existing(request.params.id);
      await membership.remove(user);
      await audit.record(request, 'user.deleted', user.id, { email: user.email });
      return reply.code(204).send();
    },
  );

  api.post(
    '/users/:id/hand-over',
    {
      config,
      schema: {
        summary: "Give all of a user's routines to someone else (administrators)",
        params: IdParams,
        body: HandOverRequest,
        response: { 200: HandedOver },
      },
    },
    async (request) => {
      const from = await users.existing(request.params.id);
      const to = await users.existing(request.body.toUserId);
      if (to.disabled || to.id === from.id) {
        throw new ProblemError('invalid_request', 'toUserId: expected another user, who is not disabled.');
      }
      const routines = await library.handOver(from.id, to.id);
      embedSoon();
      const details = { from: from.email, to: to.email, routines: String(routines) };
      await audit.record(request, 'user.routines_handed_over', from.id, details);
      return { routines };
    },
  );
}
