import { setTimeout as sleep } from 'node:timers/promises';
import { launchBareChromium } from '../stacks/bare-chromium.ts';
import type { Measure } from './measure.ts';

const restMilliseconds = 3000;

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

/** The least that any start can take: a Chromium that has been waiting loads its first site, with none of our code. */
export async function timeFirstPageAlone(url: string): Promise<number> {
  await using bare = await launchBareChromium();
  const page = await bare.browser.newPage({ viewport: null });
  await page.goto('data:text/html,<h1>Start</h1>');
  await sleep(restMilliseconds);
  const began = performance.now();
  await page.goto(url);
  return performance.now() - began;
}
