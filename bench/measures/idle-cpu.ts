import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuPercent } from '../processes.ts';
import type { Measure } from './measure.ts';

/** A watched session on a still page, with the service that relays its stream. */
export const idleCpu: Measure = {
  name: 'idle_cpu',
  unit: '% of a core',
  atMost: 0.05,
  async take({ stack, effort, viewer }): Promise<number[]> {
    await Promise.all([
      once(viewer, 'frame', { signal: AbortSignal.timeout(30_000) }),
      stack.watch((jpeg) => viewer.emit('frame', jpeg, performance.now())),
    ]);
    await sleep(effort.settleSeconds * 1000);
    return cpuPercent(effort.windowSeconds, () => [...stack.sessionProcesses(), ...stack.sharedProcesses()]);
  },
};
