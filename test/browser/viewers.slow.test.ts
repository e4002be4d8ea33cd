import { once } from 'node:events';
import { closeCodes, type Session } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { WebSocket } from 'ws';
import { startProduct, type Product } from '../support/product.ts';
import { killRenderers } from '../support/renderers.ts';
import { startSite, type Site } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';

let product: Product;
let site: Site;
let session: Session;

/** Every frame of it is large, and unlike the last. */
const noise = `<canvas id="noise" width="640" height="350" style="width: 100%"></canvas><script>
  const context = noise.getContext('2d');
  const image = context.createImageData(640, 350);
  const pixels = new Uint32Array(image.data.buffer);
  setInterval(() => {
    for (let index = 0; index < pixels.length; index++) pixels[index] = Math.random() * 0xffffff | 0xff000000;
    context.putImageData(image, 0, 0);
  }, 80);
</script>`;

beforeAll(async () => {
  const form = '<input id="field" autofocus onkeydown="window.shifted = event.shiftKey">';
  [product, site] = await Promise.all([
    startProduct({ WL_MAX_TABS: '1' }),
    startSite({ '/noise': noise, '/form': form }),
  ]);
  session = await product.api.startSession();
});
afterAll(() => Promise.all([product.stop(), site.stop()]));

const say = (text: string) => product.api.say(session.id, text);
const takeControl = () => connectVnc(product.api.socketUrl(`/sessions/${session.id}/vnc`), product.api.headers);

function counted(socket: WebSocket) {
  const got = { bytes: 0 };
  socket.on('message', (data: Buffer) => (got.bytes += data.length));
  return got;
}

test('viewers that stop reading have little kept for them, and hold nobody up', async () => {
  expect((await say(`go to ${site.url('/noise')}`)).status).toBe('succeeded');
  const [reading, stalled] = [0, 1].map(() => product.api.socket(`/sessions/${session.id}/stream`)) as [
    WebSocket,
    WebSocket,
  ];
  const [read, keptFrames] = [counted(reading), counted(stalled)];
  await once(stalled, 'open');
  stalled.pause();
  const vnc = await takeControl();
  const keptScreens = counted(vnc.socket);
  vnc.socket.pause();

  // Each of these asks for the whole screen, raw: 4 MB.
  const wholeScreen = Buffer.from([3, 0, 0, 0, 0, 0, vnc.width >> 8, vnc.width, vnc.height >> 8, vnc.height]);
  reading.on('message', () => void vnc.send(wholeScreen));
  await expect.poll(() => read.bytes, { timeout: 60_000 }).toBeGreaterThan(30e6);
  reading.close();
  expect((await say(`go to ${site.url('/form')}`)).status).toBe('succeeded');

  // A goodbye waits behind all that was kept. Most of it is in the kernel's buffers.
  stalled.close();
  for (const socket of [stalled, vnc.socket]) socket.resume();
  await Promise.all([once(stalled, 'close'), vnc.closed]);
  expect(keptFrames.bytes).toBeLessThan(read.bytes / 2);
  expect(keptScreens.bytes).toBeLessThan(40e6);
});

test('of two tabs that take control, the later has it, and the earlier is told not to reconnect', async () => {
  await say(`go to ${site.url('/form')}`);
  const first = await takeControl();
  await first.click(await site.pointOf('/form', '#field'));
  await first.type('a');
  await first.key('Shift', true);
  await expect.poll(() => site.evaluate('/form', 'shifted')).toBe(true);

  const second = await takeControl();
  expect(await first.closed).toBe(closeCodes.controlsTakenElsewhere);
  await second.press('End');
  await expect.poll(() => site.evaluate('/form', 'shifted')).toBe(false);
  await second.type('b');
  await expect.poll(() => site.evaluate('/form', 'field.value')).toBe('ab');

  expect((await say('scroll down')).status).toBe('succeeded');
  expect(await second.closed).toBe(closeCodes.controlsTakenBack);
});

test("a run on a crashed page fails with that code, and the service's settings reach the browser", async () => {
  killRenderers(product.pid);
  await expect.poll(async () => (await say('click Missing')).error?.code).toBe('page_crashed');

  site.route('/link', '<a href="/form" target="_blank">More</a>');
  expect((await say(`go to ${site.url('/link')}`)).status).toBe('succeeded');
  expect((await say('click More')).error?.code).toBe('too_many_tabs');
});
