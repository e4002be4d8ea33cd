import { EventEmitter } from 'node:events';
import { ensureInstalled } from '../../services/cli/src/system/install.ts';
import type { Arena, Contest, Effort, Side } from '../contest.ts';
import { idleCpu } from '../measures/idle-cpu.ts';
import { localStart, timeFirstPageAlone } from '../measures/local-start.ts';
import type { Turn } from '../measures/measure.ts';
import { memory } from '../measures/memory.ts';
import { sizing } from '../measures/sizing.ts';
import { streamLatency } from '../measures/stream-latency.ts';
import { unwatchedCpu } from '../measures/unwatched-cpu.ts';
import { type Site, startSite } from '../site.ts';
import { startOurs } from '../stacks/ours.ts';
import { referencePackages, startReference } from '../stacks/reference.ts';
import type { Stack } from '../stacks/stack.ts';

/** In this order: each takes the session as the one before left it. */
const measures = [localStart, idleCpu, memory, streamLatency, unwatchedCpu];

async function takeMeasures(stack: Stack, site: Site, effort: Effort): Promise<Record<string, number[]>> {
  const turn: Turn = { stack, site, effort, viewer: new EventEmitter() };
  const samples: Record<string, number[]> = {};
  for (const measure of measures) samples[measure.name] = await measure.take(turn);
  return samples;
}

async function takeTurn(side: Side, effort: Effort): Promise<Record<string, number[]>> {
  await using site = await startSite();
  if (side === 'peer') {
    const alone = await timeFirstPageAlone(site.stillUrl);
    await using reference = await startReference();
    return { first_page_in_bare_chromium_ms: [alone], ...(await takeMeasures(reference, site, effort)) };
  }
  await using ours = await startOurs();
  // A service's very first session also pays, once, for compiling the service's code.
  const first = await localStart.take({ stack: ours, site, effort, viewer: new EventEmitter() });
  await ours.endSession();
  return {
    local_start_of_first_session_ms: first,
    ...(await takeMeasures(ours, site, effort)),
    ...(await sizing(ours, site, effort)),
  };
}

/** One session, beside the usual stack. */
export const contest: Contest = {
  goals: Object.fromEntries(measures.map(({ name, unit, atMost }) => [name, { unit, atMost }])),
  async open(effort): Promise<Arena> {
    await ensureInstalled(referencePackages);
    return { takeTurn: (side) => takeTurn(side, effort), async [Symbol.asyncDispose](): Promise<void> {} };
  },
};
