import type { Settings } from '@watch-and-learn/contracts';
import { VoyageAIClient } from 'voyageai';
import { z } from 'zod';

export const embeddingModel = 'voyage-4';
const rerankModel = 'rerank-3';
/** Keeps a query within the reranker's limit, and a batch within a call's, in any script. */
const longestText = 4_000;

// The SDK hands on a malformed 200 unchecked.
const Embeddings = z.object({ data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })) });
const Ranking = z.object({ data: z.array(z.object({ index: z.int() })).min(1) });

export interface Voyage {
  embedQuery(text: string, signal: AbortSignal): Promise<number[]>;
  embedDocuments(texts: string[]): Promise<number[][]>;
  /** The indexes of the best `count` documents, best first. */
  rerank(query: string, documents: string[], count: number, signal: AbortSignal): Promise<number[]>;
}

export function voyageBaseUrl(apiKey: string): string {
  const isAtlasKey = apiKey.startsWith('al-');
  return isAtlasKey ? 'https://ai.mongodb.com/v1' : 'https://api.voyageai.com/v1';
}

function shorten(text: string): string {
  return text.slice(0, longestText).toWellFormed();
}

export function createVoyage({ VOYAGE_API_KEY: apiKey, VOYAGE_BASE_URL: baseUrl }: Settings): Voyage | undefined {
  if (!apiKey) return undefined;
  // The SDK's own retries cannot be aborted, and keywords serve better than a long wait.
  const client = new VoyageAIClient({
    apiKey,
    baseUrl: baseUrl ?? voyageBaseUrl(apiKey),
    maxRetries: 0,
    timeoutInSeconds: 5,
  });

  async function embed(
    texts: string[],
    inputType: 'query' | 'document',
    options: { abortSignal?: AbortSignal; timeoutInSeconds?: number },
  ): Promise<number[][]> {
    const reply = await client.embed({ model: embeddingModel, input: texts.map(shorten), inputType }, options);
    const { data } = Embeddings.parse(reply);
    return texts.map((_, position) => {
      const found = data.find(({ index }) => index === position);
      if (!found) throw new Error(`Voyage sent no embedding for input ${position}.`);
      return found.embedding;
    });
  }

  return {
    embedQuery: async (text, signal) => (await embed([text], 'query', { abortSignal: signal })).flat(),
    embedDocuments: (texts) => embed(texts, 'document', { timeoutInSeconds: 20 }),
    async rerank(query, documents, count, signal): Promise<number[]> {
      const reply = await client.rerank(
        { model: rerankModel, query: shorten(query), documents: documents.map(shorten), topK: count },
        { abortSignal: signal },
      );
      return Ranking.parse(reply).data.map(({ index }) => index);
    },
  };
}
