/** The parts of our OpenAPI document that the reference shows. */

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  const?: unknown;
  default?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  tags: [string];
  summary?: string;
  description?: string;
  security?: unknown[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: Body;
  responses: Record<string, Body>;
}

export interface OpenApi {
  info: { description: string };
  tags: { name: string }[];
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
  components: { schemas: Record<string, Schema> };
}

/** Those in which every word of `search` occurs. */
export function operationsByTag({ tags, paths }: OpenApi, search: string): [string, Operation[]][] {
  const words = search.toLowerCase().split(/\s+/);
  const found = Object.entries(paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, rest]) => ({ ...rest, method, path })))
    .filter(({ method, path, summary }) =>
      words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
    );
  return tags
    .map(({ name }): [string, Operation[]] => [name, found.filter((operation) => operation.tags[0] === name)])
    .filter(([, operations]) => operations.length > 0);
}

export function nameOf($ref: string): string {
  return $ref.slice($ref.lastIndexOf('/') + 1);
}

export function variantsOf({ anyOf, oneOf, allOf }: Schema): Schema[] | undefined {
  return anyOf ?? oneOf ?? allOf;
}

/** The objects written out inside it. One with a name is shown under that. */
export function objectsIn(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  const { items, additionalProperties: values } = schema;
  return [...(variantsOf(schema) ?? []), items, values].flatMap((inner) =>
    typeof inner === 'object' ? objectsIn(inner) : [],
  );
}
