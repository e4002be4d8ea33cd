/** A strict stand-in for Voyage's HTTP API. Texts that share words, or the synonyms below, come out near. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type HttpReply, type Incoming, type Outcome, startJsonServer } from './json-server.ts';

/** Lets a test find by meaning what no keyword would. */
const synonyms = new Map([
  ['memo', 'note'],
  ['jot', 'create'],
  ['purchase', 'order'],
  ['holiday', 'vacation'],
]);

const tokens = (text: string) => Math.ceil(text.length / 4);
const totalTokens = (texts: string[]) => texts.reduce((sum, text) => sum + tokens(text), 0);
const Text = z.string().min(1);
const Texts = z.array(Text).min(1).max(1000);

const EmbedBody = z.strictObject({
  model: z.enum(['voyage-4', 'voyage-4-large', 'voyage-4-lite']),
  input: z
    .union([Text.transform((text) => [text]), Texts])
    .refine((texts) => totalTokens(texts) <= 320_000, 'more than 320000 tokens in the batch'),
  input_type: z.enum(['query', 'document']).nullish(),
  output_dimension: z.literal([256, 512, 1024, 2048]).optional(),
  truncation: z.boolean().optional(),
});
const RerankBody = z.strictObject({
  model: z.enum(['rerank-3', 'rerank-2.5']),
  query: Text.refine((query) => tokens(query) <= 8000, 'more than 8000 tokens in the query'),
  documents: Texts,
  top_k: z.int().positive().optional(),
});

export type VoyageRequest =
  ({ route: 'embeddings' } & z.infer<typeof EmbedBody>) | ({ route: 'rerank' } & z.infer<typeof RerankBody>);
/** Undefined leaves the request to the stand-in. */
type Interceptor = (request: VoyageRequest) => Outcome | undefined | Promise<Outcome | undefined>;

export const voyageDown: HttpReply = { status: 503, body: { detail: 'Service unavailable.' } };

function embed(text: string, dimensions = 1024) {
  const words = new Set(text.toLowerCase().match(/[\p{Letter}\p{Number}]+/gu) ?? [text]);
  const places = [...words].map(
    (word) =>
      createHash('sha256')
        .update(synonyms.get(word) ?? word)
        .digest()
        .readUInt32BE() % dimensions,
  );
  const vector = Array.from({ length: dimensions }, (_, index) => Number(places.includes(index)));
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

function relevance(query: string, document: string) {
  const other = embed(document);
  return embed(query).reduce((sum, value, index) => sum + value * (other[index] ?? 0), 0);
}

function answer(request: VoyageRequest): HttpReply {
  const texts = request.route === 'embeddings' ? request.input : request.documents;
  const data =
    request.route === 'embeddings'
      ? texts.map((text, index) => ({ object: 'embedding', embedding: embed(text, request.output_dimension), index }))
      : texts
          .map((text, index) => ({ index, relevance_score: relevance(request.query, text) }))
          .sort((one, other) => other.relevance_score - one.relevance_score)
          .slice(0, request.top_k);
  return {
    status: 200,
    body: { object: 'list', data, model: request.model, usage: { total_tokens: totalTokens(texts) } },
  };
}

export async function startVoyage() {
  const apiKey = 'stand-in-voyage-key';
  const requests: VoyageRequest[] = [];
  const faults: string[] = [];
  let interceptor: Interceptor | undefined;

  async function handle({ method, path, headers, json }: Incoming): Promise<Outcome> {
    const route = /^\/v1\/(embeddings|rerank)$/.exec(path)?.[1];
    if (method !== 'POST' || !route) return { status: 404, body: { detail: 'Not Found' } };
    if (headers.authorization !== `Bearer ${apiKey}`)
      return { status: 401, body: { detail: 'The API key is invalid.' } };
    const parsed = (route === 'embeddings' ? EmbedBody : RerankBody).safeParse(json);
    if (!parsed.success) {
      faults.push(z.prettifyError(parsed.error));
      return { status: 400, body: { detail: faults.at(-1) } };
    }
    const request = { route, ...parsed.data } as VoyageRequest;
    requests.push(request);
    return (await interceptor?.(request)) ?? answer(request);
  }

  const server = await startJsonServer(handle);
  return {
    ...server,
    apiKey,
    /** Points the product at this stand-in. */
    settings: { VOYAGE_API_KEY: apiKey, VOYAGE_BASE_URL: `${server.url}/v1` },
    /** The requests that passed the checks since the script was set. */
    requests,
    faults,
    script(intercept?: Interceptor) {
      interceptor = intercept;
      requests.length = 0;
      faults.length = 0;
    },
  };
}
