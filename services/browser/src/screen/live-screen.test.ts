import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LiveScreen } from './live-screen.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function openScreen() {
  let [shown, copy] = ['start', ''];
  const framebuffer = {
    events: new EventEmitter<{ changed: [] }>(),
    hasChanged: true,
    sync: async () => undefined,
    async read() {
      framebuffer.hasChanged = false;
      copy = shown;
    },
    encode: vi.fn(async () => Buffer.from(copy)),
  };
  const screen = new LiveScreen(framebuffer);
  function draw(text: string) {
    shown = text;
    if (framebuffer.hasChanged) return;
    framebuffer.hasChanged = true;
    framebuffer.events.emit('changed');
  }
  await screen.frameAt(Date.now());
  framebuffer.encode.mockClear();
  return { screen, draw, picture: framebuffer.encode };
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
  expect(String((await screen.frameAt(Date.now()))?.jpeg)).toBe('next');
  expect(picture).toHaveBeenCalledTimes(1);
});

test('catching up does not wait for the encoding, and what is drawn meanwhile is not in that frame', async () => {
  const { screen, draw, picture } = await openScreen();
  const encoding = Promise.withResolvers<void>();
  const encode = picture.getMockImplementation()!;
  picture.mockImplementationOnce(() => encoding.promise.then(encode));
  draw('before the click');
  await screen.catchUp();
  const frame = screen.frameAt(Date.now());
  draw('after the click');
  encoding.resolve();
  expect(String((await frame)?.jpeg)).toBe('before the click');
});

test('a look that finds nothing changed counts as a frame, and the next comes at the usual pace', async () => {
  const { screen, draw } = await openScreen();
  await vi.advanceTimersByTimeAsync(5000);
  await screen.catchUp();
  draw('loading');
  await vi.advanceTimersByTimeAsync(299);
  expect(String(screen.latest?.jpeg)).toBe('start');
  await vi.advanceTimersByTimeAsync(1);
  expect(String(screen.latest?.jpeg)).toBe('loading');
});
