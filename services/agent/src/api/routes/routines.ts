import {
  ComparedVersion,
  EditRoutineRequest,
  listOf,
  RestoreRoutineRequest,
  Routine,
  RoutineQuery,
  routineTag,
  RunRecord,
  TagUse,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { pageOf } from '../../list-pages.ts';
import { isWanted } from '../../routines/library.ts';
import { isShared } from '../../routines/sharing.ts';
import { tagUses } from '../../routines/tags.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export const IfMatch = z.looseObject({
  'if-match': z.string().optional().describe('The `ETag` that you read. If the routine has changed since, a 412.'),
});

export function routineRoutes(api: Api, services: Services): void {
  const { library, concealer, retrieval, embedSoon, audit, store } = services;

  api.get(
    '/routines',
    {
      schema: {
        summary: 'List or search your routines, and those shared with you',
        querystring: RoutineQuery,
        response: { 200: listOf(Routine) },
      },
    },
    async ({ user, query }) => {
      if (!query.q?.trim()) return library.page(user.id, query);
      const found = await retrieval.search(user.id, query.q);
      return pageOf(
        found.filter((routine) => isWanted(routine, user.id, query)),
        query,
      );
    },
  );

  api.get(
    '/routines/tags',
    { schema: { summary: 'List the tags of the routines that you can see', response: { 200: listOf(TagUse) } } },
    async ({ user }) => ({ items: tagUses(await library.list(user.id)), next: null }),
  );

  api.get(
    '/routines/:id/record',
    { schema: { summary: 'Count your runs of a routine', params: IdParams, response: { 200: RunRecord } } },
    async ({ user, params }) => {
      const where = { ownerId: user.id, routineId: (await library.visible(user.id, params.id)).id };
      const [total, succeeded, failed] = await Promise.all([
        store.runs.count(where),
        store.runs.count({ ...where, status: 'succeeded' }),
        store.runs.count({ ...where, status: 'failed' }),
      ]);
      return { total, succeeded, failed };
    },
  );

  api.get(
    '/routines/:id',
    { schema: { summary: 'Read a routine', params: IdParams, response: { 200: Routine } } },
    async ({ user, params }, reply) => {
      const routine = await library.visible(user.id, params.id);
      return reply.header('etag', routineTag(routine)).send(routine);
    },
  );

  api.patch(
    '/routines/:id',
    {
      schema: {
        summary: "Change a routine's description, remembered wordings, tags, required parameters or sharing",
        params: IdParams,
        headers: IfMatch,
        body: EditRoutineRequest,
        response: { 200: Routine },
      },
    },
    async (request, reply) => {
      const { user, params, body, headers } = request;
      const before = await library.owned(user.id, params.id);
      const change = await concealer.withoutSecrets(before, body);
      const routine = await library.edit(user.id, params.id, change, headers['if-match']);
      embedSoon();
      const fields = Object.keys(body).filter((field) => field !== 'visibility');
      if (fields.length > 0) await audit.record(request, 'routine.changed', routine.id, { fields: fields.join(', ') });
      if (isShared(routine) !== isShared(before)) {
        await audit.record(request, isShared(routine) ? 'routine.shared' : 'routine.unshared', routine.id);
      }
      return reply.header('etag', routineTag(routine)).send(routine);
    },
  );

  api.get(
    '/routines/:id/versions',
    {
      schema: {
        summary: "List your routine's versions and their differences, newest first",
        params: IdParams,
        response: { 200: listOf(ComparedVersion) },
      },
    },
    async ({ user, params }) => ({ items: await library.comparedVersions(user.id, params.id), next: null }),
  );

  api.post(
    '/routines/:id/restore',
    {
      schema: {
        summary: 'Bring an earlier version back, as a new one',
        params: IdParams,
        headers: IfMatch,
        body: RestoreRoutineRequest,
        response: { 200: Routine },
      },
    },
    async (request, reply) => {
      const { user, params, body, headers } = request;
      const routine = await createOnce(services, request, async () => {
        const restored = await library.restore(user.id, params.id, body.version, headers['if-match']);
        await audit.record(request, 'routine.restored', restored.id, { version: String(body.version) });
        return restored;
      });
      embedSoon();
      return reply.header('etag', routineTag(routine)).send(routine);
    },
  );

  api.delete(
    '/routines/:id',
    {
      schema: {
        summary: 'Delete a routine and its pictures',
        params: IdParams,
        headers: IfMatch,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await library.remove(request.user.id, request.params.id, request.headers['if-match']);
      await audit.record(request, 'routine.deleted', request.params.id);
      return reply.code(204).send();
    },
  );
}
