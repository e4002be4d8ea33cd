import {
  Lesson,
  MarkedOutput,
  MarkOutputRequest,
  OutputName,
  OutputPreview,
  PreviewOutputRequest,
  PreviewRecordingRequest,
  Recording,
  Routine,
  SaveRecordingRequest,
} from '@watch-and-learn/contracts';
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
    '/sessions/:id/recording/outputs/preview',
    {
      schema: {
        summary: 'The value, list and table at a point of the screen, or in the selected text',
        params: IdParams,
        body: PreviewOutputRequest,
        response: { 200: OutputPreview },
      },
    },
    async ({ user, params, body }) => teaching.previewOutput(await sessionRecords.owned(user.id, params.id), body),
  );

  api.post(
    '/sessions/:id/recording/outputs',
    {
      schema: {
        summary: 'Mark a value, list or table as an output of the routine',
        params: IdParams,
        body: MarkOutputRequest,
        response: { 201: MarkedOutput },
      },
    },
    async (request, reply) => {
      const session = await sessionRecords.owned(request.user.id, request.params.id);
      return reply
        .code(201)
        .send(await createOnce(services, request, () => teaching.markOutput(session, request.body)));
    },
  );

  api.delete(
    '/sessions/:id/recording/outputs/:name',
    {
      schema: {
        summary: 'Take a mark back',
        params: IdParams.extend({ name: OutputName }),
        response: { 204: NoContent },
      },
    },
    async ({ user, params }, reply) => {
      await teaching.unmarkOutput(await sessionRecords.owned(user.id, params.id), params.name);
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
