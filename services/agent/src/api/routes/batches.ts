import {
  Batch,
  BatchFileQuery,
  BatchQuery,
  BatchRow,
  CreateBatchRequest,
  listOf,
  ProblemError,
  ResumeBatchRequest,
  RetryRowsRequest,
  RowQuery,
  WaitSeconds,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { acceptSheets, sheetFileOf } from '../../sheets/index.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { waitSignal } from '../waiting.ts';
import { IdParams, NoContent } from './schemas.ts';

function creationRoute(api: Api, services: Services): void {
  const { batches, library, audit } = services;
  acceptSheets(api);
  api.post(
    '/routines/:id/batches',
    {
      schema: {
        summary: 'Run a routine once for each row',
        description: 'The body is a CSV or Excel file, with the options in the query; or JSON with the options in it.',
        params: IdParams,
        querystring: BatchFileQuery,
        body: CreateBatchRequest,
        response: { 202: Batch },
      },
    },
    async (request, reply) => {
      const { user, params, query, body } = request;
      const routine = await library.visible(user.id, params.id);
      const file = sheetFileOf(request);
      if (!file && Object.keys(query).length > 0) {
        throw new ProblemError('invalid_request', 'The query is for a file. With JSON, the options are in the body.');
      }
      const id = await createOnce(services, request, async () => {
        const batch = await (file
          ? batches.createFromFile(user, routine, file, query)
          : batches.create(user, routine, body));
        await audit.record(request, 'batch.started', batch.id, { routineId: routine.id, rows: String(batch.total) });
        return batch.id;
      });
      return reply.code(202).send(await batches.owned(user.id, id));
    },
  );
}

export function batchRoutes(api: Api, services: Services): void {
  const { batches, audit } = services;
  void api.register(async (group) => creationRoute(group.withTypeProvider(), services));

  api.get(
    '/batches',
    { schema: { summary: 'List batches, newest first', querystring: BatchQuery, response: { 200: listOf(Batch) } } },
    ({ user, query }) => batches.list(user.id, query),
  );

  api.get(
    '/batches/:id',
    {
      schema: {
        summary: 'Read a batch with its rows, waiting while it is under way',
        params: IdParams,
        querystring: z.object({
          wait: WaitSeconds.default(0),
          rows: z.enum(['all', 'none']).default('all').describe('`none` leaves them out, which suits polling.'),
        }),
        response: { 200: Batch.extend({ rows: z.array(BatchRow).optional() }) },
      },
    },
    async ({ user, params, query }, reply) => {
      const batch = await batches.whenAtRest(user.id, params.id, waitSignal(query.wait, reply));
      return query.rows === 'none' ? batch : { ...batch, rows: await Array.fromAsync(batches.rows(batch)) };
    },
  );

  api.get(
    '/batches/:id/rows',
    {
      schema: {
        summary: "List a batch's rows, in order",
        params: IdParams,
        querystring: RowQuery,
        response: { 200: listOf(BatchRow) },
      },
    },
    async ({ user, params, query }) => batches.pageOfRows(await batches.owned(user.id, params.id), query),
  );

  api.post(
    '/batches/:id/stop',
    {
      schema: {
        summary: 'Stop a batch once its rows under way have ended',
        params: IdParams,
        response: { 200: Batch },
      },
    },
    async (request) => {
      const batch = await batches.owned(request.user.id, request.params.id);
      await batches.stop(batch);
      await audit.record(request, 'batch.stopped', batch.id);
      return batches.owned(batch.ownerId, batch.id);
    },
  );

  api.post(
    '/batches/:id/resume',
    {
      schema: {
        summary: "Go on with a batch's queued rows, by the routine's latest version",
        params: IdParams,
        body: ResumeBatchRequest,
        response: { 200: Batch },
      },
    },
    async (request) => {
      const batch = await batches.owned(request.user.id, request.params.id);
      await createOnce(services, request, async () => {
        await batches.resume(batch, request.body);
        await audit.record(request, 'batch.resumed', batch.id);
      });
      return batches.owned(batch.ownerId, batch.id);
    },
  );

  api.post(
    '/batches/:id/retry',
    {
      schema: {
        summary: "Run a batch's failed rows again, or the rows named, by the routine's latest version",
        params: IdParams,
        body: RetryRowsRequest,
        response: { 200: Batch },
      },
    },
    async (request) => {
      const batch = await batches.owned(request.user.id, request.params.id);
      await createOnce(services, request, async () => {
        const rows = String(await batches.retry(batch, request.body));
        await audit.record(request, 'batch.retried', batch.id, {
          rows,
          chosen: request.body.rows ? 'by number' : 'failed',
        });
      });
      return batches.owned(batch.ownerId, batch.id);
    },
  );

  api.delete(
    '/batches/:id',
    {
      schema: {
        summary: 'Erase a batch at rest, with its rows, runs and sessions',
        params: IdParams,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      const batch = await batches.owned(request.user.id, request.params.id);
      await batches.erase(batch);
      await audit.record(request, 'batch.deleted', batch.id);
      return reply.code(204).send();
    },
  );
}
