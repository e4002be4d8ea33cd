import { EventEmitter, once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { readBytes, StreamEnded } from '../read-bytes.ts';

const authorization = 'MIT-MAGIC-COOKIE-1';
const opcodes = {
  changeWindowAttributes: 2,
  internAtom: 16,
  getProperty: 20,
  sendEvent: 25,
  grabKey: 33,
  queryPointer: 38,
  warpPointer: 41,
  getInputFocus: 43,
  queryKeymap: 44,
  queryExtension: 98,
  changeKeyboardMapping: 100,
};
const packetTypes = { error: 0, reply: 1, clientMessage: 33, mappingNotify: 34 };
const substructureNotify = 0x80000;

/** An Xauthority file whose one cookie is good for any host and display. */
export function authorityFile(cookie: Buffer): Buffer {
  const anyFamily = [0xff, 0xff];
  const fields = ['', '', authorization, cookie].map((field) => [0, field.length, ...Buffer.from(field)]);
  return Buffer.from([anyFamily, ...fields].flat());
}

export function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
}

export function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  // A shift into the top bit, as of a long request's length, gives a negative number.
  values.forEach((value, index) => bytes.writeUInt32LE(value >>> 0, index * 4));
  return bytes;
}

function named(name: string): Buffer {
  return Buffer.concat([words(name.length), padded(Buffer.from(name))]);
}

/** The few requests of the X11 core protocol that typing needs, and the means to make others. */
export class XConnection {
  readonly events = new EventEmitter<{ packet: [type: number, packet: Buffer] }>();
  readonly root: number;
  readonly #socket: Socket;
  readonly #awaited = new Map<number, PromiseWithResolvers<Buffer>>();
  readonly #clientMessages = new EventEmitter();
  #sequence = 0;
  #nextId: number;

