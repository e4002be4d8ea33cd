import { setTimeout as sleep } from 'node:timers/promises';
import { cpuPercent } from '../processes.ts';
import { busyWindowSeconds, type Measure } from './measure.ts';

/** All of the page changes at every frame, and nobody watches. Both sides' X servers, which paint too, are left out. */
export const unwatchedCpu: Measure = {
  name: 'unwatched_cpu',
  unit: '% of a core',
  atMost: 0.33,
  async take({ stack, site, effort }): Promise<number[]> {
    stack.stopWatching();
    await stack.navigate(site.animatedUrl);
    await sleep(1000);
    const [percent] = await cpuPercent(busyWindowSeconds(effort), () => stack.captureProcesses());
    const [older, newer] = await Promise.all([stack.frame(1900), stack.frame(100)]);
    if (older.equals(newer)) throw new Error('The frames of the last two seconds do not show the animation.');
    return [percent];
  },
};
