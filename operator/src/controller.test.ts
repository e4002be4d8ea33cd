import { inUseUntilAnnotation } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiServer, noFaults, seededRandom, sleep } from '../../test/stand-ins/api-server.ts';
import { exitedStatus, operatorSettings, readyStatus, templateData } from '../../test/support/operator.ts';
import { Controller } from './controller.ts';
import { isWarm, sessionOf } from './pods/labels.ts';
import { isOver } from './sessions/status.ts';

const poolSize = 5;
const idleSeconds = 15;
const settings = operatorSettings({
  WL_WARM_BROWSERS: poolSize,
  WL_IDLE_SECONDS: idleSeconds,
  WL_KEEP_ENDED_SECONDS: 5,
});
const log = pino({ level: 'silent' });
const advance = vi.advanceTimersByTimeAsync;

vi.setConfig({ testTimeout: 120_000 });
beforeEach(() => void vi.useFakeTimers({ now: Date.UTC(2030, 0) }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** The real controller, on a cluster whose kubelet starts each pod within three seconds. */
function simulate(seed: number, crashRate = 0) {
  const random = seededRandom(seed);
  vi.spyOn(Math, 'random').mockImplementation(random);
  const server = new ApiServer(random);
  server.configMaps.create({ metadata: { name: 'wl' }, data: templateData() });
  /** The UIDs of pods that the simulation broke. No other pod may fail a session. */
  const harmed = new Set<string>();
  server.pods.listeners.add(async (before, pod) => {
    if (before) return;
    await sleep(500 + random() * 2500);
    const { name, uid } = pod.metadata;
    if (server.pods.items.get(name)?.metadata.uid !== uid) return;
    if (random() < crashRate) harmed.add(uid);
    server.pods.update(name, (now) => ({
      ...now,
      status: harmed.has(uid) ? exitedStatus({ exitCode: 1 }) : readyStatus,
    }));
  });

  let term = new AbortController();
  function start() {
    term = new AbortController();
    new Controller(
      server.connect(term.signal),
      settings,
      { sessionStarted() {}, reconcileFailed() {} },
      log,
      term.signal,
    );
  }
  start();
  const open = (name: string) => server.sessions.create({ metadata: { name }, spec: { owner: 'ada@example.com' } });
  const warm = () => [...server.pods.items.values()].filter(isWarm);
  return { random, server, harmed, start, term: () => term, open, warm };
}

/** Checks each write as the server applies it. */
function watchInvariants({ server, harmed, warm }: ReturnType<typeof simulate>) {
  const seen = { broken: [] as string[], ready: 0, failed: 0, twoPods: 0, mostWarm: 0 };
  const must = (holds: unknown, what: string) => holds || seen.broken.push(what);
  const sessionByPod = new Map<string, string>();

  server.pods.listeners.add((before, pod) => {
    if (!pod) return;
    const [was, session] = [sessionOf(before), sessionOf(pod)];
    must(!was || was.uid === session?.uid, 'a pod was claimed twice');
    if (!before) seen.mostWarm = Math.max(seen.mostWarm, warm().length);
    if (session && !was) {
      const live = [...server.pods.items.values()].filter(
        (other) => sessionOf(other)?.uid === session.uid && !other.metadata.deletionTimestamp,
      );
      if (live.length > 1) seen.twoPods++;
    }
  });
  server.sessions.listeners.add((before, session) => {
    if (!session?.status || before.status === session.status) return;
    const { phase, reason, pod } = session.status;
    must(!isOver(before.status), 'a session that was over changed');
    must(!(before.status?.phase === 'Ready' && phase === 'Starting'), 'a phase went back');
    must(!before.status?.pod || before.status.pod.uid === pod?.uid, 'a pod was replaced');
    if (pod) {
      must((sessionByPod.get(pod.uid) ?? session.metadata.uid) === session.metadata.uid, 'a pod has two sessions');
      sessionByPod.set(pod.uid, session.metadata.uid);
    }
    must(phase !== 'Failed' || harmed.has(pod?.uid), 'a healthy session failed');
    const usedUntil = Date.parse(session.metadata.annotations?.[inUseUntilAnnotation]) || 0;
    must(reason !== 'Idle' || Date.now() >= usedUntil + idleSeconds * 1000, 'a session in use was ended');
    if (phase === 'Ready' && before.status?.phase !== 'Ready') seen.ready++;
    if (phase === 'Failed') seen.failed++;
  });
  return seen;
}

/** 1,000 sessions come, are used and go, while the network fails, pods die and the operator is replaced. */
async function storm(cluster: ReturnType<typeof simulate>, handoverMilliseconds: number) {
  const { random, server, harmed } = cluster;
  const seen = watchInvariants(cluster);
  const any = (items: Map<string, any>) => [...items.values()][Math.floor(random() * items.size)]?.metadata;
  server.faults = { lostRequest: 0.03, lostReply: 0.08, lateRequest: 0.03, deadWatch: 0.01, lagMilliseconds: 4000 };

  // With a negative handover, two leaders overlap.
  let restarts = 0;
  let restartAt = Infinity;
  for (let opened = 0; opened < 1000; await advance(random() * 400)) {
    for (let burst = random() < 0.02 ? 12 : Math.round(random() * 0.8); burst > 0 && opened < 1000; burst--) {
      // Names recur, so a deleted session's successor meets what it left behind.
      const name = `session-${Math.floor(random() * 300)}`;
      if (server.sessions.items.has(name)) server.sessions.remove(name);
      cluster.open(name);
      opened++;
    }
    const session = any(server.sessions.items);
    const pod = any(server.pods.items);
    if (session && random() < 0.05) server.sessions.remove(session.name);
    else if (session)
      server.sessions.patch(session.name, { annotations: { [inUseUntilAnnotation]: new Date().toISOString() } });
    if (pod && random() < 0.06) {
      harmed.add(pod.uid);
      if (random() < 0.5) server.deletePod(pod.name);
      else server.pods.remove(pod.name);
    }
    if (random() < 0.02) server.configMaps.update('wl', (map) => ({ ...map, data: templateData(`browser:${opened}`) }));
    if (Date.now() >= restartAt) {
      restartAt = Infinity;
      cluster.start();
    } else if (restartAt === Infinity && random() < 0.02) {
      const term = cluster.term();
      if (handoverMilliseconds > 0) term.abort();
      else setTimeout(() => term.abort(), -handoverMilliseconds);
      restarts++;
      if (handoverMilliseconds > 0) restartAt = Date.now() + handoverMilliseconds;
      else cluster.start();
    }
  }
  if (restartAt < Infinity) await advance(handoverMilliseconds).then(cluster.start);
  server.faults = { ...noFaults, lagMilliseconds: 1000 };
  server.configMaps.update('wl', (map) => ({ ...map, data: templateData('browser:last') }));
  // Less than the resync interval, so that it cannot cover for a missed wake-up.
  await advance(240_000);

  expect([...new Set(seen.broken)]).toEqual([]);
  expect([...server.sessions.items.keys()]).toEqual([]);
  const left = [...server.pods.items.values()].map((pod) => [isWarm(pod), pod.spec.containers[0].image]);
  expect(left).toEqual(Array(poolSize).fill([true, 'browser:last']));
  // The storm was one, and most sessions came through it.
  expect(restarts).toBeGreaterThan(10);
  expect(seen.failed).toBeGreaterThan(20);
  expect(seen.ready).toBeGreaterThan(700);
  return seen;
}

test('no pod is claimed twice, doubled or leaked in a storm of 1,000 sessions', async () => {
  // The Lease leaves five seconds between one leader's last request and the next one's first.
  const { twoPods, mostWarm } = await storm(simulate(1, 0.01), 5000);
  expect(twoPods).toBe(0);
  expect(mostWarm).toBeLessThanOrEqual(poolSize + 1);
});

test('no pod is shared or leaked under a tight quota, even if a former leader goes on acting', async () => {
  const cluster = simulate(4, 0.01);
  cluster.server.podQuota = 68;
  await storm(cluster, -4000);
  expect(cluster.server.events.map(({ reason }) => reason)).toContain('QuotaExceeded');
});

test('a warm start is two writes, and all else comes after them', async () => {
  const { server, open } = simulate(1);
  await advance(10_000);
  server.requests.length = 0;
  let untilReady: string[] | undefined;
  server.sessions.listeners.add((_before, session) => {
    if (session.status?.phase === 'Ready') untilReady ??= [...server.requests];
  });
  open('one');
  await advance(450);
  expect(server.requests).not.toContain('create pod');
  await advance(5000);
  expect(untilReady).toEqual(['patch pod', 'write status']);
  expect(server.requests.slice(2).sort()).toEqual(['create pod', 'patch session', 'record event']);
});

test('a changed template replaces warm pods only', async () => {
  const { server, open, warm } = simulate(1);
  await advance(5000);
  open('one');
  await advance(1000);
  server.configMaps.update('wl', (map) => ({ ...map, data: templateData('browser:2') }));
  await advance(5000);
  expect(warm().map((pod) => pod.spec.containers[0].image)).toEqual(Array(poolSize).fill('browser:2'));
  const { status } = server.sessions.items.get('one');
  expect(status.phase).toBe('Ready');
  expect(server.pods.items.get(status.pod.name).spec.containers[0].image).toBe('browser:1');
});

test.each([
  ['pods that crash', 1, Infinity],
  ['a full quota', 0, 0],
])('%s cost the pool few creates', async (_what, crashRate, podQuota) => {
  const { server } = simulate(1, crashRate);
  Object.assign(server, { podQuota, faults: { ...noFaults, lagMilliseconds: 2000 } });
  await advance(600_000);
  const creates = server.requests.filter((request) => request === 'create pod').length;
  expect(creates).toBeGreaterThan(poolSize);
  expect(creates).toBeLessThan(60);
});

test('a session that a quota holds up starts once there is room', async () => {
  const { server, open } = simulate(1);
  server.podQuota = 1;
  open('first');
  await advance(4000);
  open('second');
  await advance(4000);
  expect(server.sessions.items.get('second').status).toMatchObject({ phase: 'Starting', reason: 'QuotaExceeded' });
  server.sessions.remove('first');
  await advance(14_000);
  expect(server.sessions.items.get('second').status.phase).toBe('Ready');
});
