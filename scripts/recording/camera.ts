import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';

export interface Point {
  x: number;
  y: number;
}

/** A headless browser draws no pointer, so where it is goes beside the picture. */
export interface Shot {
  jpeg: Buffer;
  caption: string;
  pointer: Point;
  milliseconds: number;
}

export interface Camera {
  caption: (text: string) => void;
  /** Moves there at a person's pace first. */
  click: (point: Point) => Promise<void>;
  stop: () => Promise<Shot[]>;
}

export const size = { width: 1152, height: 640 };
const tickMs = 80;
const ticksPerMove = 5;

/** Films the page in real time. */
export async function startCamera(page: Page, firstCaption: string): Promise<Camera> {
  const firstFrame = Promise.withResolvers<void>();
  const now: Omit<Shot, 'milliseconds'> = {
    jpeg: Buffer.alloc(0),
    caption: firstCaption,
    pointer: { x: size.width / 2, y: size.height / 8 },
  };
  await page.screencast.start({
    size,
    quality: 100,
    onFrame({ data }) {
      if (!data.equals(now.jpeg)) now.jpeg = data;
      firstFrame.resolve();
    },
  });
  await firstFrame.promise;

  const shots: Shot[] = [];
  let lastTick = Date.now();
  const ticking = setInterval(() => {
    const last = shots.at(-1);
    if (last) last.milliseconds += Date.now() - lastTick;
    lastTick = Date.now();
    const isSame = last?.jpeg === now.jpeg && last.caption === now.caption && last.pointer === now.pointer;
    if (!isSame) shots.push({ ...now, milliseconds: 0 });
  }, tickMs).unref();

  return {
    caption: (text) => void (now.caption = text),
    async click(to): Promise<void> {
      const from = now.pointer;
      for (let tick = 1; tick <= ticksPerMove; tick++) {
        const eased = (1 - Math.cos((Math.PI * tick) / ticksPerMove)) / 2;
        now.pointer = { x: from.x + (to.x - from.x) * eased, y: from.y + (to.y - from.y) * eased };
        await sleep(tickMs);
      }
      await page.mouse.click(to.x, to.y);
    },
    async stop(): Promise<Shot[]> {
      clearInterval(ticking);
      await page.screencast.stop();
      return shots.filter(({ milliseconds }) => milliseconds > 0);
    },
  };
}
