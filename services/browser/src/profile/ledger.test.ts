import type { ProfileEntry } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from './ledger.ts';

const states = fc.uniqueArray(
  fc.record({
    id: fc.constantFrom('a', 'b', 'c'),
    site: fc.constant('bank'),
    value: fc.constantFrom('x', 'y', null),
    expiresAt: fc.constantFrom(undefined, 100, 200),
  }),
  { selector: ({ id }) => id },
);

test('whenever changes are collected, they lead from the start to what the browser holds', async () => {
  await fc.assert(
    fc.property(states, fc.array(fc.tuple(states, fc.boolean())), (start, looks) => {
      const ledger = new Ledger();
      ledger.startWith('cookies', start);
      const byId = (entries: ProfileEntry[]) => new Map(entries.map((entry) => [entry.id, entry]));
      const saved = byId(start);
      let after = 0;
      for (const [state, collects] of looks) {
        ledger.note('cookies', state, 0);
        if (!collects) continue;
        for (const change of ledger.changesAfter(after)) {
          if (change.kind === 'renewed') expect(saved.get(change.entry.id)?.value).toBe(change.entry.value);
          if (change.kind === 'removed') saved.delete(change.id);
          else saved.set(change.entry.id, change.entry);
          after = change.seq;
        }
        expect(saved).toEqual(byId(state));
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('neither what the session started with nor a cookie that ran out is a change', () => {
  const ledger = new Ledger();
  const lasting = { id: 'a', site: 'bank', value: 'x' };
  ledger.startWith('cookies', [lasting, { id: 'b', site: 'bank', value: 'x', expiresAt: 100 }]);
  ledger.note('cookies', [{ ...lasting }], 101);
  expect(ledger.changesAfter(0)).toEqual([]);
});
