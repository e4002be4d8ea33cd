import { type Settings, SettingsError } from '@watch-and-learn/contracts';
import { createGemini } from './gemini.ts';
import type { Model } from './model.ts';
import { createOpenAi } from './openai.ts';

export { type Message, type Model, ModelError, type ModelRequest, type Part, type UserMessage } from './model.ts';

const firstRetryMs = 1_000;

/** None unless one is set. With both, the team's own endpoint is taken, and nothing falls back to Gemini. */
export function createModel(settings: Settings): Model | undefined {
  if (settings.OPENAI_MODEL) {
    if (!settings.OPENAI_BASE_URL) {
      throw new SettingsError(
        'OPENAI_MODEL is set, but OPENAI_BASE_URL is not. Expected an address such as http://127.0.0.1:11434/v1.',
      );
    }
    return createOpenAi({
      apiKey: settings.OPENAI_API_KEY,
      model: settings.OPENAI_MODEL,
      baseUrl: settings.OPENAI_BASE_URL,
      pictures: settings.OPENAI_PICTURES,
      timeoutMs: settings.OPENAI_TIMEOUT_SECONDS * 1000,
      firstRetryMs,
    });
  }
  if (!settings.GEMINI_API_KEY) return undefined;
  return createGemini({
    apiKey: settings.GEMINI_API_KEY,
    model: settings.GEMINI_MODEL,
    baseUrl: settings.GOOGLE_GEMINI_BASE_URL ?? 'https://generativelanguage.googleapis.com',
    timeoutMs: 60_000,
    firstRetryMs,
  });
}
