import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameRing } from './frame-ring.ts';

const frame = (capturedAt: number, bytes = 1) => ({ capturedAt, jpeg: Buffer.alloc(bytes) });

test('a frame answers for as long as it was on screen, within the buffer', () => {
  const ring = new FrameRing({ milliseconds: 5000, bytes: 100 });
  for (const time of [1000, 60_000]) ring.add(frame(time));
  expect([54_999, 55_000, 59_999, 60_000].map((time) => ring.at(time, 60_000)?.capturedAt)).toEqual([
    undefined,
    1000,
    1000,
    60_000,
  ]);
});

test('it stays within its bytes, and still answers for the whole time with no later frame', async () => {
  const changes = fc.array(fc.record({ gap: fc.integer({ min: 1, max: 900 }), bytes: fc.nat(50) }), {
    maxLength: 200,
    size: 'max',
  });
  const holds = fc.property(changes, fc.nat(5000), (list, ago) => {
    const ring = new FrameRing({ milliseconds: 5000, bytes: 200 });
    ring.add(frame(-5000));
    let now = 0;
    for (const { gap, bytes } of list) ring.add(frame((now += gap), bytes));
    expect(ring.bytes).toBeLessThanOrEqual(200);
    expect(ring.at(now - ago, now)?.capturedAt).toBeLessThanOrEqual(now - ago);
  });
  await fc.assert(holds, { seed: 1 });
});
