import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Collection, seededRandom, sleep } from '../../../test/stand-ins/api-server.ts';
import { Election, Term } from './election.ts';

const advance = vi.advanceTimersByTimeAsync;
beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

function replica(leases: Collection, identity: string) {
  const state = { cutOff: false, replyMilliseconds: 10, terms: [] as Term[] };
  async function call(effect: () => any) {
    await sleep(10);
    if (state.cutOff) throw new Error('No route.');
    const reply = effect();
    await sleep(state.replyMilliseconds);
    return reply;
  }
  const api = {
    read: () => call(() => leases.items.get('wl')),
    write: (lease: any) =>
      call(() =>
        lease.metadata
          ? leases.update('wl', () => lease, { resourceVersion: lease.metadata.resourceVersion })
          : leases.create({ ...lease, metadata: { name: 'wl' } }),
      ),
  };
  const election = new Election(api, identity, pino({ level: 'silent' }));
  const stopping = new AbortController();
  void election.run(stopping.signal, (term) => state.terms.push(term)).then(() => election.release());
  return Object.assign(state, {
    election,
    stop: () => stopping.abort(),
    leads: () => state.terms.some((term) => term.live),
  });
}

async function pair() {
  const leases = new Collection();
  const [a, b] = [replica(leases, 'a'), replica(leases, 'b')];
  await advance(60_000);
  expect([a.terms.length, a.leads(), b.terms.length]).toEqual([1, true, 0]);
  return { leases, a, b };
}

test('a leader that stops hands over without waiting for the lease to expire', async () => {
  const { a, b } = await pair();
  a.stop();
  await advance(2500);
  expect([a.leads(), b.leads()]).toEqual([false, true]);
});

test('a leader that is cut off stops well before the other starts', async () => {
  const { a, b } = await pair();
  a.cutOff = true;
  await advance(10_000);
  expect([a.terms[0].signal.aborted, a.election.inTouch, b.leads()]).toEqual([true, false, false]);
  await advance(3000);
  expect(b.leads()).toBe(false);
  await advance(7000);
  expect(b.leads()).toBe(true);
});

test('two never lead at once, whatever the network does, and even if the lease is deleted', async () => {
  const { leases, a, b } = await pair();
  const random = seededRandom(1);
  for (let tick = 0; tick < 2000; tick++) {
    const victim = random() < 0.5 ? a : b;
    if (random() < 0.08) Object.assign(victim, { cutOff: random() < 0.4, replyMilliseconds: random() * 3000 });
    if (random() < 0.02 && !a.cutOff && !b.cutOff && leases.items.has('wl')) leases.remove('wl');
    await advance(500);
    expect(a.leads() && b.leads()).toBe(false);
  }
  expect(Math.min(a.terms.length, b.terms.length)).toBeGreaterThan(3);
});

test('a process that was frozen past its term sends nothing, though no timer has fired', () => {
  const term = new Term();
  term.extend(performance.now() + 10_000);
  term.check();
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 10_000);
  expect(() => term.check()).toThrow('no longer leads');
});
