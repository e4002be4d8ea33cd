import { mebibytes } from '../processes.ts';
import type { Measure } from './measure.ts';

/** Anonymous PSS: file-backed pages are shared with every other browser on the machine, so they would flatter. */
export const memory: Measure = {
  name: 'memory',
  unit: 'MiB',
  atMost: 0.9,
  async take({ stack }): Promise<number[]> {
    return [mebibytes(stack.sessionProcesses(), 'Pss_Anon')];
  },
};
