import type { Failure, StoredBatchRow, StoredRun } from '@watch-and-learn/contracts';

export type Verdict = Pick<StoredBatchRow, 'status' | 'error'>;

type EndedRun = Pick<StoredRun, 'status' | 'error' | 'message' | 'steps' | 'changingSteps'>;

/** What a run's end means for its row. `byHand`: a person did something in it that may have changed the site. */
export function verdictOn({ status, error, message, steps, changingSteps = [] }: EndedRun, byHand: boolean): Verdict {
  if (status === 'succeeded') return { status };
  const failure: Failure = error ?? { code: 'cancelled', message };
  const { code } = failure;
  // A step is saved before it is sent.
  if (steps.length === 0 && !byHand && (code === 'browser_lost' || code === 'internal')) return { status: 'queued' };
  const mayHaveChangedSite =
    byHand ||
    changingSteps.length > 0 ||
    steps.some((step) => step.status === 'unknown') ||
    code === 'browser_lost' ||
    code === 'not_checked';
  if (mayHaveChangedSite) return { status: 'unknown', error: failure };
  return code === 'nobody_answered' ? { status: 'queued' } : { status: 'failed', error: failure };
}

/** After these, the next row is better off in another browser. */
export function spoilsBrowser({ error }: Pick<StoredRun, 'error'>): boolean {
  return ['page_unresponsive', 'page_crashed', 'browser_lost', 'internal'].includes(error?.code ?? '');
}
