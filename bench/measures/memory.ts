import { readProcessFile } from '../processes.ts';
import type { Measure } from './measure.ts';

function anonymousKilobytes(pid: number): number {
  return Number(/^Pss_Anon:\s+(\d+)/m.exec(readProcessFile(pid, 'smaps_rollup'))?.[1] ?? 0);
}

/** Anonymous PSS: file-backed pages are shared with every other browser on the machine, so they would flatter. */
export const memory: Measure = {
  name: 'memory',
  unit: 'MiB',
  atMost: 0.9,
  async take({ stack }): Promise<number[]> {
    return [stack.sessionProcesses().reduce((sum, { pid }) => sum + anonymousKilobytes(pid), 0) / 1024];
  },
};
