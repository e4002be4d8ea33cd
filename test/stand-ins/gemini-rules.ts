/** What Gemini is documented or reported to reject in the body of `generateContent`. */
import sharp from 'sharp';
import { z } from 'zod';

const JsonObject = z.record(z.string(), z.unknown());
const InlineData = z.strictObject({ mimeType: z.enum(['image/jpeg', 'image/png', 'image/webp']), data: z.base64() });
const Part = z
  .strictObject({
    text: z.string().optional(),
    inlineData: InlineData.optional(),
    functionCall: z
      .strictObject({ id: z.string().optional(), name: z.string(), args: JsonObject.optional() })
      .optional(),
    functionResponse: z
      .strictObject({
        id: z.string().optional(),
        name: z.string(),
        response: JsonObject,
        parts: z.array(z.strictObject({ inlineData: InlineData })).optional(),
      })
      .optional(),
    thought: z.boolean().optional(),
    thoughtSignature: z.string().optional(),
  })
  .refine(
    (part) =>
      [part.text, part.inlineData, part.functionCall, part.functionResponse].filter((data) => data !== undefined)
        .length === 1,
    'a part holds exactly one kind of data',
  );
const Content = z.strictObject({ role: z.enum(['user', 'model']), parts: z.array(Part).min(1) });
const Declaration = z.strictObject({
  name: z.string().regex(/^[A-Za-z_][\w.:-]{0,127}$/),
  description: z.string().optional(),
  parameters: JsonObject.optional(),
  parametersJsonSchema: JsonObject.optional(),
});

// Being strict, it also refuses thinkingBudget and both penalties.
export const GeminiBody = z.strictObject({
  contents: z.array(Content).min(1),
  systemInstruction: Content.partial({ role: true }).optional(),
  store: z.boolean().optional(),
  tools: z.array(z.strictObject({ functionDeclarations: z.array(Declaration) })).optional(),
  toolConfig: z
    .strictObject({ functionCallingConfig: z.strictObject({ mode: z.enum(['AUTO', 'ANY', 'NONE', 'VALIDATED']) }) })
    .optional(),
  generationConfig: z
    .strictObject({
      thinkingConfig: z.strictObject({ thinkingLevel: z.enum(['LOW', 'MEDIUM', 'HIGH']) }).optional(),
      mediaResolution: z.enum(['MEDIA_RESOLUTION_LOW', 'MEDIA_RESOLUTION_MEDIUM', 'MEDIA_RESOLUTION_HIGH']).optional(),
      maxOutputTokens: z.int().positive().optional(),
      candidateCount: z.literal(1).optional(),
    })
    .optional(),
});
export type GeminiBody = z.infer<typeof GeminiBody>;
export type Content = z.infer<typeof Content>;

const callsOf = (content?: Content) => content?.parts.flatMap((part) => part.functionCall ?? []) ?? [];
const responsesOf = (content?: Content) => content?.parts.flatMap((part) => part.functionResponse ?? []) ?? [];
const identities = (items: { id?: string; name: string }[]) => JSON.stringify(items.map(({ id, name }) => [id, name]));

export function imagesOf(contents: Content[]) {
  const parts = contents.flatMap(({ parts }) => parts);
  return parts.flatMap(
    (part) => part.functionResponse?.parts?.map((inner) => inner.inlineData) ?? part.inlineData ?? [],
  );
}

function holdsKey(value: unknown, key: string): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return key in value || Object.values(value).some((inner) => holdsKey(inner, key));
}

function* turnFaults(contents: Content[]) {
  if (contents.at(-1)?.role === 'model') yield 'Requests ending with a model turn are not supported.';
  for (const [index, content] of contents.entries()) {
    const before = contents[index - 1];
    const responses = responsesOf(content);
    if (callsOf(content).length > 0 && (content.role !== 'model' || before?.role !== 'user')) {
      yield 'A function call turn must come immediately after a user turn.';
    }
    if (responses.length > 0 && (content.role !== 'user' || callsOf(before).length === 0)) {
      yield 'A function response turn must come immediately after a function call turn.';
    }
    if (identities(responses) !== identities(callsOf(before))) {
      yield 'Function responses must match the function calls in number, id, name and order.';
    }
    const firstResponse = content.parts.findIndex((part) => part.functionResponse);
    if (firstResponse >= 0 && content.parts.slice(firstResponse).some((part) => !part.functionResponse)) {
      yield 'No other part may follow a function response.';
    }
    if (responses.some(({ response }) => holdsKey(response, '$ref'))) yield 'A function response holds $ref.';
  }
}

function* signatureFaults(contents: Content[], issued: Set<string>) {
  const turnStart = contents.findLastIndex((content) => content.role === 'user' && responsesOf(content).length === 0);
  for (const [index, { parts }] of contents.entries()) {
    const firstCall = parts.find((part) => part.functionCall);
    if (index > turnStart && firstCall && !firstCall.thoughtSignature)
      yield 'A function call lacks its thought signature.';
    for (const { thoughtSignature: signature } of parts) {
      if (signature && signature !== 'skip_thought_signature_validator' && !issued.has(signature)) {
        yield 'Corrupted thought signature.';
      }
    }
  }
}

function isOpenApiSubset(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null) return true;
  const { type, items, properties = {}, anyOf = [] } = schema as Record<string, object | undefined>;
  if (['const', 'propertyNames', 'exclusiveMinimum', 'uniqueItems'].some((keyword) => keyword in schema)) return false;
  if (/^"array"$/i.test(JSON.stringify(type)) && !items) return false;
  return [items, ...Object.values(properties), ...Object.values(anyOf)].every(isOpenApiSubset);
}

function* toolFaults({ tools = [] }: GeminiBody) {
  const declarations = tools.flatMap((tool) => tool.functionDeclarations);
  if (new Set(declarations.map(({ name }) => name)).size < declarations.length) yield 'Duplicate function declaration.';
  for (const { name, parameters, parametersJsonSchema } of declarations) {
    const schema = parameters ?? parametersJsonSchema;
    if (parameters && parametersJsonSchema) yield `${name} has both parameters and parametersJsonSchema.`;
    if (schema && schema.type !== 'object' && schema.type !== 'OBJECT') yield `The schema of ${name} is not an object.`;
    if (!isOpenApiSubset(parameters)) yield `The parameters of ${name} are outside the OpenAPI subset.`;
    if (Object.keys(schema?.properties ?? {}).some((key) => !/^[A-Za-z_]\w{0,63}$/.test(key))) {
      yield `${name} has an invalid parameter name.`;
    }
  }
}

async function isImage({ mimeType, data }: z.infer<typeof InlineData>) {
  try {
    return `image/${(await sharp(Buffer.from(data, 'base64')).metadata()).format}` === mimeType;
  } catch {
    return false;
  }
}

/** The first reason to refuse the body, if any. `issued` are the signatures that the stand-in has given out. */
export async function findFault(json: unknown, issued: Set<string>): Promise<string | undefined> {
  const parsed = GeminiBody.safeParse(json);
  if (!parsed.success) return `Invalid JSON payload received. ${z.prettifyError(parsed.error)}`;
  const { contents } = parsed.data;
  const [fault] = [...turnFaults(contents), ...signatureFaults(contents, issued), ...toolFaults(parsed.data)];
  if (fault) return fault;
  return (await Promise.all(imagesOf(contents).map(isImage))).every(Boolean)
    ? undefined
    : 'Unable to process input image.';
}
