import { EditRoutineRequest, listOf, Routine, RoutineQuery } from '@watch-and-learn/contracts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

export function routineRoutes(api: Api, { library, retrieval, embedSoon }: Services): void {
  api.get(
    '/routines',
    { schema: { summary: 'List or search routines', querystring: RoutineQuery, response: { 200: listOf(Routine) } } },
    async ({ user, query }) => {
      if (!query.q?.trim()) return library.page(user.id, query);
      const found = await retrieval.search(user.id, query.q);
      const start = found.findIndex(({ id }) => id === query.cursor) + 1;
      const items = found.slice(start, start + query.limit);
      return { items, next: found.length > start + query.limit ? (items.at(-1)?.id ?? null) : null };
    },
  );

  api.get(
    '/routines/:id',
    { schema: { summary: 'Read a routine', params: IdParams, response: { 200: Routine } } },
    ({ user, params }) => library.owned(user.id, params.id),
  );

  api.patch(
    '/routines/:id',
    {
      schema: {
        summary: "Change a routine's description, tags or required parameters",
        params: IdParams,
        body: EditRoutineRequest,
        response: { 200: Routine },
      },
    },
    async ({ user, params, body }) => {
      const routine = await library.edit(user.id, params.id, body);
      embedSoon();
      return routine;
    },
  );

  api.delete(
    '/routines/:id',
    { schema: { summary: 'Delete a routine and its pictures', params: IdParams, response: { 204: NoContent } } },
    async ({ user, params }, reply) => {
      await library.remove(user.id, params.id);
      return reply.code(204).send();
    },
  );
}
