import type { Failure, RunStep } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { verdictOn } from './verdict.ts';

const cases: [string, Failure['code'], RunStep['status'][], { wrote?: true; byHand?: true }, string][] = [
  ['a halt before any write', 'target_not_found', ['done', 'failed'], {}, 'failed'],
  ['a refused write', 'effect_missing', ['done', 'failed'], {}, 'failed'],
  ['a halt after a write', 'target_not_found', ['done', 'failed'], { wrote: true }, 'unknown'],
  ['a step that was cut off', 'cancelled', ['unknown'], {}, 'unknown'],
  ['a step left unchecked', 'not_checked', ['skipped'], {}, 'unknown'],
  ['a browser lost on the way', 'browser_lost', ['done'], {}, 'unknown'],
  ['a browser lost before the first step', 'browser_lost', [], {}, 'queued'],
  ['a sign-in that nobody did', 'nobody_answered', ['done', 'failed'], {}, 'queued'],
  ['the same after a write', 'nobody_answered', ['done', 'failed'], { wrote: true }, 'unknown'],
  ['the same after a person pressed Save', 'nobody_answered', ['failed'], { byHand: true }, 'unknown'],
];

test.for(cases)('%s', ([, code, statuses, { wrote, byHand = false }, expected]) => {
  const steps = statuses.map((status) => ({ id: status, summary: '', status, startedAt: '' }));
  const run = {
    status: 'failed' as const,
    message: '',
    error: { code, message: '' },
    steps,
    changingSteps: wrote && ['done'],
  };
  expect(verdictOn(run, byHand).status).toBe(expected);
});
