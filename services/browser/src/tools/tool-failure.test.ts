import { expect, test } from 'vitest';
import { toolFailure } from './tool-failure.ts';

const timeout = (...log: string[]) =>
  [
    '### Error',
    'TimeoutError: locator.click: Timeout 5000ms exceeded.',
    'Call log:',
    ...log.map((line) => `\x1b[2m  - ${line}\x1b[22m`),
  ].join('\n');

test('a covered target says what covers it, and was left alone', () => {
  expect(
    toolFailure(timeout('<div id="cover"></div> intercepts pointer events', 'retrying click action'), false),
  ).toEqual({
    acted: false,
    failure: { code: 'target_blocked', message: expect.stringContaining('<div id="cover">') },
  });
});

test('a click that was sent, a form filled in part and an unknown error may all have acted', () => {
  expect(toolFailure(timeout('element is not stable', 'click action done'), false).acted).toBe(true);
  expect(toolFailure('### Error\nError: Ref e2 not found in the current page snapshot.', true).acted).toBe(true);
  expect(toolFailure('### Error\nError: Something new', false).acted).toBe(true);
});
