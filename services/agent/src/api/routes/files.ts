import { ChooseFilesRequest, FileQuery, listOf, ProblemError, UserFile } from '@watch-and-learn/contracts';
import { create as contentDisposition } from 'content-disposition';
import { z } from 'zod';
import { createOnce } from '../idempotency.ts';
import type { Api, Services } from '../services.ts';
import { Bytes, IdParams, NoContent } from './schemas.ts';

/** No browser takes these for a page, a script or a style, which would count as our own. */
const inertTypes = /^(?:application\/(?:pdf|zip|json)|text\/(?:plain|csv)|image\/(?:png|jpeg|gif|webp))$/;

function uploadRoute(api: Api, services: Services): void {
  const { files, audit } = services;
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', (_request, _payload, done) => done(null));

  api.post(
    '/files',
    {
      schema: {
        summary: 'Upload a file: the body is its bytes, of any content type',
        querystring: z.object({ name: z.string().trim().min(1).max(1000) }),
        consumes: ['application/octet-stream'],
        body: Bytes,
        response: { 201: UserFile },
      },
    },
    async (request, reply) => {
      const { user, query, headers, raw } = request;
      const type = headers['content-type'] ?? '';
      if (/^multipart\/form-data/i.test(type)) {
        throw new ProblemError('unsupported_media_type', "Send the file's own bytes as the body, and not a form.");
      }
      // That is what curl says of any body.
      const mediaType = /^application\/x-www-form-urlencoded/i.test(type) ? undefined : type;
      // A refusal has to reach the client, so its connection stays open and the rest of the body is dropped.
      const body = raw.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
      const file = await files
        .add(user.id, query.name, body, { mediaType, bytes: Number(headers['content-length'] ?? 0) })
        .finally(() => raw.resume());

      // Only its bytes show whether a request is a repeat.
      request.body = [file.name, file.sha256];
      let first: UserFile | undefined;
      try {
        first = await createOnce(services, request, async () => {
          await audit.record(request, 'file.uploaded', file.id, { name: file.name });
          return UserFile.parse(file);
        });
      } finally {
        if (first?.id !== file.id) await files.remove(file);
      }
      return reply.code(201).send(first);
    },
  );
}

export function fileRoutes(api: Api, services: Services): void {
  const { files, sessionFiles, sessionRecords, audit } = services;
  void api.register(async (group) => uploadRoute(group.withTypeProvider(), services));

  api.get(
    '/files',
    {
      schema: { summary: 'List your files, newest first', querystring: FileQuery, response: { 200: listOf(UserFile) } },
    },
    ({ user, query }) => files.list(user.id, query),
  );

  api.get(
    '/files/:id',
    { schema: { summary: 'Read what is known of a file', params: IdParams, response: { 200: UserFile } } },
    ({ user, params }) => files.owned(user.id, params.id),
  );

  api.get(
    '/files/:id/content',
    {
      schema: {
        summary: "Fetch a file's bytes, as an attachment",
        params: IdParams,
        produces: ['application/octet-stream'],
        response: { 200: Bytes },
      },
    },
    async ({ user, params }, reply) => {
      const { file, bytes } = await files.read(user.id, params.id);
      return reply
        .headers({
          'content-type': inertTypes.test(file.mediaType) ? file.mediaType : 'application/octet-stream',
          'content-length': file.bytes,
          'content-disposition': contentDisposition(file.name),
          'content-security-policy': "sandbox; default-src 'none'",
        })
        .send(bytes);
    },
  );

  api.delete(
    '/files/:id',
    { schema: { summary: 'Delete a file', params: IdParams, response: { 204: NoContent } } },
    async (request, reply) => {
      const file = await files.owned(request.user.id, request.params.id);
      await files.remove(file);
      await audit.record(request, 'file.deleted', file.id);
      return reply.code(204).send();
    },
  );

  api.post(
    '/sessions/:id/file-chooser',
    {
      schema: {
        summary: 'Give files to the page that asks for them, or cancel',
        params: IdParams,
        body: ChooseFilesRequest,
        response: { 204: NoContent },
      },
    },
    async ({ user, params, body }, reply) => {
      await sessionFiles.choose(await sessionRecords.owned(user.id, params.id), body);
      return reply.code(204).send();
    },
  );
}
