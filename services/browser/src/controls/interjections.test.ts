import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Interjections } from './interjections.ts';
import { fenceMessage } from './rfb-messages.ts';

test('each message takes the place of its echo, however the stream is cut up', async () => {
  const bytes = fc.uint8Array({ maxLength: 60 }).map((each) => Buffer.from(each));
  await fc.assert(
    fc.property(fc.array(fc.tuple(bytes, bytes)), bytes, fc.integer({ min: 1, max: 80 }), (pairs, last, size) => {
      const interjections = new Interjections();
      const echoOf = (message: Buffer) => fenceMessage(interjections.add(message).subarray(9), false);
      const stream = Buffer.concat([...pairs.flatMap(([before, message]) => [before, echoOf(message)]), last]);
      const passed = [];
      for (let at = 0; at < stream.length; at += size) passed.push(interjections.pass(stream.subarray(at, at + size)));
      expect(Buffer.concat(passed)).toEqual(Buffer.concat([...pairs.flat(), last]));
    }),
    { seed: 1 },
  );
});
