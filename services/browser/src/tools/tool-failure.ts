import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '@watch-and-learn/contracts';
import type { Performed } from '../parts.ts';

const messageCharacters = 1_000;

/** Playwright's errors that come before any input is sent. */
const beforeActing: [pattern: RegExp, code: Failure['code']][] = [
  [/^Ref \S+ not found/, 'stale_reference'],
  [/does not match any elements/, 'target_not_found'],
  [/strict mode violation/, 'target_ambiguous'],
  [/Unknown key|while parsing|is not a valid|Element is not an? <|must be provided|^Provide /, 'invalid_action'],
];

/** What Playwright's call log says that it was waiting for, when time ran out. */
const obstacles: [pattern: RegExp, code: Failure['code']][] = [
  [/did not find some options/, 'option_not_found'],
  [
    /intercepts pointer events|element is not (visible|enabled|editable|stable)|outside of the viewport/,
    'target_blocked',
  ],
];

/** Reads the error text of an MCP tool. `inStages`: the call does several things, and some are done. */
export function toolFailure(text: string, inStages: boolean): Performed {
  const [first = '', ...log] = stripVTControlCharacters(text)
    .replace(/^(### Error\n)?(\w*Error: )*/, '')
    .split('\n')
    .map((line) => line.replace(/^\s*- /, '').trim());
  const failed = (code: Failure['code'], message: string, acted: boolean): Performed => ({
    acted,
    failure: { code, message: message.slice(0, messageCharacters) },
  });

  const early = beforeActing.find(([pattern]) => pattern.test(first));
  if (early?.[1] === 'stale_reference') return failed(early[1], 'That element is no longer on the page.', inStages);
  if (early) return failed(early[1], first, inStages);
  const sentInput = log.some((line) => /action done/.test(line));
  for (const [pattern, code] of sentInput ? [] : obstacles) {
    const line = log.findLast((each) => pattern.test(each));
    if (line) return failed(code, `The action could not be done: ${line}.`, inStages);
  }
  return failed('action_failed', first, true);
}
