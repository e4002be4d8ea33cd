import { randomBytes } from 'node:crypto';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ProblemError, type StoredSession } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { storeKinds, testAuthOptions } from '../../../../test/support/stores.ts';
import type { PodClient } from '../browsers/pod-client.ts';
import { MemoryBus } from '../bus/memory-bus.ts';
import { eraseUserData } from '../retention/erase-user.ts';
import { sweepFiles } from '../retention/sweep.ts';
import { KnownSecrets } from '../secrets/known-secrets.ts';
import { EventLog } from '../sessions/event-log.ts';
import { backUp } from '../store/backup/back-up.ts';
import { restore } from '../store/backup/restore.ts';
import { plainName } from './names.ts';
import { SessionFiles } from './session-files.ts';
import { UserFiles } from './user-files.ts';

const mebibyte = 2 ** 20;
const limits = { WL_MAX_FILE_BYTES: 20 * mebibyte, WL_MAX_FILE_BYTES_PER_USER: 100 * mebibyte };
const session = { id: 'key', name: 's-1', ownerId: 'ann', status: 'ready' } as StoredSession;
const kinds = await storeKinds('The file tests');

function* inPieces(bytes: Buffer, size = 70_001) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

/** The routes of a browser process that holds one download. */
function holding(bytes: Buffer, id = 'download') {
  const file = { id, name: 'invoice.pdf', mediaType: 'application/pdf', bytes: bytes.length };
  const held = new Set([id]);
  let fetches = 0;
  const pod = {
    downloads: async () => [...held].map(() => ({ file })),
    async download() {
      if (!held.has(id)) throw new ProblemError('not_found', '');
      return Readable.from(inPieces(bytes, 50_000 + 777 * ++fetches));
    },
    deleteDownload: async () => void held.delete(id),
  } as unknown as PodClient;
  return { file, held, pod, event: { type: 'download', file } as const };
}

