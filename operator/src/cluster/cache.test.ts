import { expect, test } from 'vitest';
import { Cache } from './cache.ts';

const item = (uid: string, version: number, group = 'a') => ({
  metadata: { name: 'same', uid, resourceVersion: String(version) },
  group,
});
const newCache = () =>
  new Cache<ReturnType<typeof item>>(
    ({ group }) => [group],
    () => undefined,
  );

test('a slow watch or list does not undo a reply', () => {
  const cache = newCache();
  cache.remember(item('x', 10, 'b'));
  cache.applyEvent({ type: 'ADDED', item: item('x', 8) });
  cache.applyList([], '9');
  expect([cache.count('a'), cache.count('b')]).toEqual([0, 1]);
  cache.applyList([], '11');
  expect([cache.all(), cache.count('b')]).toEqual([[], 0]);
});

test('neither a slow reply nor a slow watch brings back what is gone', () => {
  const cache = newCache();
  cache.applyList([item('x', 1), item('y', 2)], '2');
  cache.applyEvent({ type: 'DELETED', item: item('x', 4) });
  cache.remember(item('x', 3));
  cache.forget('y');
  cache.applyEvent({ type: 'MODIFIED', item: item('y', 5) });
  expect(cache.all()).toEqual([]);
});
