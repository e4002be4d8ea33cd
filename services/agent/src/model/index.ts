import type { Settings } from '@watch-and-learn/contracts';
import { createGemini } from './gemini.ts';
import type { Model } from './model.ts';

export { type Message, type Model, ModelError, type ModelRequest, type Part, type UserMessage } from './model.ts';

/** None without a key. */
export function createModel(settings: Settings): Model | undefined {
  if (!settings.GEMINI_API_KEY) return undefined;
  return createGemini({
    apiKey: settings.GEMINI_API_KEY,
    model: settings.GEMINI_MODEL,
    baseUrl: settings.GOOGLE_GEMINI_BASE_URL ?? 'https://generativelanguage.googleapis.com',
    timeoutMs: 60_000,
    firstRetryMs: 1_000,
  });
}
