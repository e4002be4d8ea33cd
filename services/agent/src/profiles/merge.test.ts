import type { ProfileChange, ProfileEntry } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, fit, listSites, merge } from './merge.ts';

const seeded = { seed: 7, numRuns: 300 };

const entryOf = (site: string) =>
  fc.record({
    id: fc.constantFrom('a', 'b', 'c').map((name) => `an entry of ${site} named ${name}`),
    site: fc.constant(site),
    value: fc.oneof(fc.constantFrom('x', 'y', null), fc.string({ unit: 'grapheme', maxLength: 80, size: 'max' })),
    expiresAt: fc.option(fc.nat(), { nil: undefined }),
  });
const changesTo = (site: string): fc.Arbitrary<ProfileChange[]> =>
  fc.array(
    fc
      .tuple(fc.constantFrom('set', 'renewed', 'removed'), entryOf(site))
      .map(([kind, entry]) => (kind === 'removed' ? { seq: 1, kind, id: entry.id } : { seq: 1, kind, entry })),
  );
const profiles = fc.uniqueArray(fc.oneof(entryOf('bank'), entryOf('shop')), { selector: ({ id }) => id });
const byId = (entries: ProfileEntry[]) => Object.fromEntries(entries.map((entry) => [entry.id, entry]));

test('sessions on different sites give the same profile in either order, with all that each saved', async () => {
  await fc.assert(
    fc.property(profiles, changesTo('bank'), changesTo('shop'), (start, bank, shop) => {
      const alone = (site: string, changes: ProfileChange[]) =>
        merge(start, changes).filter((each) => each.site === site);
      const expected = byId([...alone('bank', bank), ...alone('shop', shop)]);
      expect(byId(merge(merge(start, bank), shop))).toEqual(expected);
      expect(byId(merge(merge(start, shop), bank))).toEqual(expected);
    }),
    seeded,
  );
});

test('the last sign-in or sign-out stands, whatever is renewed after it', async () => {
  await fc.assert(
    fc.property(profiles, changesTo('bank'), entryOf('bank'), changesTo('bank'), (start, earlier, entry, later) => {
      const renewals = later.filter(({ kind }) => kind === 'renewed');
      const after = (last: ProfileChange) => byId(merge(start, [...earlier, last, ...renewals]))[entry.id];
      expect(after({ seq: 1, kind: 'set', entry })?.value).toBe(entry.value);
      expect(after({ seq: 1, kind: 'removed', id: entry.id })).toBeUndefined();
    }),
    seeded,
  );
});

test('renewing the value that the profile holds moves its expiry', () => {
  const entry = { id: 'token', site: 'bank', value: 'x', expiresAt: 2 };
  expect(merge([{ ...entry, expiresAt: 1 }], [{ seq: 1, kind: 'renewed', entry }])).toEqual([entry]);
});

test('a profile is cut to its limit from the largest entry down, and only if it is over', async () => {
  await fc.assert(
    fc.property(profiles, fc.integer({ min: 100, max: 1500 }), (entries, limit) => {
      const fitted = fit(entries, limit);
      expect(bytesOf(fitted)).toBeLessThanOrEqual(limit);
      if (bytesOf(entries) <= limit) expect(fitted).toEqual(entries);
      const largestKept = Math.max(...entries.filter((entry) => fitted.includes(entry)).map(bytesOf));
      const sites = listSites({ entries: [], sites: [] }, fitted, 'now');
      for (const dropped of entries.filter((entry) => !fitted.includes(entry))) {
        expect(bytesOf(dropped)).toBeGreaterThanOrEqual(largestKept);
        expect(sites).toContainEqual({ site: dropped.site, savedAt: 'now', incomplete: true });
      }
    }),
    seeded,
  );
});

test('only a site that changed counts as saved now', () => {
  const entries = ['bank', 'shop'].map((site) => ({ id: site, site, value: 'x' }));
  const sites = listSites({ entries: [], sites: [] }, entries, 'before');
  const after = merge(entries, [{ seq: 1, kind: 'set', entry: { id: 'shop', site: 'shop', value: 'y' } }]);
  expect(listSites({ entries, sites }, after, 'now').map(({ savedAt }) => savedAt)).toEqual(['before', 'now']);
});
