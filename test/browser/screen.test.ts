import { capturedAtHeader } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { pod, sharePod, show } from './shared-pod.ts';

sharePod();

async function colourOf(jpeg: Buffer | undefined) {
  if (!jpeg) return undefined;
  const pixel = await sharp(jpeg).extract({ left: 640, top: 600, width: 1, height: 1 }).raw().toBuffer();
  return ['red', 'lime', 'blue'].filter((_, channel) => pixel[channel]! > 200).join();
}

async function frameAt(time = Date.now()) {
  const response = await pod.request('GET', `/frame?ago=${Date.now() - time}`);
  const colour = await colourOf(Buffer.from(await response.arrayBuffer()));
  return { colour, capturedAt: Date.parse(response.headers.get(capturedAtHeader)!) };
}

async function canvas(colour: string) {
  const page = await show(`<body style="background: ${colour}">`);
  await expect.poll(async () => (await frameAt()).colour).toBe(colour);
  return { ...page, paint: (next: string) => page.evaluate(`document.body.style.background = '${next}'`) };
}

test('a viewer gets the whole screen at once, then each change, and nothing while it is still', async () => {
  const page = await canvas('red');
  const { socket, messages } = await pod.stream();
  await expect.poll(() => colourOf(messages[0])).toBe('red');
  expect(await sharp(messages[0]).metadata()).toMatchObject({ format: 'jpeg', width: 1280, height: 800 });
  await page.paint('blue');
  await expect.poll(() => colourOf(messages.at(-1))).toBe('blue');

  await expect.poll(async () => Date.now() - (await frameAt()).capturedAt).toBeGreaterThan(1000);
  expect(messages.filter((jpeg, index) => messages[index - 1]?.equals(jpeg))).toEqual([]);
  socket.close();
});

test('with no viewer, the frame of a moment ago is the one that was on screen then', async () => {
  const page = await canvas('lime');
  await expect.poll(async () => Date.now() - (await frameAt()).capturedAt).toBeGreaterThan(600);
  const then = Date.now() - 500;
  await page.paint('red');
  await expect.poll(async () => (await frameAt()).colour).toBe('red');

  const frame = await frameAt(then);
  expect(frame.colour).toBe('lime');
  expect(frame.capturedAt).toBeLessThan(then);
});

test.each([
  ['60000', 404],
  ['-1', 400],
  ['soon', 400],
])('ago=%s is a %i', async (ago, status) => {
  expect((await pod.request('GET', `/frame?ago=${ago}`)).status).toBe(status);
});

test('a viewer that stops reading holds nobody up, skips frames, and ends on the last', async () => {
  const page =
    await show(`<body style="margin: 0; background: blue"><canvas id="noise" width="1260" height="690"></canvas><script>
    const context = noise.getContext('2d');
    const image = context.createImageData(noise.width, noise.height);
    new Uint32Array(image.data.buffer).forEach((_, index, pixels) => (pixels[index] = (Math.random() * 0xffffff) | 0xff000000));
    setInterval(() => context.putImageData(image, Math.random() * 50, 0), 50);
  </script>`);
  const [slow, quick] = await Promise.all([pod.stream(), pod.stream()]);
  slow.socket.pause();
  // More than the sockets' buffers can hold.
  await expect
    .poll(() => quick.messages.reduce((sum, jpeg) => sum + jpeg.length, 0), { timeout: 60_000 })
    .toBeGreaterThan(14e6);
  await page.evaluate('noise.remove()');
  await expect.poll(() => colourOf(quick.messages.at(-1))).toBe('blue');

  slow.socket.resume();
  await expect.poll(() => slow.messages.at(-1)?.equals(quick.messages.at(-1)!)).toBe(true);
  expect(slow.messages.length).toBeLessThan(quick.messages.length - 3);
});
