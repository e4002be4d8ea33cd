import { hash, randomUUID } from 'node:crypto';
import { isBatchAtRest, ProblemError, type StoredRun, type StoredSession } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import { BatchRecords } from '../../services/agent/src/batches/batch-records.ts';
import { drive } from '../../services/agent/src/batches/driver.ts';
import { rowId, RowRecords } from '../../services/agent/src/batches/row-records.ts';
import { reopened } from '../../services/agent/src/batches/transitions.ts';
import type { Workshop } from '../../services/agent/src/batches/workshop.ts';
import { MemoryBus } from '../../services/agent/src/bus/memory-bus.ts';
import { guarded } from '../../services/agent/src/store/faults.ts';
import type { Store } from '../../services/agent/src/store/store.ts';
import { storeKinds } from '../support/stores.ts';
import { addBatch } from './stored.ts';

const kinds = await storeKinds('The batch simulation');
const turn = () => new Promise(setImmediate);

function dice(seed: number) {
  let thrown = 0;
  return (chance: number) => parseInt(hash('md5', `${seed} ${thrown++}`).slice(0, 8), 16) < chance * 2 ** 32;
}

/** Browsers and a site, which outlive any driver. A run takes a few turns, and writes in the middle. */
function createWorld(happens: (chance: number) => boolean, room = Infinity) {
  const sessions = new Map<string, StoredSession>();
  const runs = new Map<string, StoredRun>();
  const received: number[] = [];
  const live = () => [...sessions.values()].filter(({ status }) => status === 'ready');
  const isGoing = ({ status }: StoredRun) => status === 'running';

  function end(key: string, lost: boolean) {
    sessions.get(key)!.status = 'ended';
    for (const run of [...runs.values()].filter((each) => each.sessionKey === key && isGoing(each))) {
      const error = { code: 'browser_lost', message: 'Lost.' };
      Object.assign(run, lost ? { status: 'failed', error } : { status: 'stopped' });
    }
  }

  async function play(run: StoredRun, number: number) {
    const steps = [
      () => Object.assign(run, { steps: [{ status: 'done' }] }),
      () => Object.assign(run, { changingSteps: ['save'] }),
      () => received.push(number),
      () => Object.assign(run, { status: 'succeeded' }),
    ];
    for (const step of steps) {
      do await turn();
      while (happens(0.5));
      if (isGoing(run)) step();
    }
  }

  const workshop = {
    handsOver: false,
    lifetimeSeconds: 0,
    obstacle: async () => undefined,
    liveSessions: async () => structuredClone(live()),
    session: async (key) => structuredClone(sessions.get(key)),
    async openSession() {
      if (live().length >= room) throw new ProblemError('too_many_sessions', 'No room.');
      const id = randomUUID();
      sessions.set(id, { id, name: id, status: 'ready' } as StoredSession);
      return structuredClone(sessions.get(id)!);
    },
    endSession: async ({ id }) => end(id, false),
    run: async (id) => structuredClone(runs.get(id)),
    async startRun(_batch, { runId: id, sessionKey, number }) {
      if (!runs.has(id)) {
        if (sessions.get(sessionKey)!.status !== 'ready') throw new ProblemError('session_over', 'Over.');
        const isBusy = [...runs.values()].some((run) => run.sessionKey === sessionKey && isGoing(run));
        if (isBusy) throw new ProblemError('session_busy', 'Busy.');
        runs.set(id, {
          id,
          sessionKey,
          status: 'running',
          message: '',
          steps: [],
          outputs: {},
        } as unknown as StoredRun);
        void play(runs.get(id)!, number);
      }
      return structuredClone(runs.get(id)!);
    },
    whenChanged: ({ id }) => turn().then(() => structuredClone(runs.get(id)!)),
    mayBeChangedByHand: async () => false,
    markInUse: async () => undefined,
    dropPictures: async () => undefined,
  } satisfies Partial<Workshop>;
  return {
    workshop: workshop as unknown as Workshop,
    sessions,
    received,
    live,
    loseAll: () => live().forEach(({ id }) => end(id, true)),
  };
}

type World = ReturnType<typeof createWorld>;

/** With no lease. `around` comes before and after each call that it makes. */
function replica(store: Store, { workshop }: World, around = async () => {}) {
  const guard = async (call: () => Promise<unknown>) => {
    await around();
    const result = await call();
    await around();
    return result;
  };
  const records = new BatchRecords(guarded(store.batches, guard), new MemoryBus(), () => {});
  const parts = {
    records,
    rows: new RowRecords(guarded(store.batchRows, guard)),
    workshop: { ...guarded(workshop, guard), markInUse: () => {} },
    fillFromSource: async () => {},
  };
  const never = new AbortController().signal;
  return (id: string, draining = never) => drive(parts, id, { draining, leaving: never });
}

const queuedRows = (count: number) => Array.from({ length: count }, () => ({}));