  private constructor(socket: Socket, root: number, firstId: number) {
    this.#socket = socket;
    this.root = root;
    this.#nextId = firstId;
    this.#readPackets().catch((error: unknown) => {
      // Swallowed, a listener's fault would freeze the screen and the clipboard with no word of why.
      if (!(error instanceof StreamEnded)) throw error;
      this.#awaited.forEach(({ reject }) => reject(error));
    });
  }

  static async open(display: string, cookie: Buffer): Promise<XConnection> {
    const socket = connect(`/tmp/.X11-unix/X${display}`).on('error', () => socket.destroy());
    const littleEndianVersion11 = 0x6c | (11 << 16);
    socket.write(words(littleEndianVersion11, authorization.length << 16, cookie.length));
    socket.write(Buffer.concat([padded(Buffer.from(authorization)), cookie]));
    const header = await readBytes(socket, 8);
    const setup = await readBytes(socket, header.readUInt16LE(6) * 4);
    if (header[0] !== 1) throw new Error(`The X server refused the connection: ${setup.toString()}`);
    const firstScreen = 32 + Math.ceil(setup.readUInt16LE(16) / 4) * 4 + setup.readUInt8(21) * 8;
    return new XConnection(socket, setup.readUInt32LE(firstScreen), setup.readUInt32LE(4));
  }

  /** Makes a key type `keysym`, with or without Shift. */
  async bindKey(keycode: number, keysym: number): Promise<void> {
    this.send(opcodes.changeKeyboardMapping, 1, words(keycode | (2 << 8), keysym, keysym));
    await this.sync();
  }

  /** The X server does not tell Chromium when single keys change, so this does. */
  announceKeys(): void {
    const [focusedWindow, keyboard, firstKeycode, keycodes] = [1, 1, 8, 248];
    const event = words(packetTypes.mappingNotify, keyboard | (firstKeycode << 8) | (keycodes << 16), 0, 0, 0, 0, 0, 0);
    this.send(opcodes.sendEvent, 0, Buffer.concat([words(focusedWindow, 0), event]));
  }

  /** Keeps a key's events from every window, whatever modifiers are held. */
  grabKey(keycode: number): void {
    const [anyModifier, asynchronous] = [0x8000, 1];
    this.send(opcodes.grabKey, 0, words(this.root, anyModifier | (keycode << 16) | (asynchronous << 24), asynchronous));
  }

  movePointer({ x, y }: { x: number; y: number }): void {
    this.send(opcodes.warpPointer, 0, words(0, this.root, 0, 0, x | (y << 16)));
  }

  async isLeftButtonDown(): Promise<boolean> {
    const reply = await this.ask(opcodes.queryPointer, words(this.root));
    return (reply.readUInt16LE(24) & 0x100) !== 0;
  }

  async isKeyDown(keycode: number): Promise<boolean> {
    const reply = await this.ask(opcodes.queryKeymap);
    return (reply.readUInt8(8 + (keycode >> 3)) & (1 << (keycode & 7))) !== 0;
  }

  /** Resolves when the program with the active window has read all the input sent to it so far. */
  async pingActiveWindow(signal: AbortSignal): Promise<void> {
    const [active, protocols, ping] = await Promise.all([
      this.atom('_NET_ACTIVE_WINDOW'),
      this.atom('WM_PROTOCOLS'),
      this.atom('_NET_WM_PING'),
    ]);
    const property = await this.ask(opcodes.getProperty, words(this.root, active, 0, 0, 1));
    const window = property.length > 32 ? property.readUInt32LE(32) : 0;
    if (window === 0) return;

    // The answer goes to whoever listens on the root window.
    const eventMaskAttribute = 0x800;
    this.send(opcodes.changeWindowAttributes, 0, words(this.root, eventMaskAttribute, substructureNotify));
    const mark = this.#sequence;
    const message = words(packetTypes.clientMessage | (32 << 8), window, protocols, ping, mark, window, 0, 0);
    this.send(opcodes.sendEvent, 0, Buffer.concat([words(window, 0), message]));
    await once(this.#clientMessages, `${ping} ${mark}`, { signal });
  }

  async atom(name: string): Promise<number> {
    return (await this.ask(opcodes.internAtom, named(name))).readUInt32LE(8);
  }

  async extension(name: string): Promise<{ opcode: number; firstEvent: number }> {
    const reply = await this.ask(opcodes.queryExtension, named(name));
    if (!reply[8]) throw new Error(`The X server lacks the ${name} extension.`);
    return { opcode: reply.readUInt8(9), firstEvent: reply.readUInt8(10) };
  }

  /** For something that this connection makes. */
  newId(): number {
    return this.#nextId++;
  }

  /** Resolves once the server has done all that was sent, and its events until then have been emitted. */
  async sync(): Promise<void> {
    await this.ask(opcodes.getInputFocus);
  }

  send(opcode: number, detail: number, body: Buffer): void {
    this.#sequence = (this.#sequence + 1) & 0xffff;
    this.#socket.write(Buffer.concat([words(opcode | (detail << 8) | ((body.length / 4 + 1) << 16)), body]));
  }

  ask(opcode: number, body: Buffer = Buffer.alloc(0), detail = 0): Promise<Buffer> {
    const reply = Promise.withResolvers<Buffer>();
    this.send(opcode, detail, body);
    this.#awaited.set(this.#sequence, reply);
    return reply.promise;
  }

  async #readPackets(): Promise<never> {
    for (;;) {
      const packet = await readBytes(this.#socket, 32);
      const type = packet.readUInt8(0) & 0x7f;
      if (type === packetTypes.clientMessage) {
        this.#clientMessages.emit(`${packet.readUInt32LE(12)} ${packet.readUInt32LE(16)}`);
      } else if (type === packetTypes.reply || type === packetTypes.error) {
        const sequence = packet.readUInt16LE(2);
        const awaited = this.#awaited.get(sequence);
        this.#awaited.delete(sequence);
        if (type === packetTypes.error) awaited?.reject(new Error(`The X server answered with error ${packet[1]}.`));
        else {
          const rest = await readBytes(this.#socket, packet.readUInt32LE(4) * 4);
          awaited?.resolve(Buffer.concat([packet, rest]));
        }
      } else {
        this.events.emit('packet', type, packet);
      }
    }
  }
}
