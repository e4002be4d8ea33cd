import { expect, test } from 'vitest';
import { plainText } from '../plain-text.ts';
import { StepLog } from './step-log.ts';

const step = (id: string, status = 'done') => ({ id, summary: id, status, startedAt: '' });

test('each step of the followed run is printed once and in order, whichever way it came', () => {
  const lines: string[] = [];
  const log = new StepLog({ print: (line) => lines.push(plainText(line).trim()), showProgress() {} });

  log.add('earlier run', step('old'));
  log.add('run', step('one', 'running'));
  log.add('run', step('one'));
  log.follow({ id: 'run', steps: [] });
  log.add('run', step('two', 'unknown'));
  log.follow({ id: 'run', steps: [step('one'), step('two', 'unknown'), step('three')] });
  log.add('run', step('three'));

  expect(lines).toEqual(['✓ one', '- two (unknown)', '✓ three']);
});
