import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { limits, ProblemError } from '@watch-and-learn/contracts';
import type { FastifyRequest } from 'fastify';
import type { Api } from '../api/services.ts';

const mediaTypes = [
  'text/csv',
  'text/tab-separated-values',
  'text/plain',
  'application/csv',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  'application/vnd.ms-excel',
  'application/octet-stream',
];

const sheetFiles = new WeakMap<object, Buffer>();

async function bytesOf(body: Readable): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limits.sheetBytes) {
      throw new ProblemError('too_large', `A batch's file may have up to ${limits.sheetBytes / 2 ** 20} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function receive(request: FastifyRequest, body: Readable): Promise<object> {
  sheetFiles.set(request, await bytesOf(body));
  return {};
}

/** The fields beside `file` count as part of the query, where a secret would be logged and many files would not fit. */
async function receiveForm(request: FastifyRequest, body: Readable): Promise<object> {
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  const form = await new Response(await bytesOf(body), { headers }).formData().catch(() => []);
  const { file, ...options } = Object.fromEntries<unknown>(form);
  if (!(file instanceof Blob)) throw new ProblemError('invalid_request', 'Expected a form with a file named "file".');
  request.query = { ...(request.query as object), ...options };
  sheetFiles.set(request, Buffer.from(await file.arrayBuffer()));
  return {};
}

/** Lets the routes of an encapsulated group take a CSV or Excel file where they would take JSON. */
export function acceptSheets(api: Api): void {
  api.addContentTypeParser(mediaTypes, receive);
  api.addContentTypeParser('multipart/form-data', receiveForm);
  api.addContentTypeParser('*', async () => {
    const detail = "Send JSON as application/json, and a batch's file as text/csv or application/octet-stream.";
    throw new ProblemError('unsupported_media_type', detail);
  });
  api.addHook('preHandler', async (request) => {
    const bytes = sheetFiles.get(request);
    // An Idempotency-Key is tied to the body, which thus has to stand for the file and its options.
    if (bytes) request.body = { digest: createHash('sha256').update(bytes).digest('hex'), query: request.query };
  });
}

/** The file that is this request's body, if it is one. Its options are then in the query. */
export function sheetFileOf(request: object): Buffer | undefined {
  return sheetFiles.get(request);
}
