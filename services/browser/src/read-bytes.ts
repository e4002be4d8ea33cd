import type { Readable } from 'node:stream';

export class StreamEnded extends Error {}

function readableOrClosed(stream: Readable): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off('readable', done).off('close', done);
      resolve();
    };
    stream.on('readable', done).on('close', done);
  });
}

/** Fills `target` with the stream's next bytes. */
export async function readInto(stream: Readable, target: Buffer): Promise<Buffer> {
  for (let filled = 0; filled < target.length;) {
    const chunk = stream.read(Math.min(target.length - filled, stream.readableLength || 1)) as Buffer | null;
    if (chunk) filled += chunk.copy(target, filled);
    else if (stream.destroyed) throw new StreamEnded('The connection closed.');
    else await readableOrClosed(stream);
  }
  return target;
}

export function readBytes(stream: Readable, length: number): Promise<Buffer> {
  return readInto(stream, Buffer.allocUnsafe(length));
}
