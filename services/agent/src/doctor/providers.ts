import type { Finding, Settings } from '@watch-and-learn/contracts';
import { createModel, ModelError, type ModelRequest } from '../model/index.ts';
import { createVoyage, embeddingModel } from '../retrieval/voyage.ts';

const voyageSeconds = 10;

/** The agent works by calling tools, so a model that only talks is of no use to it. */
const trial: ModelRequest = {
  instructions: 'This is a test of the connection. Call the tool.',
  messages: [{ role: 'user', parts: [{ text: 'Call report with the word "ready".' }], results: [] }],
  tools: [
    {
      name: 'report',
      description: 'Reports one word.',
      inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
    },
  ],
};

export async function checkModel(settings: Settings): Promise<Finding> {
  const model = createModel(settings);
  if (!model) {
    const remedy = 'For the agent, set GEMINI_API_KEY, or OPENAI_BASE_URL and OPENAI_MODEL.';
    return { status: 'skipped', detail: 'None is set. Routines and commands work without one.', remedy };
  }
  const name = settings.OPENAI_MODEL ?? settings.GEMINI_MODEL;
  try {
    const { calls } = await model.reply(trial, { signal: new AbortController().signal, onUsage: async () => {} });
    if (calls.length > 0) return { status: 'ok', detail: `${name} answered, and called a tool.` };
    return {
      status: 'fault',
      detail: `${name} answered, but called no tool.`,
      remedy: 'Choose a model that can call tools.',
    };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const named = settings.OPENAI_MODEL
      ? 'OPENAI_BASE_URL, OPENAI_MODEL and OPENAI_API_KEY'
      : 'GEMINI_API_KEY and GEMINI_MODEL';
    const saysRemedy = /\b(OPENAI|GEMINI)_[A-Z]/.test(error.message);
    return {
      status: 'fault',
      detail: error.message,
      ...(!saysRemedy && { remedy: `Check ${named}, and the network.` }),
    };
  }
}

function voyageRemedy(status: number | undefined): string {
  if (status === 401 || status === 403) return 'Check VOYAGE_API_KEY.';
  if (status === 429) return "Wait a minute, or raise the key's rate limit.";
  return 'Check the network, and VOYAGE_BASE_URL if it is set. Meanwhile routines are found by keyword.';
}

export async function checkVoyage(settings: Settings): Promise<Finding> {
  const voyage = createVoyage(settings);
  if (!voyage) return { status: 'skipped', detail: 'VOYAGE_API_KEY is not set, so routines are found by keyword.' };
  try {
    const vector = await voyage.embedQuery('Add a supplier', AbortSignal.timeout(voyageSeconds * 1000));
    return { status: 'ok', detail: `${embeddingModel} gave an embedding of ${vector.length} numbers.` };
  } catch (error) {
    const { message, statusCode } = error as Error & { statusCode?: number };
    const detail = statusCode
      ? `Voyage answered ${statusCode}.`
      : `Voyage gave no embedding (${message.replace(/\s+/g, ' ').slice(0, 200)}).`;
    return { status: 'fault', detail, remedy: voyageRemedy(statusCode) };
  }
}
