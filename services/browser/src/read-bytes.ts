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

export async function readBytes(stream: Readable, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length;) {
    const chunk = stream.read(Math.min(length - filled, stream.readableLength || 1)) as Buffer | null;
    if (chunk) filled += chunk.copy(bytes, filled);
    else if (stream.destroyed) throw new StreamEnded('The connection closed.');
    else await readableOrClosed(stream);
  }
  return bytes;
}