describe.for(kinds)('on $name', ({ name, newPlace }) => {
  test('storing rows again adds those that are missing, and leaves the others as they are', async () => {
    const store = await newPlace().open();
    const { id } = await addBatch(store, {}, [{ status: 'succeeded' }]);
    const [first] = await store.batchRows.find({ where: { batchId: id } });
    await new RowRecords(store.batchRows).add(
      [1, 2].map((number) => ({ ...first!, id: rowId(id, number), number, status: 'queued' })),
    );
    expect(await store.batchRows.find({ where: { batchId: id } })).toMatchObject([
      { status: 'succeeded' },
      { status: 'queued' },
    ]);
    await store.close();
  });

  test('drivers that overlap, stall and crash run no row twice, and lose none', async () => {
    const store = await newPlace().open();
    const seen = { takeovers: 0, crashes: 0, unknown: 0 };
    // It goes on until each kind of trouble has come up.
    for (let seed = 1; seed <= (name === 'SQLite' ? 40 : 3) || Math.min(...Object.values(seen)) === 0; seed++) {
      const happens = dice(seed);
      const world = createWorld(happens);
      const { id } = await addBatch(store, { browsers: 1 + (seed % 3) }, queuedRows(20));
      const crash = new ProblemError('unavailable', 'Crashed.');

      const drivers: Promise<void>[] = [];

      /** At any call it may die, or hang while a rival takes over, and then go on as if it still had the batch. */
      function launch(wakeRival = () => {}) {
        let isDead = false;
        const driveOnce = replica(store, world, async () => {
          if (happens(0.05)) wakeRival();
          if (!isDead && happens(0.01)) {
            seen.takeovers++;
            await new Promise<void>((wake) => launch(wake));
          }
          if (!isDead && happens(0.008)) {
            isDead = true;
            seen.crashes++;
            if (happens(0.4)) world.loseAll();
          }
          if (isDead) throw crash;
        });
        drivers.push(
          driveOnce(id)
            .catch((error) => expect(error).toBe(crash))
            .finally(wakeRival),
        );
      }

      while (!(await store.batches.get(id))!.finishedAt) {
        await store.batches.update(id, (batch) =>
          isBatchAtRest(batch) ? { ...batch, ...reopened(batch) } : undefined,
        );
        launch();
        while (drivers.length > 0) await drivers.pop();
      }

      const rows = await store.batchRows.find({ where: { batchId: id } });
      const numbers = (status: string) => rows.filter((row) => row.status === status).map(({ number }) => number);
      const [succeeded, failed, unknown] = [numbers('succeeded'), numbers('failed'), numbers('unknown')];
      expect(world.received, `seed ${seed}`).toEqual([...new Set(world.received)]);
      expect(world.received.filter((number) => !unknown.includes(number)).sort(), `seed ${seed}`).toEqual(
        succeeded.sort(),
      );
      const counts = { succeeded: succeeded.length, failed: failed.length, unknown: unknown.length, queued: 0 };
      expect((await store.batches.get(id))!.counts, `seed ${seed}`).toMatchObject(counts);
      seen.unknown += unknown.length;
    }
    await store.close();
  });
});

describe('one driver', async () => {
  const store = await kinds[0]!.newPlace().open();

  test('makes as many calls for a late row as for an early one, and changes browsers on the way', async () => {
    const callsFor = async (count: number) => {
      const world = createWorld(() => false);
      const { id } = await addBatch(store, {}, queuedRows(count));
      let calls = 0;
      await replica(store, world, async () => void calls++)(id);
      expect(world.received).toHaveLength(count);
      expect(world.live()).toEqual([]);
      return {
        perRow: calls / count,
        browsers: world.sessions.size,
        bytes: JSON.stringify(await store.batches.get(id)).length,
      };
    };
    const [few, many] = [await callsFor(30), await callsFor(250)];
    expect([few.browsers, many.browsers]).toEqual([1, 2]);
    expect(many.perRow).toBeLessThanOrEqual(few.perRow);
    expect(many.bytes).toBeLessThan(few.bytes + 100);
  });

  test('opens no more browsers than it has rows for, or room for', async () => {
    for (const [count, room, browsers] of [
      [2, 9, 2],
      [12, 9, 5],
      [12, 2, 2],
    ] as const) {
      const world = createWorld(() => false, room);
      const { id } = await addBatch(store, { browsers: 5 }, queuedRows(count));
      await replica(store, world)(id);
      expect(world.sessions.size).toBe(browsers);
      expect(await store.batches.get(id)).toMatchObject({ status: 'succeeded' });
    }
  });

  test('that drains finishes the rows under way and takes no other', async () => {
    const world = createWorld(() => false);
    const { id } = await addBatch(store, { browsers: 2 }, queuedRows(10));
    const draining = new AbortController();
    await replica(store, world, async () => void (world.received.length > 0 && draining.abort()))(id, draining.signal);
    const { status, counts } = (await store.batches.get(id))!;
    expect([status, counts.succeeded, counts.queued]).toEqual([
      'running',
      world.received.length,
      10 - world.received.length,
    ]);
    expect(counts.succeeded).toBeLessThanOrEqual(2);
  });

  test('pauses when browser after browser is lost before its row, and spends no row on that', async () => {
    const world = createWorld(() => false);
    const { id } = await addBatch(store, {}, queuedRows(10));
    await replica(store, world, async () => world.loseAll())(id);
    expect(await store.batches.get(id)).toMatchObject({
      status: 'paused',
      pausedBecause: 'failures',
      counts: { queued: 10 },
    });
  });
});
