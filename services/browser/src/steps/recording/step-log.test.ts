import { limits } from '@watch-and-learn/contracts';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { Vault } from '../secrets/vault.ts';
import { StepLog } from './step-log.ts';

test('a recording takes no step past its limit, and knows that it is incomplete', () => {
  const log = new StepLog(new Vault(), () => undefined);
  log.restart('recording');
  const press = (time: number) => {
    log.put({ action: { type: 'press', key: 'j' }, tab: {} as Page, by: 'person', since: time, time });
  };
  for (let time = 1; time <= limits.recordedSteps; time += 1) press(time);
  expect(log.overflowed()).toBe(false);
  press(limits.recordedSteps + 1);
  expect([log.overflowed(), log.entries().length]).toEqual([true, limits.recordedSteps]);
});
