import { Lesson, PreviewRecordingRequest, Recording, Routine, SaveRecordingRequest } from '@watch-and-learn/contracts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function recordingRoutes(api: Api, services: Services): void {
  const { teaching, sessionRecords, embedSoon } = services;

  api.post(
    '/sessions/:id/recording',
    { schema: { summary: 'Start teaching, from the page now open', params: IdParams, response: { 201: Recording } } },
    async (request, reply) => {
      const session = await sessionRecords.owned(request.user.id, request.params.id);
      return reply.code(201).send(await createOnce(services, request, () => teaching.start(session)));
    },
  );

  api.get(
    '/sessions/:id/recording',
    { schema: { summary: 'The steps recorded so far', params: IdParams, response: { 200: Recording } } },
    async ({ user, params }) => teaching.read(await sessionRecords.owned(user.id, params.id)),
  );

  api.delete(
    '/sessions/:id/recording',
    { schema: { summary: 'Discard the recording', params: IdParams, response: { 204: NoContent } } },
    async ({ user, params }, reply) => {
      await teaching.discard(await sessionRecords.owned(user.id, params.id));
      return reply.code(204).send();
    },
  );

  api.post(
    '/sessions/:id/recording/preview',
    {
      schema: {
        summary: 'What saving would learn, without saving',
        params: IdParams,
        body: PreviewRecordingRequest,
        response: { 200: Lesson },
      },
    },
    async ({ user, params, body }) => teaching.preview(await sessionRecords.owned(user.id, params.id), body),
  );

  api.post(
    '/sessions/:id/recording/save',
    {
      schema: {
        summary: 'Save the recording as a routine',
        params: IdParams,
        body: SaveRecordingRequest,
        response: { 201: Routine },
      },
    },
    async (request, reply) => {
      const session = await sessionRecords.owned(request.user.id, request.params.id);
      const routine = await createOnce(services, request, async () => {
        const saved = await teaching.save(session, request.body);
        await services.audit.record(request, 'routine.created', saved.id);
        if (request.body.saveSecrets?.length)
          await services.audit.record(request, 'secret.saved', undefined, { routine: saved.id });
        return saved;
      });
      embedSoon();
      return reply.code(201).send(routine);
    },
  );
}
