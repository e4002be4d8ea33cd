import { ApiError } from '@google/genai';
import { z } from 'zod';
import { ModelError } from './model.ts';
import { passingTrouble } from './retries.ts';

const passingStatuses = new Set([500, 502, 503, 504]);

const ErrorBody = z.object({
  error: z.object({
    message: z.string().default(''),
    details: z
      .array(
        z.object({
          reason: z.string().optional(),
          retryDelay: z.string().optional(),
          violations: z.array(z.object({ quotaId: z.string().optional() })).optional(),
        }),
      )
      .default([]),
  }),
});
type ErrorBody = z.infer<typeof ErrorBody>['error'];

function readBody(error: ApiError): ErrorBody {
  try {
    return ErrorBody.parse(JSON.parse(error.message)).error;
  } catch {
    return { message: error.message, details: [] };
  }
}

function serverDelayMs({ details }: ErrorBody): number {
  return 1000 * (Number.parseFloat(details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? '') || 0);
}

/** Gemini offers a short delay even when the quota will not come back today. */
function spentQuota({ message, details }: ErrorBody, model: string): ModelError | undefined {
  const advice = 'Turn on billing for the key, or set GEMINI_MODEL to another model. Routines and commands still work.';
  if (/\blimit: 0(?![\d.]*[1-9])/.test(message)) {
    return new ModelError('model_quota_spent', `This Gemini key has no quota for ${model}. ${advice}`);
  }
  if (details.some(({ violations }) => violations?.some(({ quotaId }) => quotaId?.includes('PerDay')))) {
    return new ModelError(
      'model_quota_spent',
      `This Gemini key's daily quota for ${model} is spent, and comes back tomorrow. ${advice}`,
    );
  }
  return undefined;
}

function explainRefusal(error: ApiError, model: string): ModelError {
  const { status } = error;
  const body = readBody(error);
  const said = `${status}: ${body.message.slice(0, 300)}`;
  if (status === 429) {
    return (
      spentQuota(body, model) ??
      passingTrouble("Gemini is limiting this key's rate of requests (429).", serverDelayMs(body))
    );
  }
  if (passingStatuses.has(status)) {
    return passingTrouble(`Gemini is overloaded or out of order (${said}).`, serverDelayMs(body));
  }
  if (status === 401 || status === 403 || body.details.some(({ reason }) => reason?.startsWith('API_KEY_'))) {
    return new ModelError('model_key_rejected', `Gemini rejected the key (${said}). Check GEMINI_API_KEY.`);
  }
  if (status === 404) {
    return new ModelError('model_unavailable', `Gemini has no model named ${model} (${said}). Check GEMINI_MODEL.`);
  }
  return new ModelError('model_refused', `Gemini refused the request (${said}).`);
}

/** For anything that the SDK throws while the caller's signal is not aborted. */
export function explainError(error: unknown, model: string): ModelError {
  if (error instanceof ApiError) return explainRefusal(error, model);
  if (!(error instanceof Error)) return passingTrouble(`The call to Gemini failed (${String(error)}).`);
  if (error.name === 'AbortError') return passingTrouble('Gemini did not answer in time.');
  const cause = error.cause instanceof Error && error.cause.message ? error.cause : error;
  return passingTrouble(`No answer could be had from Gemini (${cause.message.slice(0, 300)}).`);
}
