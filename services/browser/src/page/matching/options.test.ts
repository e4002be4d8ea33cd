import { expect, test } from 'vitest';
import { standInFor } from './options.ts';

test.each([
  ['3', ['03', '13', '30'], false, '03'],
  ['June', ['Jan', 'Jun', 'Jul'], false, 'Jun'],
  ['Mary', ['Mar'], false, undefined],
  ['express', ['Express (£5)', 'Express plus (£9)'], true, 'Express (£5)'],
  ['Ann', ['Ann (retired)'], false, undefined],
  ['Ann', ['Ann (Sales)', 'Ann (Legal)'], true, undefined],
])('%s among %j, detailed: %s', (wanted, labels, detailed, expected) => {
  const options = labels.map((label) => ({ label }));
  expect(standInFor(wanted, options, detailed)?.label).toBe(expected);
});
