import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { List, Run, Session } from '@watch-and-learn/contracts';
import { WebSocket } from 'ws';
import { build } from '../../scripts/build/build.ts';
import { Refusal, request, Unreachable } from '../../services/cli/src/api/client.ts';
import { CommandError } from '../../services/cli/src/command.ts';
import { ensureInstalled } from '../../services/cli/src/system/install.ts';
import { browserPackages } from '../../services/cli/src/system/packages.ts';
import { writeResults } from '../results.ts';
import { SoakedService } from './service.ts';
import { startTill } from './till.ts';
import { faultsIn, memoryTrend } from './verdict.ts';

const shareWithKill = 0.25;
/** Early, so that the service then lives long enough to show a leak. */
const crashesAt = [0.05, 0.12, 0.2];
const tidyingSeconds = 30;

interface SoakOptions {
  sessions: number;
  atOnce: number;
  seed: number;
}

/** From 0 to 1, and always the same for the same words. */
function chance(...words: (string | number)[]): number {
  return hash('sha256', words.join(), 'buffer').readUInt32BE() / 2 ** 32;
}

function tally(names: string[]): Record<string, number> {
  return Object.fromEntries([...Map.groupBy(names, (name) => name)].map(([name, all]) => [name, all.length]));
}

async function useSession({ connection }: SoakedService, cartUrl: string): Promise<void> {
  const session = await request<Session>(connection, 'POST', '/sessions?wait=55', { body: {} });
  const path = `/sessions/${session.id}`;
  const headers = { authorization: `Bearer ${connection.token}` };
  // The end of the session closes them, however it ends.
  for (const socket of ['stream', 'events']) {
    new WebSocket(`${connection.url}/api/v1${path}/${socket}`, { headers }).on('error', () => undefined);
  }
  try {
    const body = { text: `Go to ${cartUrl} and click Pay, then click Receipt` };
    const run = await request<Run>(connection, 'POST', `${path}/messages`, { body });
    await request(connection, 'GET', `/runs/${run.id}?wait=55`);
  } finally {
    await request(connection, 'DELETE', path);
  }
}

async function listAll<Item>({ connection }: SoakedService, path: string): Promise<Item[]> {
  const all: Item[] = [];
  for (let next: string | null = ''; next !== null;) {
    const page: List<Item> = await request(connection, 'GET', `${path}?limit=200${next && `&cursor=${next}`}`);
    all.push(...page.items);
    next = page.next;
  }
  return all;
}

function killOneBelow(service: SoakedService, pick: number): string[] {
  const below = service.descendants();
  const victim = below[Math.floor(pick * below.length)];
  try {
    return victim && process.kill(victim.pid, 'SIGKILL') ? [victim.name] : [];
  } catch {
    // It had just ended.
    return [];
  }
}

export async function soak({ sessions: total, atOnce, seed }: SoakOptions): Promise<void> {
  await ensureInstalled(browserPackages(process.env.WL_CHROMIUM_PATH));
  await build('services');
  await using till = await startTill();
  await using service = new SoakedService();
  const began = Date.now();
  const kills: string[] = [];
  let mebibytes: number[] = [];
  let started = service.start();

  async function disturb(order: number): Promise<void> {
    const crashes = crashesAt.some((share) => Math.ceil(share * total) === order);
    if (!crashes && chance(seed, order, 'whether') >= shareWithKill) return;
    await sleep(4000 * chance(seed, order, 'when'));
    if (!crashes) return void kills.push(...killOneBelow(service, chance(seed, order, 'which')));
    kills.push('the service');
    started = started.then(() => service.crashAndStart());
    await started;
    mebibytes = [];
  }

  const orders = Array.from({ length: total }, (_, index) => index + 1).values();
  async function work(): Promise<void> {
    for (const order of orders) {
      await started;
      const use = useSession(service, till.cartUrl(order)).catch((error: unknown) => {
        const expected = error instanceof Refusal && ['session_over', 'browser_unreachable'].includes(error.code);
        if (!expected && !(error instanceof Unreachable)) throw error;
      });
      await Promise.all([use, disturb(order)]);
      mebibytes.push(service.anonymousMebibytes());
      if (order % 20 === 0) console.log(`${order} of ${total} sessions; ${mebibytes.at(-1)?.toFixed(0)} MiB`);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  for (let seconds = 0; seconds < tidyingSeconds && service.leftovers().length > 0; seconds += 1) await sleep(1000);

  const [sessions, runs] = [await listAll<Session>(service, '/sessions'), await listAll<Run>(service, '/runs')];
  const faults = faultsIn({ sessions, runs, payments: till.payments, leftovers: service.leftovers(), mebibytes });
  const results = {
    seconds: Math.round((Date.now() - began) / 1000),
    kills: tally(kills),
    sessions: tally(sessions.map(({ reason = 'none' }) => reason)),
    runs: tally(runs.map(({ status, error }) => error?.code ?? status)),
    ordersPaid: till.payments.size,
    serviceMebibytes: memoryTrend(mebibytes),
    serviceOpenFiles: service.openFiles(),
    faults,
  };
  writeResults('soak.json', results);
  console.log(results);
  if (faults.length > 0) throw new CommandError('The soak found faults.');
}
