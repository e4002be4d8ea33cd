import {
  ApplyEditsRequest,
  listOf,
  ReteachRequest,
  Routine,
  routineTag,
  Run,
  StepDetails,
} from '@watch-and-learn/contracts';
import { editRoutine, playUpTo, saveRetaught } from '../../routines/editing/editor.ts';
import { detailsOfSteps } from '../../routines/editing/step-details.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IfMatch } from './routines.ts';
import { IdParams } from './schemas.ts';

export function routineEditRoutes(api: Api, services: Services): void {
  const { library, runRecords, embedSoon, audit } = services;

  api.get(
    '/routines/:id/steps',
    {
      schema: {
        summary: "List a routine's steps, with what each waits for and which of its values can be made variable",
        params: IdParams,
        response: { 200: listOf(StepDetails) },
      },
    },
    async ({ user, params }) => ({ items: detailsOfSteps(await library.visible(user.id, params.id)), next: null }),
  );

  api.post(
    '/routines/:id/edits',
    {
      schema: {
        summary: "Edit a routine's parameters, outputs and steps, as a new version",
        params: IdParams,
        headers: IfMatch,
        body: ApplyEditsRequest,
        response: { 200: Routine },
      },
    },
    async (request, reply) => {
      const { user, params, body, headers } = request;
      const before = await library.owned(user.id, params.id);
      const routine = await createOnce(services, request, async () => {
        const edited = await editRoutine(before, body.edits, headers['if-match'], services);
        const edits = [...new Set(body.edits.map(({ type }) => type))].join(', ');
        await audit.record(request, 'routine.changed', edited.id, { edits });
        return edited;
      });
      embedSoon();
      return reply.header('etag', routineTag(routine)).send(routine);
    },
  );

  api.post(
    '/routines/:id/reteaching/approach',
    {
      schema: {
        summary: 'Play a routine in a session, with its taught values, up to the place that is to be taught',
        params: IdParams,
        body: ReteachRequest,
        response: { 202: Run },
      },
    },
    async (request, reply) => {
      const { user, params, body } = request;
      const routine = await library.owned(user.id, params.id);
      const id = await createOnce(services, request, async () => {
        const { id, sessionId, via } = await playUpTo(user, routine, body, services);
        await audit.record(request, 'run.started', id, { sessionId, via, routineId: routine.id });
        return id;
      });
      return reply.code(202).send(await runRecords.owned(user.id, id));
    },
  );

  api.post(
    '/routines/:id/reteaching/save',
    {
      schema: {
        summary: "Save a session's recording in the place of one step, or after it, as a new version",
        params: IdParams,
        headers: IfMatch,
        body: ReteachRequest,
        response: { 200: Routine },
      },
    },
    async (request, reply) => {
      const { user, params, body, headers } = request;
      const before = await library.owned(user.id, params.id);
      const routine = await createOnce(services, request, async () => {
        const edited = await saveRetaught(before, body, headers['if-match'], services);
        await audit.record(request, 'routine.changed', edited.id, { edits: 'reteach' });
        return edited;
      });
      embedSoon();
      return reply.header('etag', routineTag(routine)).send(routine);
    },
  );
}
