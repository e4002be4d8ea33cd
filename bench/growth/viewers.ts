import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Growth } from '../grow.ts';
import type { Viewer } from '../measures/measure.ts';
import { timeChange } from '../measures/stream-latency.ts';
import { cpuSeconds } from '../processes.ts';
import { startSite } from '../site.ts';
import { startOurs } from '../stacks/ours.ts';

const changes = 30;

/** Viewers of one session, whose screen changes about ten times a second. Each must be shown every change. */
export const growth: Growth = {
  name: 'viewers',
  usualSize: 2,
  async measure(size): Promise<Record<string, number[]>> {
    await using site = await startSite();
    await using stack = await startOurs({ WL_WARM_BROWSERS: '0' });
    await stack.openSession(site.paintedUrl);
    await site.painterReady;
    const viewers = Array.from({ length: size }, (): Viewer => new EventEmitter());
    for (const viewer of viewers) await stack.watch((jpeg) => viewer.emit('frame', jpeg, performance.now()));
    await timeChange(site, viewers, 'blue');
    await sleep(2000);

    const spent = (): number[] => [stack.sessionProcesses(), stack.sharedProcesses()].map(cpuSeconds);
    const before = spent();
    const waits: number[] = [];
    for (let change = 0; change < changes; change += 1) {
      waits.push(await timeChange(site, viewers, change % 2 === 0 ? 'red' : 'blue'));
      await sleep(70);
    }
    const [session = 0, service = 0] = spent().map((seconds, index) => (1000 * (seconds - before[index]!)) / changes);
    return {
      until_the_last_has_it_ms: waits,
      session_cpu_per_change_ms: [session],
      service_cpu_per_change_ms: [service],
    };
  },
};
