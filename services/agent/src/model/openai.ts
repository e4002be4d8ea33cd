import type { ModelReply } from '@watch-and-learn/contracts';
import type { CallOptions, Model, ModelRequest } from './model.ts';
import { Complaint, explainRefusal, explainSilence } from './openai-errors.ts';
import { Completion, readReply, readUsage, toBody } from './openai-wire.ts';
import { withRetries } from './retries.ts';

interface OpenAiOptions {
  apiKey: string | undefined;
  model: string;
  baseUrl: string;
  pictures: boolean;
  timeoutMs: number;
  firstRetryMs: number;
}

export function createOpenAi({ apiKey, model, baseUrl, pictures, timeoutMs, firstRetryMs }: OpenAiOptions): Model {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/*$/, '/chat/completions');

  async function post(request: ModelRequest, signal: AbortSignal): Promise<[Response, unknown]> {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify(toBody(request, model, pictures)),
      // Pages' text goes to the endpoint that was named, and no other.
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
    });
    const json: unknown = await response.json().catch((error: unknown) => {
      if (!(error instanceof SyntaxError)) throw error;
    });
    return [response, json];
  }

  async function attempt(request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const [response, json] = await post(request, options.signal).catch((error: Error) => {
      throw explainSilence(error);
    });
    const completion = response.ok ? Completion.safeParse(json).data : undefined;
    if (!completion) {
      const { message, code } = Complaint.safeParse(json).data ?? { message: 'its reply is in another format' };
      throw explainRefusal(response, { code, message: apiKey ? message.replaceAll(apiKey, '[key]') : message });
    }
    await options.onUsage(readUsage(completion));
    return readReply(completion, model);
  }

  return { reply: (request, options) => withRetries(() => attempt(request, options), options.signal, firstRetryMs) };
}
