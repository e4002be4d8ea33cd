import {
  ExportQuery,
  ImportedRoutine,
  ImportQuery,
  limits,
  RecorderFile,
  RoutineFile,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { exportRoutine } from '../../routines/export/index.ts';
import { importRoutine } from '../../routines/import/index.ts';
import { recognize } from '../../routines/import/recognize.ts';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { IdParams } from './schemas.ts';

export function routineFileRoutes(api: Api, services: Services): void {
  const { library, store, secrets, settings, embedSoon, audit } = services;

  api.get(
    '/routines/:id/export',
    {
      schema: {
        summary: 'Export a routine as a Playwright script, or as JSON that can be imported',
        params: IdParams,
        querystring: ExportQuery,
        response: {
          200: {
            content: { 'application/json': { schema: RoutineFile }, 'text/javascript': { schema: z.string() } },
          },
        },
      },
    },
    async (request, reply) => {
      const { user, params, query } = request;
      const routine = await library.visible(user.id, params.id);
      const known = await secrets.known(user.id);
      const { name, type, text } = await exportRoutine(routine, query.format, { frames: store.frames, known });
      await audit.record(request, 'routine.exported', routine.id, { format: query.format });
      return reply
        .type(`${type}; charset=utf-8`)
        .header('content-disposition', `attachment; filename="${name}"`)
        .send(text);
    },
  );

  api.post(
    '/routines/import',
    {
      bodyLimit: limits.routineFileBytes,
      schema: {
        summary: 'Import a routine that was exported as JSON, or a recording from Chrome DevTools',
        querystring: ImportQuery,
        body: z.union([RoutineFile, RecorderFile]),
        response: { 201: ImportedRoutine },
      },
      preValidation: async ({ body }) => recognize(body, settings.WL_MAX_RECORDED_STEPS),
    },
    async (request, reply) => {
      const { user, body, query } = request;
      const routine = await createOnce(services, request, async () => {
        const known = await secrets.known(user.id);
        const imported = await importRoutine(user.id, body, query.description, { library, known });
        await audit.record(request, 'routine.created', imported.id, { from: 'format' in body ? 'file' : 'recorder' });
        return imported;
      });
      embedSoon();
      return reply.code(201).send(routine);
    },
  );
}
