import { EventEmitter } from 'node:events';
import { fstatSync, openSync, readSync } from 'node:fs';
import sharp from 'sharp';
import { screenSize, type Desktop } from '../desktop/desktop.ts';
import { words, type XConnection } from '../desktop/x-connection.ts';
import { packAsRgb } from './pixels.ts';

const damageRequests = { queryVersion: 0, create: 1, subtract: 3 };
/** One event for the first drawing, and no more until the damage is cleared. */
const reportNonEmpty = 3;

sharp.cache(false);
sharp.concurrency(1);

/** The screen's pixels, read from the file in which Xvfb keeps them. The X server says when they change. */
export class Framebuffer {
  readonly events = new EventEmitter<{ changed: [] }>();
  readonly #x: XConnection;
  readonly #damage: { opcode: number; id: number };
  readonly #file: number;
  readonly #pixels = new Uint32Array(screenSize.width * screenSize.height);
  /** The pixels follow a header. */
  readonly #offset: number;
  #hasChanged = true;

  private constructor({ x, framebufferPath }: Desktop, opcode: number) {
    this.#x = x;
    this.#damage = { opcode, id: x.newId() };
    this.#file = openSync(framebufferPath, 'r');
    this.#offset = fstatSync(this.#file).size - this.#pixels.byteLength;
  }

  static async open(desktop: Desktop): Promise<Framebuffer> {
    const { x } = desktop;
    const { opcode, firstEvent } = await x.extension('DAMAGE');
    await x.ask(opcode, words(1, 1), damageRequests.queryVersion);
    const opened = new Framebuffer(desktop, opcode);
    x.events.on('packet', (type) => {
      if (type !== firstEvent) return;
      opened.#hasChanged = true;
      opened.events.emit('changed');
    });
    x.send(opcode, damageRequests.create, words(opened.#damage.id, x.root, reportNonEmpty));
    return opened;
  }

  /** Since the last picture, as far as the X server has said. */
  get hasChanged(): boolean {
    return this.#hasChanged;
  }

  /** Resolves once `hasChanged` counts all that has been drawn. */
  sync(): Promise<void> {
    return this.#x.sync();
  }

  /** A JPEG of the screen. One call at a time. */
  async picture(): Promise<Buffer> {
    // Cleared before the read, so that nothing drawn later goes unreported.
    this.#hasChanged = false;
    this.#x.send(this.#damage.opcode, damageRequests.subtract, words(this.#damage.id, 0, 0));
    await this.#x.sync();
    readSync(this.#file, this.#pixels, { position: this.#offset });
    return sharp(packAsRgb(this.#pixels), { raw: { ...screenSize, channels: 3 } })
      .jpeg({ quality: 75, optimiseCoding: false })
      .toBuffer();
  }
}
