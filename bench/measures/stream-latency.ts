import { on, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import type { Site } from '../site.ts';
import type { Measure, Viewer } from './measure.ts';

type Colour = 'red' | 'blue';

/** Looks right of the table, where there is only background. */
async function colourOf(jpeg: Buffer): Promise<Colour | undefined> {
  const pixel = sharp(jpeg).resize(160, 90).extract({ left: 120, top: 60, width: 1, height: 1 });
  const [red = 0, , blue = 0] = await pixel.raw().toBuffer();
  if (Math.abs(red - blue) < 128) return undefined;
  return red > blue ? 'red' : 'blue';
}

async function arrivalOf(colour: Colour, viewer: Viewer, mayDecode: Promise<unknown>): Promise<number> {
  const frames = on(viewer, 'frame', { signal: AbortSignal.timeout(20_000) }) as AsyncIterable<[Buffer, number]>;
  await mayDecode;
  for await (const [jpeg, arrivedAt] of frames) if ((await colourOf(jpeg)) === colour) return arrivedAt;
  throw new Error(`No frame turned ${colour}.`);
}

/** Until the last of the viewers has a JPEG that shows the new colour. */
export async function timeChange(site: Site, viewers: Viewer[], colour: Colour): Promise<number> {
  // Decoding one viewer's frame would hold up the others'.
  const allHaveOne = Promise.all(
    viewers.map((viewer) => once(viewer, 'frame', { signal: AbortSignal.timeout(20_000) })),
  );
  const arrivals = viewers.map((viewer) => arrivalOf(colour, viewer, allHaveOne));
  const began = performance.now();
  site.paint(colour);
  return Math.max(...(await Promise.all(arrivals))) - began;
}

/** From telling the page to change its colour until a viewer has a JPEG that shows it. Painting counts for both. */
export const streamLatency: Measure = {
  name: 'stream_latency',
  unit: 'ms',
  atMost: 0.5,
  async take({ stack, site, effort, viewer }): Promise<number[]> {
    await stack.navigate(site.paintedUrl);
    await site.painterReady;
    await timeChange(site, [viewer], 'blue');

    const samples: number[] = [];
    for (let change = 0; change < effort.changes; change += 1) {
      // Uneven pauses, so that the changes do not fall in step with a capture clock.
      await sleep(300 + Math.random() * 200);
      samples.push(await timeChange(site, [viewer], change % 2 === 0 ? 'red' : 'blue'));
    }
    return samples;
  },
};
