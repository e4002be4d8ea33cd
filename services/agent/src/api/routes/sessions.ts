import {
  capturedAtHeader,
  CreateSessionRequest,
  listOf,
  ProblemError,
  Session,
  SessionQuery,
  WaitSeconds,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { publicSession } from '../../sessions/session-records.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { waitSignal } from '../waiting.ts';
import { IdParams, NoContent } from './schemas.ts';

export function sessionRoutes(api: Api, services: Services): void {
  const { sessions, sessionRecords, runInbox, store } = services;

  api.post(
    '/sessions',
    {
      schema: {
        summary: 'Start a browser',
        querystring: z.object({ wait: WaitSeconds.default(30) }),
        body: CreateSessionRequest,
        response: { 201: Session },
      },
    },
    async (request, reply) => {
      const { profile } = request.body;
      await services.profiles.checkRoom(request.user.id, profile);
      const key = await createOnce(services, request, async () => {
        const { id, name } = await sessions.create(request.user, profile);
        await services.audit.record(request, 'session.started', name);
        return id;
      });
      const session = await sessionRecords.whenStarted(key, waitSignal(request.query.wait, reply));
      return reply.code(201).send(publicSession(session));
    },
  );

  api.get(
    '/sessions',
    {
      schema: { summary: 'List sessions, newest first', querystring: SessionQuery, response: { 200: listOf(Session) } },
    },
    async ({ user, query }) => {
      const { items, next } = await sessionRecords.list(user.id, query);
      return { items: items.map(publicSession), next };
    },
  );

  api.get(
    '/sessions/:id',
    {
      schema: {
        summary: 'Read a session, waiting while it starts',
        params: IdParams,
        querystring: z.object({ wait: WaitSeconds.default(0) }),
        response: { 200: Session },
      },
    },
    async ({ user, params, query }, reply) => {
      const { id } = await sessionRecords.owned(user.id, params.id);
      return publicSession(await sessionRecords.whenStarted(id, waitSignal(query.wait, reply)));
    },
  );

  api.delete(
    '/sessions/:id',
    { schema: { summary: 'End a session; its history stays', params: IdParams, response: { 204: NoContent } } },
    async ({ user, params }, reply) => {
      await sessions.end(await sessionRecords.owned(user.id, params.id));
      await services.audit.record(reply.request, 'session.ended', params.id);
      return reply.code(204).send();
    },
  );

  api.delete(
    '/sessions/:id/control',
    { schema: { summary: 'Give the controls back', params: IdParams, response: { 204: NoContent } } },
    async ({ user, params }, reply) => {
      await runInbox.giveControlsBack((await sessionRecords.owned(user.id, params.id)).id);
      return reply.code(204).send();
    },
  );

  api.get(
    '/sessions/:id/frame',
    {
      schema: {
        summary: 'The JPEG that was on screen `ago` milliseconds ago',
        description: `The \`${capturedAtHeader}\` header has its capture time.`,
        params: IdParams,
        querystring: z.object({ ago: z.coerce.number().int().min(0).default(0) }),
      },
    },
    async ({ user, params, query }, reply) => {
      const session = await sessionRecords.owned(user.id, params.id);
      sessions.markInUse(session);
      const { jpeg, capturedAt } = await (await sessions.pod(session)).frame(query.ago);
      return reply.type('image/jpeg').header(capturedAtHeader, capturedAt).send(jpeg);
    },
  );

  api.get(
    '/frames/:id',
    { schema: { summary: "A step's JPEG", params: IdParams } },
    async ({ user, params }, reply) => {
      const jpeg = await store.frames.read(user.id, params.id);
      if (!jpeg) throw new ProblemError('not_found', `There is no frame ${params.id}.`);
      return reply.type('image/jpeg').header('cache-control', 'private, max-age=3600').send(jpeg);
    },
  );
}
