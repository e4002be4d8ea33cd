import { expect, onTestFinished, test } from 'vitest';
import { storeKinds } from '../../../../test/support/stores.ts';
import { sweepAudit } from './sweep.ts';

const kinds = await storeKinds('The retention tests');

test.each(kinds)('old audit entries are erased from $name, unless they are kept for ever', async (kind) => {
  const store = await kind.newPlace().open();
  onTestFinished(() => store.close());
  for (const days of [1, 9, 11]) {
    const at = new Date(Date.now() - days * 86_400_000).toISOString();
    await store.audit.insert({ id: `${days} days old`, at, action: 'user.preferences_changed', address: '::1' });
  }

  await sweepAudit(store, 0);
  expect(await store.audit.count({})).toBe(3);
  await sweepAudit(store, 10);
  expect((await store.audit.find({ where: {} })).map(({ id }) => id)).toEqual(['1 days old', '9 days old']);
});
