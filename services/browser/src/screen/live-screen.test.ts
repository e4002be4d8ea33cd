import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LiveScreen } from './live-screen.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function openScreen() {
  let shown = 'start';
  const framebuffer = {
    events: new EventEmitter<{ changed: [] }>(),
    hasChanged: true,
    sync: async () => undefined,
    picture: vi.fn(async () => {
      framebuffer.hasChanged = false;
      return Buffer.from(shown);
    }),
  };
  const screen = new LiveScreen(framebuffer);
  function draw(text: string) {
    shown = text;
    if (framebuffer.hasChanged) return;
    framebuffer.hasChanged = true;
    framebuffer.events.emit('changed');
  }
  await screen.catchUp();
  framebuffer.picture.mockClear();
  return { screen, draw, picture: framebuffer.picture };
}

test.each([
  [false, 10],
  [true, 60],
])('attended: %s, three seconds of animation are %i frames, which end on its last', async (attended, frames) => {
  const { screen, draw, picture } = await openScreen();
  if (attended) screen.attend();
  for (let step = 1; step <= 300; step++) {
    draw(`step ${step}`);
    await vi.advanceTimersByTimeAsync(10);
  }
  await vi.advanceTimersByTimeAsync(5000);
  expect(picture).toHaveBeenCalledTimes(frames);
  expect(String(screen.latest?.jpeg)).toBe('step 300');
});

test('catching up does not wait for the pace, and encodes nothing if nothing was drawn', async () => {
  const { screen, draw, picture } = await openScreen();
  draw('next');
  await Promise.all([screen.catchUp(), screen.catchUp()]);
  expect(String(screen.latest?.jpeg)).toBe('next');
  expect(picture).toHaveBeenCalledTimes(1);
});
