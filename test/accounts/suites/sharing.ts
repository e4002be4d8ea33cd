import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { loadSites } from '../../../services/agent/src/commands/index.ts';
import { createPrecedence } from '../../../services/agent/src/runs/precedence.ts';
import { planWithoutModel } from '../../../services/agent/src/runs/routing.ts';
import { startVoyage } from '../../stand-ins/voyage.ts';
import type { Api } from '../../support/product.ts';
import { type Installation, type OpenStore, startInstallation } from '../installation.ts';

const voyage = await startVoyage();
afterAll(() => voyage.close());

export function sharingSuite(openStore: OpenStore) {
  let site: Installation;
  beforeAll(async () => void (site = await startInstallation(await openStore(), voyage.settings)));
  afterAll(() => site.stop());

  /** Two users, and no routine left from another test. */
  async function team() {
    await site.store.routines.remove({});
    return [await site.addUser('ann'), await site.addUser('bob')] as const;
  }
  const share = (api: Api, id: string, visibility = 'team') => api.call('PATCH', `/routines/${id}`, { visibility });
  const idsOf = (routines: { id: string }[]) => routines.map(({ id }) => id);
  const listed = async (api: Api, query = '') => idsOf((await api.call('GET', `/routines?${query}`)).items);
  const picture = async (api: Api, { steps }: any) => (await api.fetch('GET', `/frames/${steps[0].frameId}`)).status;
  // No word of this is in any routine, so only an embedding can bring one up.
  const similar = async (userId: string) =>
    idsOf(await site.services.retrieval.similar(userId, 'zebra', new AbortController().signal));

  async function plannerFor(userId: string) {
    const byPrecedence = createPrecedence(site.services.library, site.store.runs);
    const sites = await loadSites(undefined);
    return async (text: string) =>
      (await byPrecedence(userId, text, async (routines) => planWithoutModel(text, routines, sites)))?.task;
  }

  test.each([
    ['list', 'Ann, Bob and Cy', 'Ann, Bob, Cy', 'Fay and Gus'],
    ['date', '14 March 2027', '2027-03-14', '2 May 2027'],
  ] as const)(
    'a terse shared routine is offered for its own description, with a %s in it',
    async (kind, written, example, other) => {
      const [ann, bob] = await team();
      const { steps } = await site.addRoutine(ann.id, 'Greet {name}');
      const parameters = [{ name: 'name', label: 'Name', secret: false, required: true, kind, example }];
      const lesson = {
        description: `Welcome ${written}`,
        wordings: [['Welcome ', { parameter: 'name' }]],
        parameters,
        steps,
      };
      await share(ann.api, (await site.services.library.add(ann.id, lesson, [], new Map())).id);
      const plan = await plannerFor(bob.id);
      expect(await plan(`welcome ${written}`)).toMatchObject({ kind: 'choice' });
      expect(await plan(`Welcome ${other}`)).toBeUndefined();
    },
  );

  test('a shared routine can be read and found, without its pictures, and only its owner changes it', async () => {
    const [ann, bob] = await team();
    const own = await site.addRoutine(bob.id, 'Greet {name}');
    const routine = await site.addRoutine(ann.id, 'File a claim for {name}');
    await site.addRoutine(ann.id, 'File a complaint about {name}');
    const path = `/routines/${routine.id}`;
    expect([await listed(bob.api), (await bob.api.fetch('GET', path)).status]).toEqual([[own.id], 404]);

    await share(ann.api, routine.id);
    const seen = await bob.api.call('GET', path);
    expect(seen).toMatchObject({ visibility: 'team', ownerEmail: ann.email, version: 1 });
    expect([seen.steps[0].frameId, await picture(bob.api, routine)]).toEqual([undefined, 404]);
    expect(await listed(bob.api)).toEqual([routine.id, own.id]);
    expect(await listed(bob.api, `limit=1&cursor=${routine.id}`)).toEqual([own.id]);
    expect([await listed(bob.api, 'owner=me'), await listed(bob.api, 'owner=others')]).toEqual([
      [own.id],
      [routine.id],
    ]);
    expect(await listed(bob.api, 'q=file')).toEqual([routine.id]);
    for (const api of [bob.api, site.admin]) {
      expect((await api.fetch('PATCH', path, { visibility: 'private' })).status).toBe(403);
      expect((await api.fetch('DELETE', path)).status).toBe(403);
    }
  });

  test('retrieval never gives a private routine, even while its embedding is still filed as shared', async () => {
    const [ann, bob] = await team();
    const own = await site.addRoutine(bob.id, 'Greet {name}');
    const routine = await site.addRoutine(ann.id, 'File a claim for {name}');
    await site.addRoutine(ann.id, 'File a complaint about {name}');
    await share(ann.api, routine.id);
    await site.services.retrieval.embedPending();
    expect((await similar(bob.id)).sort()).toEqual([own.id, routine.id]);

    await site.services.library.edit(ann.id, routine.id, { visibility: 'private' });
    expect([await similar(bob.id), await listed(bob.api, 'q=claim')]).toEqual([[own.id], []]);
    expect(idsOf(await site.services.retrieval.withThoseOfSite(bob.id, [], 'https://wiki.example.com/'))).toEqual([
      own.id,
    ]);
    expect((await bob.api.fetch('POST', `/routines/${routine.id}/runs`)).status).toBe(404);
    expect(await similar(ann.id)).toContain(routine.id);
  });

  test("a teammate's wording takes no message from a routine or a command, and asks before it runs", async () => {
    const [ann, bob] = await team();
    const plan = await plannerFor(bob.id);
    const own = await site.addRoutine(bob.id, 'Pay the invoice of {name}');
    for (const wording of [
      'Pay the invoice of {name}',
      'Pay the invoice of {name} Hopper',
      'Go to github.com and search for {name}',
      'Explain {name}',
      'Order flowers for {name}',
    ]) {
      await share(ann.api, (await site.addRoutine(ann.id, wording, 'https://other.example/')).id);
    }
    expect(await plan('Pay the invoice of Grace Hopper')).toMatchObject({ kind: 'routine', use: { id: own.id } });
    expect(await plan('Go to github.com and search for cats')).toMatchObject({ kind: 'command' });
    expect(await plan('Explain this page')).toBeUndefined();
    expect(await plan('Order flowers for Grace')).toMatchObject({
      kind: 'choice',
      question: expect.stringContaining(`shared by ${ann.email}, on https://other.example with name “Grace”`),
    });
  });

  test("a leaver's routines go to someone else, with pictures and embeddings, and outlive the leaver", async () => {
    const [ann, bob] = await team();
    const routine = await site.addRoutine(ann.id, 'File a claim for {name}');
    await site.services.retrieval.embedPending();
    const handOver = (toUserId: string) => site.admin.fetch('POST', `/users/${ann.id}/hand-over`, { toUserId });
    expect([(await handOver(ann.id)).status, (await handOver('nobody')).status]).toEqual([400, 404]);
    expect(await (await handOver(bob.id)).json()).toEqual({ routines: 1 });
    expect([await listed(ann.api), await picture(ann.api, routine), await similar(ann.id)]).toEqual([[], 404, []]);

    await site.admin.call('DELETE', `/users/${ann.id}`);
    await site.services.retrieval.embedPending();
    expect([await picture(bob.api, routine), await similar(bob.id)]).toEqual([200, [routine.id]]);
    expect(await bob.api.call('PATCH', `/routines/${routine.id}`, { tags: ['mine'] })).toMatchObject({
      ownerId: bob.id,
    });
  });

  test('a routine that was handed over yields to commands and asks first, until it is edited', async () => {
    const [ann, bob] = await team();
    const plan = await plannerFor(bob.id);
    await site.addRoutine(ann.id, 'Go to github.com and search for {name}');
    const { id } = await site.addRoutine(ann.id, 'Order flowers for {name}');
    await site.admin.call('POST', `/users/${ann.id}/hand-over`, { toUserId: bob.id });
    expect(await plan('Go to github.com and search for cats')).toMatchObject({ kind: 'command' });
    expect(await plan('Order flowers for Grace')).toMatchObject({ question: expect.stringContaining('handed over') });
    const run = { id, ownerId: bob.id, routineId: id, via: 'routine', routine: { version: 1 } };
    await site.store.runs.insert(run as never);
    expect(await plan('Order flowers for Grace')).toMatchObject({ kind: 'routine' });
    await site.store.runs.remove({ id });
    await bob.api.call('PATCH', `/routines/${id}`, { tags: ['mine'] });
    expect(await plan('Order flowers for Grace')).toMatchObject({ kind: 'routine' });
  });

  test('a save or a deletion that fails leaves no picture without its routine', async () => {
    const [ann] = await team();
    const { routines, frames } = site.store;
    const pictures = async () => (await frames.page('', 1000)).filter(({ ownerId }) => ownerId === ann.id);
    vi.spyOn(routines, 'insert').mockRejectedValueOnce(new Error('No room.'));
    await expect(site.addRoutine(ann.id, 'Greet {name}')).rejects.toThrow('No room.');
    expect(await pictures()).toEqual([]);

    const { id } = await site.addRoutine(ann.id, 'Greet {name}');
    vi.spyOn(frames, 'removeOf').mockRejectedValueOnce(new Error('Away.'));
    await expect(site.services.library.remove(ann.id, id)).rejects.toThrow('Away.');
    await ann.api.call('DELETE', `/routines/${id}`);
    expect([await pictures(), await listed(ann.api)]).toEqual([[], []]);
  });

  test('of two edits from one reading, the second is refused and the first is kept', async () => {
    const [ann] = await team();
    const path = `/routines/${(await site.addRoutine(ann.id, 'Greet {name}')).id}`;
    const read = { 'if-match': (await ann.api.fetch('GET', path)).headers.get('etag')! };
    const edits = await Promise.all(['one', 'two'].map((tag) => ann.api.fetch('PATCH', path, { tags: [tag] }, read)));
    const [kept, refused] = edits.sort((one, other) => one.status - other.status);
    expect(await refused!.json()).toMatchObject({ status: 412, code: 'changed_meanwhile' });
    expect(await ann.api.call('GET', path)).toEqual(await kept!.json());
    expect((await ann.api.fetch('DELETE', path, undefined, read)).status).toBe(412);
    expect(
      (await ann.api.fetch('DELETE', path, undefined, { 'if-match': `W/${kept!.headers.get('etag')}` })).status,
    ).toBe(204);
  });
}
