import type { Measure } from './measure.ts';

/** From asking for a session until its first navigation is answered. Ours keeps a browser ready; the peer is cold. */
export const localStart: Measure = {
  name: 'local_start',
  unit: 'ms',
  atMost: 0.1,
  async take({ stack, site }): Promise<number[]> {
    const began = performance.now();
    await stack.openSession(site.stillUrl);
    return [performance.now() - began];
  },
};
