import { FunctionCallingConfigMode, GoogleGenAI, MediaResolution, ThinkingLevel } from '@google/genai';
import type { ModelReply } from '@watch-and-learn/contracts';
import { explainError } from './gemini-errors.ts';
import { readReply, readUsage, toContent, toDeclaration } from './gemini-wire.ts';
import type { CallOptions, Model, ModelRequest } from './model.ts';
import { withRetries } from './retries.ts';

/** Thinking counts against it too. */
const maxOutputTokens = 16_384;

interface GeminiOptions {
  apiKey: string;
  model: string;
  baseUrl: string;
  timeoutMs: number;
  firstRetryMs: number;
}

export function createGemini({ apiKey, model, baseUrl, timeoutMs, firstRetryMs }: GeminiOptions): Model {
  // Whatever is left out here, the SDK takes from the environment.
  const client = new GoogleGenAI({
    apiKey,
    vertexai: false,
    apiVersion: 'v1beta',
    httpOptions: { baseUrl, timeout: timeoutMs },
  });

  async function attempt(request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const response = await client.models
      .generateContent({
        model,
        contents: request.messages.map((message) => toContent(message, model)),
        config: {
          systemInstruction: request.instructions,
          tools: [{ functionDeclarations: request.tools.map(toDeclaration) }],
          toolConfig: { functionCallingConfig: { mode: FunctionCallingConfigMode.ANY } },
          thinkingConfig: { thinkingLevel: ThinkingLevel.LOW },
          mediaResolution: MediaResolution.MEDIA_RESOLUTION_MEDIUM,
          maxOutputTokens,
          store: false,
          // A signal of its own, so that the SDK's listeners do not pile up on the run's.
          abortSignal: AbortSignal.any([options.signal]),
        },
      })
      .catch((error: unknown) => {
        throw explainError(error, model);
      });
    await options.onUsage(readUsage(response));
    return readReply(response, model);
  }

  return { reply: (request, options) => withRetries(() => attempt(request, options), options.signal, firstRetryMs) };
}