describe.each(kinds)('$name', ({ newPlace }) => {
  async function open(more = {}, place = newPlace()) {
    const store = await place.open();
    onTestFinished(() => store.close());
    const files = new UserFiles(store, { ...limits, ...more });
    const events = new EventLog(store, new MemoryBus());
    const secrets = { known: async () => new KnownSecrets([], []) };
    return {
      store,
      files,
      replica: (pod: PodClient) => new SessionFiles({ files, events, secrets, pod: async () => pod }),
      announced: async () => (await events.after(session.id, 0, 10)).map(({ type }) => type),
      content: async (id: string) => buffer((await files.read('ann', id)).bytes),
    };
  }

  test('keeps files of any size byte for byte, for their owner alone', async () => {
    const { files, content } = await open();
    for (const size of [0, 1, mebibyte, 17 * mebibyte + 1]) {
      const bytes = randomBytes(size);
      const file = await files.add('ann', 'a.bin', inPieces(bytes));
      expect(file.bytes).toBe(size);
      expect((await content(file.id)).equals(bytes)).toBe(true);
      await expect(files.read('bob', file.id)).rejects.toMatchObject({ code: 'not_found' });
      await expect(files.resolve('bob', file.id)).rejects.toMatchObject({ code: 'invalid_arguments' });
    }
  });

  test('refuses a file past either limit without reading on, and keeps nothing of it or of one cut short', async () => {
    const { files, store } = await open({ WL_MAX_FILE_BYTES: 2 * mebibyte, WL_MAX_FILE_BYTES_PER_USER: 3 * mebibyte });
    function* endless() {
      for (;;) yield Buffer.alloc(65_536);
    }
    function* cut() {
      yield Buffer.alloc(mebibyte + 5);
      throw new Error('hung up');
    }
    await expect(files.add('ann', 'a', endless())).rejects.toMatchObject({ code: 'too_large' });
    await expect(files.add('ann', 'a', cut(), { bytes: 3 * mebibyte })).rejects.toMatchObject({ code: 'too_large' });
    await expect(files.add('ann', 'a', cut())).rejects.toThrow('hung up');
    expect([await store.files.count({}), await store.chunks.bytesOf('ann', '')]).toEqual([0, 0]);

    const two = [Buffer.alloc(2 * mebibyte)];
    const first = await files.add('ann', 'a', two);
    await expect(files.add('ann', 'b', two)).rejects.toMatchObject({ code: 'no_room_for_file' });
    await files.add('bob', 'b', two);
    await files.remove(first);
    await files.add('ann', 'b', two);
  });

  test('finds a file by its name in any case, unless that name has different bytes', async () => {
    const { files } = await open();
    await files.add('ann', 'Résumé.pdf', [Buffer.from('one')]);
    const again = await files.add('ann', 'Résumé.pdf', [Buffer.from('one')]);
    expect((await files.resolve('ann', ' résumé.PDF'.normalize('NFD'))).id).toBe(again.id);
    await files.add('ann', 'résumé.pdf', [Buffer.from('two')]);
    await expect(files.resolve('ann', 'Résumé.pdf')).rejects.toThrow('You have 3 files called');
    expect((await files.resolve('ann', again.id)).id).toBe(again.id);
  });

  test('a download that several replicas see at once is stored and announced once', async () => {
    const { replica, announced, content, store } = await open();
    const bytes = randomBytes(3 * mebibyte + 9);
    const { pod, file, held, event } = holding(bytes);
    const [kept] = await Promise.all([
      replica(pod).keep(session, { file }, pod),
      replica(pod).copy(session, event, pod),
      replica(pod).keepRemaining(session),
    ]);
    await replica(pod).copy(session, event, pod);
    expect([kept, await announced(), held.size]).toEqual([file, ['download.finished'], 0]);
    expect((await content(file.id)).equals(bytes)).toBe(true);
    expect(await store.chunks.bytesOf('ann', '')).toBe(bytes.length);
  });

  test("a download with no room, or with another's id, is announced as failed", async () => {
    const { replica, announced, files } = await open({ WL_MAX_FILE_BYTES_PER_USER: 10 });
    const bobs = await files.add('bob', 'a', [Buffer.from('his')]);
    for (const { pod, event, held } of [holding(randomBytes(11)), holding(Buffer.from('new'), bobs.id)]) {
      await replica(pod).copy(session, event, pod);
      expect(held.size).toBe(0);
    }
    expect(await announced()).toEqual(['download.failed', 'download.failed']);
    expect(String(await buffer((await files.read('bob', bobs.id)).bytes))).toBe('his');
  });

  test('old downloads and leftovers are swept, and uploads go only with their user', async () => {
    const { files, store } = await open();
    const add = async (name: string, fields: object) => {
      const { id } = await files.add('ann', name, [Buffer.from('x')]);
      await store.files.update(id, (file) => ({ ...file, ...fields }));
    };
    const createdAt = new Date(Date.now() - 3 * 86_400_000).toISOString();
    await add('old upload', { createdAt });
    await add('old download', { createdAt, source: 'download' });
    await add('new download', { source: 'download' });
    await add('cut short', { createdAt, state: 'partial' });
    await add('arriving', { state: 'partial' });
    await files.add('bob', 'his', [Buffer.from('x')]);
    const left = async () => (await store.files.find({ where: {} })).map(({ name }) => name);

    await sweepFiles(store, 2, new AbortController().signal);
    expect(await left()).toEqual(['old upload', 'new download', 'arriving', 'his']);
    await eraseUserData(store, 'ann');
    expect([await left(), await store.chunks.bytesOf('ann', '')]).toEqual([['his'], 0]);
  });

  test.each(kinds)('a backup carries files to $name', async (target) => {
    const [from, to] = [await open(), await open({}, target.newPlace())];
    const bytes = randomBytes(mebibyte + 3);
    const { id } = await from.files.add('ann', '契約.pdf', [bytes]);
    const output = new PassThrough();
    const [archive] = await Promise.all([buffer(output), backUp(from.store, testAuthOptions, output)]);
    await restore(to.store, testAuthOptions, Readable.from([archive]));
    expect((await to.files.resolve('ann', '契約.pdf')).id).toBe(id);
    expect((await to.content(id)).equals(bytes)).toBe(true);
  });
});

test('a name is never a path, and keeps its ending when it is cut', async () => {
  expect(['../../etc/passwd', 'C:\\a\\b.txt', '..', 'a\u202Efdp.exe'].map(plainName)).toEqual([
    'passwd',
    'b.txt',
    'file',
    'afdp.exe',
  ]);
  expect(plainName(`${'長'.repeat(300)}.pdf`)).toBe(`${'長'.repeat(78)}.pdf`);
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), async (given) => {
      expect(plainName(given)).toMatch(/^[^/\\\p{Cc}]+$/u);
      expect(Buffer.byteLength(plainName(given))).toBeLessThanOrEqual(240);
    }),
    { seed: 6 },
  );
});
