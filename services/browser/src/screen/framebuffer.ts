import { connect, type Socket } from 'node:net';
import sharp from 'sharp';
import { pointerAtRest, screenSize } from '../desktop/desktop.ts';
import { pointerMessage, rfbVersion } from '../controls/rfb-messages.ts';
import { readBytes, readInto } from '../read-bytes.ts';

const { width, height } = screenSize;
const bytesPerPixel = 4;
/** SetPixelFormat: 32 bits, true colour, with red in the first byte. */
const useRgbx = Buffer.from([0, 0, 0, 0, 32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 0, 8, 16, 0, 0, 0]);
/** SetEncodings: Raw only. */
const useRaw = Buffer.from([2, 0, 0, 1, 0, 0, 0, 0]);

sharp.cache(false);
sharp.concurrency(1);

/** A copy of the screen, kept by a VNC client that is sent only what changed. */
export class Framebuffer {
  readonly #socket: Socket;
  readonly #pixels = Buffer.alloc(width * height * bytesPerPixel);
  #filled = false;

  private constructor(socket: Socket) {
    this.#socket = socket;
  }

  static async open(vncSocketPath: string): Promise<Framebuffer> {
    const socket = connect(vncSocketPath).on('error', () => socket.destroy());
    await readBytes(socket, rfbVersion.length);
    socket.write(rfbVersion);
    await readBytes(socket, (await readBytes(socket, 1)).readUInt8());
    socket.write(Buffer.of(1));
    await readBytes(socket, 4);
    socket.write(Buffer.of(1));
    await readBytes(socket, (await readBytes(socket, 24)).readUInt32BE(20));
    socket.write(Buffer.concat([useRgbx, useRaw, pointerMessage(pointerAtRest)]));
    return new Framebuffer(socket);
  }

  /** Waits until the screen differs from the copy, and updates the copy. */
  async nextChange(): Promise<void> {
    const request = Buffer.from([3, Number(this.#filled), 0, 0, 0, 0, width >> 8, width, height >> 8, height]);
    this.#socket.write(request);
    const header = await readBytes(this.#socket, 4);
    if (header[0] !== 0) throw new Error(`The VNC server sent a message of unexpected type ${header[0]}.`);
    for (let left = header.readUInt16BE(2); left > 0; left--) await this.#readRectangle();
    this.#filled = true;
  }

  /** The copy must not change until this resolves. */
  encode(): Promise<Buffer> {
    return sharp(this.#pixels, { raw: { width, height, channels: bytesPerPixel } })
      .removeAlpha()
      .jpeg({ quality: 75, optimiseCoding: false })
      .toBuffer();
  }

  async #readRectangle(): Promise<void> {
    const header = await readBytes(this.#socket, 12);
    const start = (header.readUInt16BE(2) * width + header.readUInt16BE(0)) * bytesPerPixel;
    const rowBytes = header.readUInt16BE(4) * bytesPerPixel;
    for (let row = 0; row < header.readUInt16BE(6); row++) {
      const offset = start + row * width * bytesPerPixel;
      await readInto(this.#socket, this.#pixels.subarray(offset, offset + rowBytes));
    }
  }
}
