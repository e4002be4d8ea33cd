/** What a script can make the Gemini stand-in answer. */
import type { HttpReply, Outcome } from './json-server.ts';

export interface Call {
  name: string;
  args?: Record<string, unknown>;
}

/** A 200 with one candidate. The stand-in adds ids, a signature and usage. */
export interface Answer {
  thought?: string;
  text?: string;
  calls?: Call[];
  finishReason?: string;
}

export type Reply = Answer | Outcome;

export const call = (name: string, args: Call['args'] = {}): Answer => ({ calls: [{ name, args }] });
export const together = (...answers: Answer[]): Answer => ({ calls: answers.flatMap(({ calls = [] }) => calls) });
export const done = (message: string, evidence?: string) => call('finish', { outcome: 'done', message, evidence });
export const couldNot = (message: string) => call('finish', { outcome: 'could_not', message });

export function apiError(code: number, status: string, message: string, details?: object[]): HttpReply {
  return { status: code, body: { error: { code, message, status, details } } };
}

const detail = (type: string, fields: object) => ({
  '@type': `type.googleapis.com/google.rpc.${type}`,
  ...fields,
});

function exhausted(quotaId: string, limit: number, retryDelay: string) {
  const quotaMetric = 'generativelanguage.googleapis.com/generate_content_free_tier_requests';
  return apiError(429, 'RESOURCE_EXHAUSTED', `Quota exceeded for metric: ${quotaMetric}, limit: ${limit}.`, [
    detail('Help', { links: [] }),
    detail('RetryInfo', { retryDelay }),
    detail('QuotaFailure', { violations: [{ quotaMetric, quotaId }] }),
  ]);
}

const perMinute = 'GenerateRequestsPerMinutePerProjectPerModel-FreeTier';
export const rateLimited = (retryDelay: string) => exhausted(perMinute, 5, retryDelay);
export const noQuota = exhausted(perMinute, 0, '1s');
export const dailyQuotaSpent = exhausted('GenerateRequestsPerDayPerProjectPerModel-FreeTier', 20, '1s');
export const overloaded = apiError(503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.');
export const wrongKey = apiError(400, 'INVALID_ARGUMENT', 'API key not valid. Please pass a valid API key.', [
  detail('ErrorInfo', { reason: 'API_KEY_INVALID' }),
]);
export const empty: Answer = {};
export const blocked: HttpReply = {
  status: 200,
  body: { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' }, usageMetadata: { promptTokenCount: 7 } },
};
