import {
  BatchFileQuery,
  BatchPreview,
  type BatchSource,
  CreateBatchRequest,
  type Output,
  ProblemError,
  ResultsQuery,
} from '@watch-and-learn/contracts';
import { create as contentDisposition } from 'content-disposition';
import { chooseTable, columnsForTable, tablesOfRoutine, tablesOfRun } from '../../batches/row-values.ts';
import { filesOfUser } from '../../files/run-files.ts';
import { acceptSheets, previewOf, readSheet, sheetFileOf, sheetOfOutput } from '../../sheets/index.ts';
import type { Api, Services } from '../services.ts';
import { Bytes, IdParams } from './schemas.ts';

/** A routine that has yet to run has its columns, and no rows. */
async function tableOf(
  { runRecords, library }: Services,
  userId: string,
  source: BatchSource,
): Promise<{ table: Pick<Output, 'name' | 'columns'>; value: unknown }> {
  if ('routineId' in source) {
    const routine = await library.visible(userId, source.routineId);
    return { table: chooseTable(tablesOfRoutine(routine), source.output), value: [] };
  }
  const run = await runRecords.owned(userId, source.runId);
  const table = chooseTable(tablesOfRun(run), source.output);
  return { table, value: run.outputs[table.name] };
}

function previewRoute(api: Api, services: Services): void {
  const { library, preferences, files } = services;
  acceptSheets(api);
  api.post(
    '/routines/:id/batches/preview',
    {
      schema: {
        summary: "Check a batch's file or source, and run nothing",
        description: 'The body is a CSV or Excel file, with the options in the query; or JSON with a `source`.',
        params: IdParams,
        querystring: BatchFileQuery,
        body: CreateBatchRequest.omit({ rows: true }),
        response: { 200: BatchPreview },
      },
    },
    async (request) => {
      const { user, params, query, body } = request;
      const routine = await library.visible(user.id, params.id);
      const locale = await preferences.of(user.id);
      const ownFiles = filesOfUser(files, user.id);
      const file = sheetFileOf(request);
      if (file) {
        const sheet = await readSheet(file, { parameters: routine.parameters, ...query });
        return previewOf(routine, sheet, { ...query, ownFiles }, locale);
      }
      if (!body.source) throw new ProblemError('invalid_request', 'Send a CSV or Excel file, or name a source.');
      const { table, value } = await tableOf(services, user.id, body.source);
      const columns = columnsForTable(routine, table, body);
      return previewOf(routine, sheetOfOutput(table, value), { ...body, columns, ownFiles }, locale);
    },
  );
}

export function batchFileRoutes(api: Api, services: Services): void {
  const { batches, files } = services;
  void api.register(async (group) => previewRoute(group.withTypeProvider(), services));

  api.get(
    '/batches/:id/results',
    {
      schema: {
        summary: "Download a batch's rows and outputs as CSV, Excel, or a zip that has the file outputs too",
        params: IdParams,
        querystring: ResultsQuery,
        produces: ['application/octet-stream'],
        response: { 200: Bytes },
      },
    },
    async ({ user, params, query }, reply) => {
      const batch = await batches.owned(user.id, params.id);
      const { resultsFile } = await import('../../sheets/results/index.ts');
      const { name, mediaType, bytes } = await resultsFile(batch, () => batches.rows(batch), query, {
        has: async (id) => Boolean(await files.find(user.id, id)),
        async *read(id) {
          yield* (await files.read(user.id, id)).bytes;
        },
      });
      return reply.type(mediaType).header('content-disposition', contentDisposition(name)).send(bytes);
    },
  );
}
