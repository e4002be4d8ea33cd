import { setTimeout as sleep } from 'node:timers/promises';
import type { Effort } from '../contest.ts';
import { bytesRead, cpuPercent, mebibytes } from '../processes.ts';
import type { Site } from '../site.ts';
import type { OurStack } from '../stacks/ours.ts';
import { busyWindowSeconds } from './measure.ts';

interface State {
  name: string;
  page: 'stillUrl' | 'animatedUrl';
  watched: boolean;
  works?: boolean;
}

const states: State[] = [
  { name: 'idle', page: 'stillUrl', watched: false },
  { name: 'watched', page: 'stillUrl', watched: true },
  { name: 'working', page: 'stillUrl', watched: true, works: true },
  { name: 'watched_animation', page: 'animatedUrl', watched: true },
];

/** One step a second: two fields, then the button that loads the page again. */
async function work(stack: OurStack, seconds: number): Promise<void> {
  const commands = ["Type 'Ada' into the Name field", "Type 'London' into the City field", 'Click Add'];
  for (let step = 0; step < seconds; step += 1) {
    await Promise.all([stack.command(commands[step % commands.length]!), sleep(1000)]);
  }
}

async function costsOf(state: State, stack: OurStack, site: Site, seconds: number): Promise<Record<string, number>> {
  let streamed = 0;
  stack.stopWatching();
  if (state.watched) await stack.watch((jpeg) => (streamed += jpeg.length));
  await stack.navigate(site[state.page]);
  await sleep(1500);

  const [session, service] = [stack.sessionProcesses, stack.sharedProcesses];
  const before = { streamed, read: bytesRead(service()) };
  const [[sessionCpu, serviceCpu]] = await Promise.all([
    cpuPercent(seconds, session, service),
    state.works && work(stack, seconds),
  ]);
  return {
    session_cpu_percent: sessionCpu,
    session_anonymous_mib: mebibytes(session(), 'Pss_Anon'),
    session_pss_mib: mebibytes(session(), 'Pss'),
    service_cpu_percent: serviceCpu,
    service_anonymous_mib: mebibytes(service(), 'Pss_Anon'),
    into_service_kib_per_second: (bytesRead(service()) - before.read) / 1024 / seconds,
    to_viewer_kib_per_second: (streamed - before.streamed) / 1024 / seconds,
  };
}

/** What one session of ours costs in each state, and what it costs the service. The sites' own traffic is not counted. */
export async function sizing(stack: OurStack, site: Site, effort: Effort): Promise<Record<string, number[]>> {
  const samples: Record<string, number[]> = {};
  for (const state of states) {
    const costs = await costsOf(state, stack, site, busyWindowSeconds(effort));
    for (const [cost, value] of Object.entries(costs)) samples[`${state.name}_${cost}`] = [value];
  }
  return samples;
}
