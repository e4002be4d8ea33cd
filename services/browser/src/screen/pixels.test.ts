import { expect, test } from 'vitest';
import { packAsRgb } from './pixels.ts';

test('each pixel becomes its red, green and blue, whatever its spare byte holds', () => {
  const colours = Array.from({ length: 8 }, (_, index) => [255 - index, 128 + index, index]);
  const pixels = Uint32Array.from(colours, (rgb, index) => Buffer.from([index % 2 ? 255 : 0, ...rgb]).readUInt32BE());
  const packed = new Uint32Array(6);
  packAsRgb(pixels, packed);
  expect([...new Uint8Array(packed.buffer)]).toEqual(colours.flat());
});
