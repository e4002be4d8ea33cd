import {
  CreateScheduleRequest,
  EditScheduleRequest,
  listOf,
  ListQuery,
  Occurrence,
  PreviewScheduleRequest,
  Schedule,
  ScheduleQuery,
  ScheduleTimes,
} from '@watch-and-learn/contracts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function scheduleRoutes(api: Api, services: Services): void {
  const { schedules, audit } = services;

  api.get(
    '/schedules',
    {
      schema: {
        summary: 'List your schedules, newest first',
        querystring: ScheduleQuery,
        response: { 200: listOf(Schedule) },
      },
    },
    ({ user, query }) => schedules.list(user.id, query),
  );

  api.post(
    '/routines/:id/schedules',
    {
      schema: {
        summary: 'Schedule a routine, alone or for each row that another returns',
        params: IdParams,
        body: CreateScheduleRequest,
        response: { 201: Schedule },
      },
    },
    async (request, reply) => {
      const routine = await services.library.visible(request.user.id, request.params.id);
      const schedule = await createOnce(services, request, async () => {
        const created = await schedules.create(request.user.id, routine.id, request.body);
        await audit.record(request, 'schedule.created', created.id, { routine: created.routineId, cron: created.cron });
        return schedules.shown(created);
      });
      return reply.code(201).send(schedule);
    },
  );

  api.post(
    '/schedules/preview',
    {
      schema: {
        summary: 'Read a cron expression back in words, with its next times',
        body: PreviewScheduleRequest,
        response: { 200: ScheduleTimes },
      },
    },
    ({ user, body }) => schedules.times(user.id, body.cron),
  );

  api.get(
    '/schedules/:id',
    { schema: { summary: 'Read a schedule', params: IdParams, response: { 200: Schedule } } },
    async ({ user, params }) => schedules.shown(await schedules.owned(user.id, params.id)),
  );

  api.patch(
    '/schedules/:id',
    {
      schema: {
        summary: 'Change, pause or resume a schedule; null clears a field',
        params: IdParams,
        body: EditScheduleRequest,
        response: { 200: Schedule },
      },
    },
    async (request) => {
      const edited = await schedules.edit(await schedules.owned(request.user.id, request.params.id), request.body);
      const { id, routineId: routine, cron, paused } = edited;
      await audit.record(request, 'schedule.changed', id, { routine, cron, paused: String(paused) });
      return schedules.shown(edited);
    },
  );

  api.delete(
    '/schedules/:id',
    {
      schema: {
        summary: 'Delete a schedule; what it has started goes on',
        params: IdParams,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await schedules.remove(await schedules.owned(request.user.id, request.params.id));
      await audit.record(request, 'schedule.deleted', request.params.id);
      return reply.code(204).send();
    },
  );

  api.get(
    '/schedules/:id/occurrences',
    {
      schema: {
        summary: "List what became of a schedule's latest occurrences",
        params: IdParams,
        querystring: ListQuery,
        response: { 200: listOf(Occurrence) },
      },
    },
    async ({ user, params, query }) => schedules.occurrences(await schedules.owned(user.id, params.id), query),
  );

  api.post(
    '/schedules/:id/run',
    {
      schema: {
        summary: 'Run a schedule now, even while it is paused',
        params: IdParams,
        response: { 202: Occurrence },
      },
    },
    async (request, reply) => {
      const schedule = await schedules.owned(request.user.id, request.params.id);
      const occurrence = await createOnce(services, request, async () => {
        const added = await schedules.runNow(schedule);
        await audit.record(request, 'schedule.run_now', schedule.id, { occurrence: added.id });
        return added;
      });
      return reply.code(202).send(occurrence);
    },
  );
}
