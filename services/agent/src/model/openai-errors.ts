import { z } from 'zod';
import { ModelError } from './model.ts';
import { passingTrouble } from './retries.ts';

const Said = z.object({ message: z.string(), code: z.union([z.string(), z.number()]).nullish() });

/** Servers differ in where they put it. */
export const Complaint = z.union([
  z.object({ error: Said }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }): z.infer<typeof Said> => ({ message: error })),
  Said,
]);
export type Complaint = z.infer<typeof Complaint>;

const remedies: [RegExp, string][] = [
  [/context|too long|too many tokens/i, 'Give the model a longer context on its server.'],
  [/image|vision|multi-?modal/i, 'For a model that reads only text, set OPENAI_PICTURES=false.'],
  [/tool/i, 'The model and its server must support tool calls.'],
];

export function explainRefusal({ status: given, headers }: Response, { message, code }: Complaint): ModelError {
  // OpenRouter answers 200 before it knows how its provider fares.
  const status = given === 200 && typeof code === 'number' ? code : given;
  const said = `${status}: ${message.slice(0, 300)}`;
  if (status === 402 || code === 'insufficient_quota') {
    const advice = 'Routines and commands still work.';
    return new ModelError('model_quota_spent', `The model's endpoint has no credit left (${said}). ${advice}`);
  }
  if (status === 401 || status === 403) {
    const advice = 'Check OPENAI_API_KEY.';
    return new ModelError('model_key_rejected', `The model's endpoint rejected the key (${said}). ${advice}`);
  }
  const remedy = status === 429 ? undefined : remedies.find(([sign]) => sign.test(message))?.[1];
  if (remedy && status <= 500) {
    return new ModelError('model_refused', `The model's endpoint refused the request (${said}). ${remedy}`);
  }
  if (status === 408 || status === 429 || status >= 500) {
    const afterMs = 1000 * (Number(headers.get('retry-after')) || 0);
    return passingTrouble(`The model's endpoint is busy or out of order (${said}).`, afterMs);
  }
  const advice = 'Check OPENAI_MODEL, and that OPENAI_BASE_URL ends in the version path, such as /v1.';
  const failure = status === 404 || status < 400 ? 'model_unavailable' : 'model_refused';
  return new ModelError(failure, `The model's endpoint gave no completion (${said}). ${advice}`);
}

/** For a request that got no reply while the caller's signal was not aborted. */
export function explainSilence(error: Error): ModelError {
  if (error.name === 'TimeoutError') {
    // A server that is too slow is no faster the next time.
    return new ModelError('model_unavailable', 'The model did not answer in time (OPENAI_TIMEOUT_SECONDS).');
  }
  const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
  return passingTrouble(`The model's endpoint cannot be reached (${message.slice(0, 300)}). Check OPENAI_BASE_URL.`);
}
