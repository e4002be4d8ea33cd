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

async function receive(request: FastifyRequest, body: Readable): Promise<object> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limits.sheetBytes) {
      throw new ProblemError('too_large', `A batch's file may have up to ${limits.sheetBytes / 2 ** 20} MB.`);
    }
    chunks.push(chunk);
  }
  sheetFiles.set(request, Buffer.concat(chunks));
  return {};
}

/** Lets the routes of an encapsulated group take a CSV or Excel file where they would take JSON. */
export function acceptSheets(api: Api): void {
  api.addContentTypeParser(mediaTypes, receive);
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
