import type { StoredDelivery } from '@watch-and-learn/contracts';

const [minute, hour] = [60, 3600];
/** After each failed attempt but the last. A little over a day in all. */
const backOffSeconds = [5, minute, 5 * minute, 30 * minute, 2 * hour, 5 * hour, 10 * hour, 10 * hour];
/** Longer than any attempt. After it, the replica that began one is taken to have died. */
const claimSeconds = minute;

export interface AttemptResult {
  responseStatus?: number;
  error?: string;
  /** Trying again is pointless. */
  isFinal?: boolean;
}

function later(now: number, seconds: number): string {
  return new Date(now + seconds * 1000).toISOString();
}

/** Nothing, unless it is due. */
export function claimed(delivery: StoredDelivery, now: number): StoredDelivery | undefined {
  if (!delivery.nextAttemptAt || Date.parse(delivery.nextAttemptAt) > now) return undefined;
  return {
    ...delivery,
    attempts: delivery.attempts + 1,
    lastAttemptAt: later(now, 0),
    nextAttemptAt: later(now, claimSeconds),
  };
}

export function resultOf(responseStatus: number): AttemptResult {
  if (responseStatus >= 200 && responseStatus < 300) return { responseStatus };
  const answered = `It answered ${responseStatus}`;
  if (responseStatus === 410) return { responseStatus, error: `${answered}, so it was turned off.`, isFinal: true };
  const isRedirect = responseStatus >= 300 && responseStatus < 400;
  return { responseStatus, error: isRedirect ? `${answered}, and redirects are not followed.` : `${answered}.` };
}

export function afterAttempt(
  delivery: StoredDelivery,
  { responseStatus, error, isFinal }: AttemptResult,
  now: number,
): StoredDelivery {
  const wait =
    error && !isFinal && delivery.type !== 'webhook.test' ? backOffSeconds[delivery.attempts - 1] : undefined;
  if (wait) return { ...delivery, responseStatus, error, nextAttemptAt: later(now, wait) };
  // What a run returned is not kept here once it is of no more use, since the run may be erased.
  return {
    ...delivery,
    responseStatus,
    error,
    status: error ? 'failed' : 'delivered',
    nextAttemptAt: undefined,
    body: '',
  };
}
