import { parseSettings, type Routine, Settings } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { pino } from 'pino';
import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { startVoyage, voyageDown } from '../../../../test/stand-ins/voyage.ts';
import { createRetrieval, type RoutineSource } from './index.ts';
import { voyageBaseUrl } from './voyage.ts';

const voyage = await startVoyage();
afterAll(() => voyage.close());
beforeEach(() => voyage.script());
afterEach(() => expect(voyage.faults).toEqual([]));

function library(descriptions: string[], settings: Record<string, string> = voyage.settings) {
  const all: Routine[] = [];
  const vectors = new Map<Routine, number[]>();
  const add = (description: string, more = {}) =>
    all.push({ id: String(all.length), ownerId: 'ann', description, tags: [], steps: [], ...more } as never);
  const routines: RoutineSource = {
    list: async (ownerId) => all.filter((routine) => routine.ownerId === ownerId),
    nearest: async (ownerId, { vector }, limit) => {
      const score = (routine: Routine) =>
        vectors.get(routine)!.reduce((sum, value, at) => sum + value * vector[at]!, 0);
      const embedded = (await routines.list(ownerId)).filter((routine) => vectors.has(routine));
      return [embedded.sort((one, other) => score(other) - score(one)).slice(0, limit)];
    },
    lackingEmbedding: async (_, limit, ownerId) =>
      (ownerId ? await routines.list(ownerId) : all).filter((routine) => !vectors.has(routine)).slice(0, limit),
    saveEmbedding: async (routine, { vector }) => void vectors.set(routine, vector),
  };
  for (const description of descriptions) add(description);
  const retrieval = createRetrieval({
    settings: parseSettings(Settings, settings),
    routines,
    log: pino({ level: 'silent' }),
  });
  const described = (found: Routine[]) => found.map(({ description }) => description);
  return {
    add,
    vectors,
    embedPending: retrieval.embedPending,
    similar: (text: string, signal = new AbortController().signal) =>
      retrieval.similar('ann', text, signal).then(described),
    onSite: (url: string, ...found: number[]) =>
      retrieval
        .withThoseOfSite(
          'ann',
          found.map((index) => all[index]!),
          url,
        )
        .then(described),
    search: (words: string) => retrieval.search('ann', words).then(described),
  };
}

test('free places go to routines that start on the open site', async () => {
  const { add, onSite } = library([], {});
  const urls = [
    'http://wiki.test/a',
    'http://wiki.test:81/',
    'about:blank',
    'http://wiki.test/b',
    'http://wiki.test/c',
  ];
  for (const url of urls) add(url, { steps: [{ action: { type: 'navigate', url } }] });
  expect(await onSite('http://wiki.test/#x', 3)).toEqual([urls[3], urls[0], urls[4]]);
  expect(await onSite('http://wiki.test/', 1, 2)).toEqual([urls[1], urls[2], urls[0]]);
  expect(await onSite('about:blank')).toEqual([]);
});

const some = ['Order pizza', 'Book vacation', 'Create note', 'Delete note', 'Pay the invoice'];

test('finds three by meaning among many, in the order of the reranker', async () => {
  const filler = Array.from({ length: 70 }, (_, index) => `Open report ${index}`);
  const { similar, embedPending, vectors } = library([...filler, ...some]);
  await embedPending();
  expect(vectors.size).toBe(75);
  expect(voyage.requests).toMatchObject(Array(3).fill({ model: 'voyage-4', input_type: 'document' }));

  voyage.script();
  expect(await similar('jot memo')).toEqual(['Create note', 'Delete note', expect.any(String)]);
  expect(voyage.requests).toMatchObject([{ input_type: 'query' }, { model: 'rerank-3', top_k: 3 }]);

  voyage.script(({ route }) =>
    route === 'rerank' ? { status: 200, body: { data: [{ index: 1 }, { index: 0 }] } } : undefined,
  );
  expect(await similar('jot memo')).toEqual(['Delete note', 'Create note']);
});

