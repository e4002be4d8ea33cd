import { EventEmitter } from 'node:events';
import { fstatSync, openSync, readSync } from 'node:fs';
import sharp from 'sharp';
import { screenSize, type Desktop } from '../desktop/desktop.ts';
import { words, type XConnection } from '../desktop/x-connection.ts';
import { packAsRgb } from './pixels.ts';

const damageRequests = { queryVersion: 0, create: 1, subtract: 3 };
/** An event whenever the box around all that was drawn grows, until the damage is cleared. */
const reportBoundingBox = 2;
/** Few enough to stay in the processor's cache between reading and packing. */
const rowsAtOnce = 32;
const { width, height } = screenSize;

interface Rows {
  from: number;
  to: number;
}

function union(some: Rows, others: Rows = some): Rows {
  return { from: Math.min(some.from, others.from), to: Math.max(some.to, others.to) };
}

function rowsIn(damageEvent: Buffer): Rows {
  const top = damageEvent.readInt16LE(18);
  return { from: Math.max(top, 0), to: Math.min(top + damageEvent.readUInt16LE(22), height) };
}

sharp.cache(false);
sharp.concurrency(1);

/** The screen's pixels, read from the file in which Xvfb keeps them. The X server says when they change. */
export class Framebuffer {
  readonly events = new EventEmitter<{ changed: [] }>();
  readonly #x: XConnection;
  readonly #damage: { opcode: number; id: number };
  readonly #file: number;
  readonly #band = new Uint32Array(width * rowsAtOnce);
  readonly #copy = new Uint32Array((width * height * 3) / 4);
  /** The pixels follow a header. */
  readonly #offset: number;
  #changed: Rows | undefined = { from: 0, to: height };

  private constructor({ x, framebufferPath }: Desktop, opcode: number) {
    this.#x = x;
    this.#damage = { opcode, id: x.newId() };
    this.#file = openSync(framebufferPath, 'r');
    this.#offset = fstatSync(this.#file).size - width * height * 4;
  }

  static async open(desktop: Desktop): Promise<Framebuffer> {
    const { x } = desktop;
    const { opcode, firstEvent } = await x.extension('DAMAGE');
    await x.ask(opcode, words(1, 1), damageRequests.queryVersion);
    const opened = new Framebuffer(desktop, opcode);
    x.events.on('packet', (type, packet) => {
      if (type !== firstEvent) return;
      opened.#changed = union(rowsIn(packet), opened.#changed);
      opened.events.emit('changed');
    });
    x.send(opcode, damageRequests.create, words(opened.#damage.id, x.root, reportBoundingBox));
    return opened;
  }

  /** Since the last read, as far as the X server has said. */
  get hasChanged(): boolean {
    return this.#changed !== undefined;
  }

  /** Resolves once `hasChanged` counts all that has been drawn. */
  sync(): Promise<void> {
    return this.#x.sync();
  }

  /** Brings the copy of the screen up to date. Not while it is being encoded. */
  async read(): Promise<void> {
    const known = this.#changed;
    if (!known) return;
    // Cleared before the read, so that nothing drawn later goes unreported.
    this.#changed = undefined;
    this.#x.send(this.#damage.opcode, damageRequests.subtract, words(this.#damage.id, 0, 0));
    await this.#x.sync();
    const { from, to } = union(known, this.#changed);
    for (let row = from; row < to; row += rowsAtOnce) {
      const band = this.#band.subarray(0, Math.min(rowsAtOnce, to - row) * width);
      readSync(this.#file, band, { position: this.#offset + row * width * 4 });
      packAsRgb(band, this.#copy.subarray((row * width * 3) / 4));
    }
  }

  /** A JPEG of the copy. */
  encode(): Promise<Buffer> {
    return sharp(new Uint8Array(this.#copy.buffer), { raw: { ...screenSize, channels: 3 } })
      .jpeg({ quality: 75, optimiseCoding: false })
      .toBuffer();
  }
}
