import type { Effect } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import type { PageText } from '../../page/protocol.ts';
import { sightOf } from './evidence.ts';
import type { Exchange } from './happenings.ts';
import { isPlainRefusal } from './refusal.ts';

const url = 'https://shop.example.com/suppliers';
const effects = [{ type: 'request', method: 'POST', url, status: 200 }] as Effect[];
const error = { text: 'That name is already taken', place: 'notice', tone: 'error' } as PageText;

const cases: [string, Partial<Exchange>[], PageText[], boolean, boolean][] = [
  ['a 422', [{ status: 422 }], [], false, true],
  ['a 200 that says no', [{ status: 200, verdict: { objections: ['ok: false'] } }], [], false, true],
  ['a 200 with an error on the page', [{ status: 200 }], [error], false, true],
  ['a form that was held back', [], [], true, true],
  ['a 500, whatever the page says', [{ status: 500 }], [error], false, false],
  ['no answer', [{}], [error], false, false],
  ['a 200 with no confirmation', [{ status: 200 }], [], false, false],
  ['an alert after a write', [{ status: 200 }], [], true, false],
  ['a 201 with an error on the page', [{ status: 201 }], [error], false, false],
  ['one write taken and one refused', [{ status: 200 }, { status: 422 }], [error], false, false],
  ['a page that has sent nothing yet', [], [], false, false],
];

test.for(cases)('%s', ([, answers, signs, stopped, refused]) => {
  const happenings = answers.map(
    (answer) => ({ kind: 'request', method: 'POST', url, body: '', sameSite: true, ...answer }) as Exchange,
  );
  expect(isPlainRefusal({ effects, values: ['Acme'], sight: sightOf(signs, new Set()), happenings }, stopped)).toBe(
    refused,
  );
});