test('a routine that still lacks its embedding is found by meaning', async () => {
  const { similar, embedPending, add } = library(some);
  await embedPending();
  add('Cancel vacation');
  expect(await similar('no holiday')).toContain('Cancel vacation');
});

test.each([
  ['is down', voyageDown],
  ['limits the rate', { status: 429, body: { detail: 'Slow down.' } }],
  ['sends nonsense', { status: 200, body: { data: [{ index: 7 }] } }],
  ['hangs up', 'drop' as const],
])('keywords serve when Voyage %s, and the embeddings come later', async (_, outcome) => {
  const { similar, embedPending, vectors } = library(some);
  voyage.script(() => outcome);
  await embedPending();
  expect(await similar('Please create the notes')).toEqual(['Create note', 'Delete note']);
  expect([vectors.size, voyage.requests.length]).toEqual([0, 2]);

  voyage.script();
  await embedPending();
  expect(vectors.size).toBe(some.length);
});

test('the nearest still serve when only the reranker is down', async () => {
  const { similar, embedPending } = library(some);
  await embedPending();
  voyage.script(({ route }) => (route === 'rerank' ? voyageDown : undefined));
  expect((await similar('jot memo'))[0]).toBe('Create note');
});

test('Voyage is not asked for a user with no routines', async () => {
  const { similar, add } = library([]);
  add('Create note', { ownerId: 'bob' });
  expect(await similar('Create note')).toEqual([]);
  expect(voyage.requests).toEqual([]);
});

test('an abort is not taken for an outage', async () => {
  const stop = new AbortController();
  voyage.script(() => (stop.abort('stopped'), 'hang'));
  await expect(library(some).similar('Create note', stop.signal)).rejects.toBe('stopped');
});

test('embedding runs one pass at a time, and misses no routine saved during one', async () => {
  const { embedPending, add } = library(['Order pizza']);
  const later: Promise<void>[] = [];
  voyage.script(() => {
    if (later.length > 0) return;
    add('Create note');
    later.push(embedPending(), embedPending());
  });
  await embedPending();
  await Promise.all(later);
  expect(voyage.requests).toMatchObject([{ input: ['Order pizza'] }, { input: ['Create note'] }]);
});

test('with no key, common words match nothing', async () => {
  expect(await library(some, {}).similar("What's on the screen?")).toEqual([]);
});

test.each([
  ['inv', ['Pay the invoice', 'Check mail']],
  ['billing', ['Check mail']],
  ['delete NOTE', ['Delete note', 'Create note']],
  ['cafe', ['Réserver un café']],
  ['заме', ['Создать заметку']],
  ['天気', ['東京の天気を調べる']],
  ['github', ['Check mail']],
  ['(*', []],
])('searching for %s', async (words, found) => {
  const { search, add } = library([...some, 'Réserver un café', 'Создать заметку', '東京の天気を調べる']);
  add('Check mail', { tags: ['billing'], steps: [{ summary: 'Open https://github.com/invoices' }] });
  expect(await search(words)).toEqual(found);
  expect(voyage.requests).toEqual([]);
});

test('a routine is found by its own description, whatever else that holds', async () => {
  const word = fc.constantFrom('constructor', 'the', 'naïve', 'Привет', '日本語', 'สวัสดี', 'हिन्दी', 'مرحبا', '42');
  const property = fc.asyncProperty(word, fc.string({ unit: 'grapheme' }), async (known, rest) => {
    const description = `${known} ${rest}`;
    expect(await library([description], {}).search(description)).toEqual([description]);
  });
  await fc.assert(property, { seed: 1 });
});

test('an Atlas key goes to MongoDB', () => {
  expect([voyageBaseUrl('al-1'), voyageBaseUrl('pa-1')]).toEqual([
    'https://ai.mongodb.com/v1',
    'https://api.voyageai.com/v1',
  ]);
});
