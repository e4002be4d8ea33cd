import { routineTag } from '@watch-and-learn/contracts';
import { afterAll, expect, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startInstallation } from '../accounts/installation.ts';

const site = await startInstallation(openSqliteStore(':memory:'));
afterAll(() => site.stop());

const check = (value: string) => ({ type: 'add_check', condition: 'text', value });

async function owner() {
  const { id, api } = await site.addUser();
  const routine = await site.addRoutine(id, 'Greet {name}');
  const route = `/routines/${routine.id}`;
  const edit = (edits: object[], headers?: Record<string, string>) =>
    api.fetch('POST', `${route}/edits`, { edits }, headers);
  return { id, api, routine, route, edit };
}

test('edits make one version, with its differences, unless the routine has changed meanwhile', async () => {
  const { api, routine, route, edit } = await owner();
  const seen = { 'if-match': routineTag(routine) };
  const edits = [check('Hello {name}'), { type: 'rename_parameter', parameter: 'name', name: 'guest' }];
  expect(await (await edit(edits, seen)).json()).toMatchObject({ version: 2, revision: { reason: 'edited' } });
  expect((await edit([check('Late')], seen)).status).toBe(412);

  const { items } = await api.call('GET', `${route}/versions`);
  expect(items.map(({ differences }: { differences: object[] }) => differences)).toEqual([
    [
      { subject: 'parameter', change: 'changed', text: 'guest', details: ['Renamed from name'] },
      { subject: 'step', change: 'added', text: 'Step 2: Check that the page shows “Hello Ada”' },
    ],
    [],
  ]);
  expect((await api.call('POST', `${route}/restore`, { version: 1 })).parameters).toMatchObject([
    { name: 'name', formerNames: ['guest'] },
  ]);
});

test('one refused edit keeps all from being saved, and a secret never becomes text', async () => {
  const { api, route, edit } = await owner();
  await api.call('POST', '/secrets', { name: 'door', origin: 'https://example.com', value: 'opensesame42' });
  for (const refused of [
    { type: 'delete_step', stepId: 'open' },
    { type: 'make_fixed', parameter: 'name', value: 'opensesame42' },
    check('Your word is opensesame42'),
  ]) {
    const problem = await (await edit([check('Hello {name}'), refused])).text();
    expect(JSON.parse(problem)).toMatchObject({ status: 422, code: 'invalid_edit' });
    expect(problem).not.toContain('opensesame42');
  }
  expect((await api.call('GET', route)).version).toBe(1);
});

test('routines are listed, searched and paged by tag', async () => {
  const { id, api, route } = await owner();
  const others = [await site.addRoutine(id, 'Bill {name}'), await site.addRoutine(id, 'Greet and bill {name}')];
  await api.call('PATCH', route, { tags: ['Weekly', 'guests'] });
  await api.call('PATCH', `/routines/${others[0]!.id}`, { tags: ['weekly'] });
  const found = async (query: string) => {
    const { items, next } = await api.call('GET', `/routines?${query}`);
    return { next, descriptions: items.map(({ description }: { description: string }) => description) };
  };

  const first = await found('tag=WEEKLY&limit=1');
  expect(first.descriptions).toEqual(['Bill Ada']);
  expect(await found(`tag=WEEKLY&limit=1&cursor=${first.next}`)).toEqual({ descriptions: ['Greet Ada'], next: null });
  expect((await found('tag=weekly&q=greet')).descriptions).toEqual(['Greet Ada']);
  expect((await api.call('GET', '/routines/tags')).items).toEqual([
    { tag: 'weekly', routines: 2 },
    { tag: 'guests', routines: 1 },
  ]);
});

test('what one replica changes, another finds at once', async () => {
  const { id, api, routine, route } = await owner();
  const { library, retrieval } = (await site.addReplica()).services;
  const found = async (words: string) => (await retrieval.search(id, words)).map(({ tags }) => tags);
  expect(await found('greet')).toEqual([[]]);
  await api.call('PATCH', route, { tags: ['lobby'] });
  expect(await found('lobby')).toEqual([['lobby']]);
  await api.call('PATCH', route, { tags: ['garden'] });
  expect([await found('lobby'), await found('garden')]).toEqual([[], [['garden']]]);
  await api.call('DELETE', route);
  expect([await found('greet'), await library.list(routine.ownerId)]).toEqual([[], []]);
});

test('a teammate reads the steps of a shared routine without its pictures, and cannot edit them', async () => {
  const { api, route } = await owner();
  await api.call('PATCH', route, { visibility: 'team' });
  const teammate = (await site.addUser()).api;
  const [step] = (await teammate.call('GET', `${route}/steps`)).items;
  expect([step.values[0].label, step.frameId]).toEqual(['Address', undefined]);
  expect((await teammate.fetch('POST', `${route}/edits`, { edits: [check('Mine')] })).status).toBe(403);
});
