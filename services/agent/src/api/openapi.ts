import { STATUS_CODES } from 'node:http';
import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';

const description = `Send a token as \`Authorization: Bearer TOKEN\`; you can make one in Settings.
Every error is a \`Problem\` (RFC 9457). Lists are \`{items, next}\`, paged by \`?cursor=\`. A POST that creates something
honours \`Idempotency-Key\`. Later releases may add fields and values, so skip what you do not know.`;

/** In the reference's order. A route goes under the last group that its path fits. */
const groups: [name: string, paths: RegExp][] = [
  ['General', /./],
  ['Sessions', /^\/sessions/],
  ['Routines', /^\/routines/],
  ['Teaching', /\/recording/],
  ['Runs', /\/runs|\/messages|^\/frames/],
  ['Batches', /\/batches/],
  ['Schedules and webhooks', /^\/(schedules|webhooks)/],
  ['Files', /\/file/],
  ['Secrets and profiles', /^\/secrets|\/profile/],
  ['Sign-in and your account', /^\/(sign-|password-links|me\b)/],
  ['Users and administration', /^\/(users|invitations|admin)/],
];

interface Operation {
  requestBody?: { content: Record<string, object> };
  responses?: Record<string, { description?: string }>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, object> };
}

/** `getRoutinesByIdVersions` for `GET /routines/{id}/versions`. Generated clients name their methods by it. */
function operationId(method: string, path: string): string {
  const words = path.replaceAll('{', 'by-').match(/[a-z\d]+/gi) ?? [];
  return method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/** A route's schema can name only its JSON body. */
function requestBodyOf({ requestBody }: Operation, path: string): Operation['requestBody'] {
  if (!requestBody || !path.startsWith('/routines/{id}/batches')) return requestBody;
  const file = { schema: { type: 'string', format: 'binary' } };
  return { ...requestBody, content: { ...requestBody.content, 'text/csv': file, 'application/octet-stream': file } };
}

function completed(operation: Operation, method: string, path: string): object {
  const replies = Object.entries(operation.responses ?? {}).map(([status, reply]): [string, object] => [
    status,
    { ...reply, description: STATUS_CODES[status] },
  ]);
  const problem = { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } };
  return {
    ...operation,
    operationId: operationId(method, path),
    requestBody: requestBodyOf(operation, path),
    tags: [groups.findLast(([, paths]) => paths.test(path))?.[0]],
    responses: { ...Object.fromEntries(replies), default: { description: 'An error', content: problem } },
  };
}

function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

/**
 * The library writes each named schema twice, as `X` and `XInput`. The second serves for both: it differs in letting a
 * reply have more fields, which later releases may add.
 */
function withEachSchemaOnce(document: OpenApi): OpenApi {
  const plain = (name: string): string => name.replace(/Input$/, '');
  const inputs = Object.entries(document.components.schemas).filter(([name]) => name !== plain(name));
  const schemas = Object.fromEntries(inputs.map(([name, schema]) => [plain(name), schema]));
  const json = JSON.stringify({ ...document, components: { ...document.components, schemas } });
  return JSON.parse(json, (key, value: string) => (key === '$ref' ? plain(value) : value)) as OpenApi;
}

/** Makes `app.swagger()` describe the routes that are registered from now on. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Watch and Learn', version: '1', description },
      servers: [{ url: '/api/v1' }],
      tags: groups.map(([name]) => ({ name })),
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: (route) =>
      route.url.startsWith('/api/') ? jsonSchemaTransform(route) : { ...route, schema: { hide: true } },
    transformObject(input) {
      const document = withEachSchemaOnce(jsonSchemaTransformObject(input) as OpenApi);
      const paths = mapValues(document.paths, (methods, path) =>
        mapValues(methods, (operation, method) => completed(operation, method, path)),
      );
      return { ...document, paths };
    },
  });
}
