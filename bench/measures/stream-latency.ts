import { on } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import sharp from 'sharp';
import type { Measure, Turn } from './measure.ts';

/** Looks right of the table, where there is only background. */
async function colourOf(jpeg: Buffer): Promise<'red' | 'blue' | undefined> {
  const pixel = sharp(jpeg).resize(160, 90).extract({ left: 120, top: 60, width: 1, height: 1 });
  const [red = 0, , blue = 0] = await pixel.raw().toBuffer();
  if (Math.abs(red - blue) < 128) return undefined;
  return red > blue ? 'red' : 'blue';
}

async function timeChange({ site, viewer }: Turn, colour: 'red' | 'blue'): Promise<number> {
  const frames = on(viewer, 'frame', { signal: AbortSignal.timeout(20_000) }) as AsyncIterable<[Buffer, number]>;
  const began = performance.now();
  site.paint(colour);
  for await (const [jpeg, arrivedAt] of frames) if ((await colourOf(jpeg)) === colour) return arrivedAt - began;
  throw new Error(`No frame turned ${colour}.`);
}

/** From telling the page to change its colour until a viewer has a JPEG that shows it. Painting counts for both. */
export const streamLatency: Measure = {
  name: 'stream_latency',
  unit: 'ms',
  atMost: 0.5,
  async take(turn): Promise<number[]> {
    await turn.stack.navigate(turn.site.paintedUrl);
    await turn.site.painterReady;
    await timeChange(turn, 'blue');

    const samples: number[] = [];
    for (let change = 0; change < turn.effort.changes; change += 1) {
      // Uneven pauses, so that the changes do not fall in step with a capture clock.
      await delay(300 + Math.random() * 200);
      samples.push(await timeChange(turn, change % 2 === 0 ? 'red' : 'blue'));
    }
    return samples;
  },
};
