import { createReadStream } from 'node:fs';
import { ChooseFilesRequest, ProblemError } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Files } from './index.ts';
import { unknownType } from './kinds.ts';

const UploadQuery = z.object({ name: z.string().min(1), mediaType: z.string().default(unknownType) });

interface ById {
  Params: { id: string };
}

export function addFileRoutes(app: FastifyInstance, { uploads, choosers, downloads }: Files): void {
  void app.register(async (bytes) => {
    bytes.removeAllContentTypeParsers();
    bytes.addContentTypeParser('*', (_request, _body, done) => done(null));
    bytes.put<ById>('/files/:id', async (request, reply) => {
      await uploads.put({ id: request.params.id, ...UploadQuery.parse(request.query) }, request.raw);
      return reply.status(204).send();
    });
  });
  app.post('/file-chooser', async (request, reply) => {
    await choosers.answer(ChooseFilesRequest.parse(request.body));
    return reply.status(204).send();
  });
  app.get('/downloads', () => downloads.held());
  app.get<ById>('/downloads/:id', (request, reply) => {
    const held = downloads.get(request.params.id);
    if (!held) throw new ProblemError('not_found', 'This browser holds no such download.');
    return reply.type(unknownType).header('content-length', held.file.bytes).send(createReadStream(held.path));
  });
  app.delete<ById>('/downloads/:id', async (request, reply) => {
    await downloads.remove(request.params.id);
    return reply.status(204).send();
  });
}
