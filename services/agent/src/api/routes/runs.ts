import {
  listOf,
  MessageRequest,
  ProblemError,
  ResumeRequest,
  Routine,
  Run,
  RunQuery,
  RunRoutineRequest,
  SaveRunRequest,
  type StoredRun,
  WaitSeconds,
} from '@watch-and-learn/contracts';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { saveRun } from '../../routines/from-run/save-run.ts';
import { routineSteeredTo } from '../../runs/steering.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { waitSignal } from '../waiting.ts';
import { IdParams, NoContent } from './schemas.ts';

export function runRoutes(api: Api, services: Services): void {
  const { runs, runInbox, runRecords, endings, sessionRecords, library, settings, audit } = services;

  async function recordStart(request: FastifyRequest, run: StoredRun): Promise<string> {
    const { id, sessionId, via, routineId } = run;
    if (run.ownsSession) await audit.record(request, 'session.started', sessionId);
    await audit.record(request, 'run.started', id, { sessionId, via, ...(routineId && { routineId }) });
    return id;
  }

  async function recordSteering(request: FastifyRequest, run: StoredRun): Promise<string> {
    const { id, sessionId } = run;
    const routineId = routineSteeredTo(run);
    if (routineId) await audit.record(request, 'run.started', id, { sessionId, via: 'routine', routineId });
    return id;
  }

  function checkLength(text = ''): void {
    const most = settings.WL_MAX_MESSAGE_CHARACTERS;
    if (text.length <= most) return;
    throw new ProblemError('invalid_request', `text: may have up to ${most} characters (WL_MAX_MESSAGE_CHARACTERS).`);
  }

  api.post(
    '/sessions/:id/messages',
    {
      schema: {
        summary: 'Send a message: it starts a run, or steers the one under way',
        params: IdParams,
        body: MessageRequest,
        response: { 202: Run },
      },
    },
    async (request, reply) => {
      const { user, params, body } = request;
      const session = await sessionRecords.owned(user.id, params.id);
      checkLength(body.text);
      const id = await createOnce(services, request, async () => {
        await services.sessionFiles.attach(session, body.fileIds ?? []);
        const run = await runs.send(session.id, body.text);
        return run.id === session.activeRunId ? recordSteering(request, run) : recordStart(request, run);
      });
      return reply.code(202).send(await runRecords.owned(user.id, id));
    },
  );

  api.post(
    '/routines/:id/runs',
    { schema: { summary: 'Run a routine', params: IdParams, body: RunRoutineRequest, response: { 202: Run } } },
    async (request, reply) => {
      const { user, params, body } = request;
      const routine = await library.visible(user.id, params.id);
      await services.profiles.checkRoom(user.id, body.profile);
      const values = Object.fromEntries(
        Object.entries(body.arguments).map(([name, value]) => [
          name,
          Array.isArray(value) ? value.map(String) : String(value),
        ]),
      );
      const id = await createOnce(services, request, async () =>
        recordStart(
          request,
          await runs.runRoutine(user, routine, values, { sessionId: body.sessionId, profile: body.profile }),
        ),
      );
      return reply.code(202).send(await runRecords.owned(user.id, id));
    },
  );

  api.get(
    '/runs',
    { schema: { summary: 'List runs, newest first', querystring: RunQuery, response: { 200: listOf(Run) } } },
    ({ user, query }) => runRecords.list(user.id, query),
  );

  api.get(
    '/runs/:id',
    {
      schema: {
        summary: 'Read a run, waiting while it is queued or running',
        params: IdParams,
        querystring: z.object({ wait: WaitSeconds.default(0) }),
        response: { 200: Run },
      },
    },
    async ({ user, params, query }, reply) =>
      runRecords.whenSettled(await runRecords.owned(user.id, params.id), waitSignal(query.wait, reply)),
  );

  api.delete(
    '/runs/:id',
    {
      schema: {
        summary: 'Erase a run that has ended, with its pictures',
        params: IdParams,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      const run = await runRecords.owned(request.user.id, request.params.id);
      await services.batches.requireSettled(run);
      await endings.erase(run);
      await audit.record(request, 'run.deleted', run.id);
      return reply.code(204).send();
    },
  );

  api.post(
    '/runs/:id/routine',
    {
      schema: {
        summary: 'Save what the agent did as a routine, without its detours',
        params: IdParams,
        body: SaveRunRequest,
        response: { 201: Routine },
      },
    },
    async (request, reply) => {
      const run = await runRecords.owned(request.user.id, request.params.id);
      const routine = await createOnce(services, request, async () => {
        const saved = await saveRun(run, request.body, services);
        await audit.record(request, 'routine.created', saved.id, { runId: run.id });
        return saved;
      });
      services.embedSoon();
      return reply.code(201).send(routine);
    },
  );

  api.post(
    '/runs/:id/stop',
    { schema: { summary: 'Stop a run; one that has ended stays as it is', params: IdParams, response: { 200: Run } } },
    async ({ user, params }) => endings.stop(await runRecords.owned(user.id, params.id)),
  );

  api.post(
    '/runs/:id/resume',
    {
      schema: {
        summary: 'Give the controls back to a run, with an answer if it asked for one',
        params: IdParams,
        body: ResumeRequest,
        response: { 200: Run },
      },
    },
    async (request) => {
      const run = await runRecords.owned(request.user.id, request.params.id);
      checkLength(request.body.text);
      await createOnce(services, request, async () => {
        const { save, text } = request.body;
        if (save) await audit.record(request, 'secret.saved', (await runInbox.saveAnswer(run, text)).id);
        return recordSteering(request, await runInbox.resume(run, request.body));
      });
      return runRecords.owned(run.ownerId, run.id);
    },
  );
}
