import { limits } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Installation, type OpenStore, startInstallation } from '../installation.ts';

export function versionsSuite(openStore: OpenStore) {
  let site: Installation;
  beforeAll(async () => void (site = await startInstallation(await openStore())));
  afterAll(() => site.stop());

  async function annsRoutine() {
    const ann = await site.addUser();
    const { id } = await site.addRoutine(ann.id, 'Greet {name}');
    const repair = (summary: string) =>
      site.services.library.revise(ann.id, id, 'repaired', ({ steps }) => ({
        steps: [...steps, { ...steps[0]!, id: summary, summary }],
      }));
    const versions = async () => (await ann.api.call('GET', `/routines/${id}/versions`)).items as any[];
    return { ann, id, repair, versions };
  }

  test('an earlier version comes back as a new one, and goes with its routine', async () => {
    const { ann, id, repair, versions } = await annsRoutine();
    await repair('Mended');
    await ann.api.call('PATCH', `/routines/${id}`, { description: 'Welcome {name}' });
    await ann.api.call('PATCH', `/routines/${id}`, { tags: ['kept'] });
    const restore = (version: number, headers = {}) =>
      ann.api.fetch('POST', `/routines/${id}/restore`, { version }, headers);
    expect([(await restore(9)).status, (await restore(1, { 'if-match': '"1"' })).status]).toEqual([404, 412]);

    const restored = await (await restore(1)).json();
    expect(restored).toMatchObject({ version: 4, description: 'Greet Ada', tags: ['kept'], steps: [{ id: 'open' }] });
    expect((await versions()).map(({ version, revision, steps }) => [version, revision.reason, steps.length])).toEqual([
      [4, 'restored', 1],
      [3, 'reworded', 2],
      [2, 'repaired', 2],
      [1, 'taught', 1],
    ]);

    await ann.api.call('DELETE', `/routines/${id}`);
    expect(await site.store.versions.count({ routineId: id })).toBe(0);
  });

  test('changes at one time are all kept, and past the limit the oldest go but for the first', async () => {
    const { repair, versions } = await annsRoutine();
    await Promise.all(['a', 'b', 'c'].map(repair));
    expect((await versions()).map(({ steps }) => steps.length)).toEqual([4, 3, 2, 1]);

    for (let count = 0; count < limits.earlierVersions; count += 1) await repair(`more ${count}`);
    const numbers = (await versions()).map(({ version }) => version);
    expect([numbers.length, ...numbers.slice(-2)]).toEqual([limits.earlierVersions + 2, 4, 1]);
  });

  test('a teammate neither sees nor makes versions of a shared routine', async () => {
    const { ann, id } = await annsRoutine();
    const bob = await site.addUser();
    await ann.api.call('PATCH', `/routines/${id}`, { visibility: 'team' });
    expect((await bob.api.fetch('GET', `/routines/${id}/versions`)).status).toBe(403);
    expect((await bob.api.fetch('POST', `/routines/${id}/restore`, { version: 1 })).status).toBe(403);
    expect(await site.services.library.revise(bob.id, id, 'repaired', () => ({ steps: [] }))).toBeUndefined();
  });

  test('a wording is remembered once, makes no version, and can be forgotten', async () => {
    const { ann, id } = await annsRoutine();
    const wording = ['Say hello to ', { parameter: 'name' }];
    await Promise.all([1, 2].map(() => site.services.library.rememberWording(ann.id, id, wording)));
    const routine = await ann.api.call('GET', `/routines/${id}`);
    expect([routine.version, routine.wordings.slice(1)]).toEqual([1, [wording]]);
    expect((await ann.api.fetch('PATCH', `/routines/${id}`, { forgetWordings: [0] })).status).toBe(400);
    expect((await ann.api.call('PATCH', `/routines/${id}`, { forgetWordings: [1] })).wordings).toHaveLength(1);
  });
}
