import type { Readable } from 'node:stream';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { readBytes } from '../read-bytes.ts';

const rfbVersion = 'RFB 003.008\n';
const maxClipboardBytes = 1024 * 1024;
const pseudoEncodings = { fence: -312, extendedClipboard: 0xc0a1e5ce | 0 };
const clipboardFlags = { text: 1, caps: 1 << 24, request: 1 << 25, notify: 1 << 27, provide: 1 << 28 };

export interface KeyEvent {
  down: boolean;
  keysym: number;
}

export interface PointerEvent {
  buttons: number;
  x: number;
  y: number;
}

/** With no `text`, the client has some, and waits to be asked for it. */
export interface ClipboardMessage {
  type: 'clipboard';
  text?: string;
}

export type ClientMessage =
  | ClipboardMessage
  | ({ type: 'key' } & KeyEvent)
  | ({ type: 'pointer' } & PointerEvent)
  /** About how the screen is sent; passed on as it is. */
  | { type: 'display'; bytes: Buffer; encodings?: number[] }
  | { type: 'dropped' };

export class RfbError extends Error {}

export function keyMessage({ down, keysym }: KeyEvent): Buffer {
  const message = Buffer.from([4, Number(down), 0, 0, 0, 0, 0, 0]);
  message.writeUInt32BE(keysym, 4);
  return message;
}

export function pointerMessage({ buttons, x, y }: PointerEvent): Buffer {
  return Buffer.from([5, buttons, x >> 8, x, y >> 8, y]);
}

/** The same both ways. The other side echoes a request. */
export function fenceMessage(payload: Buffer, isRequest: boolean): Buffer {
  return Buffer.concat([Buffer.from([248, 0, 0, 0, isRequest ? 0x80 : 0, 0, 0, 0, payload.length]), payload]);
}

/** Text beyond Latin-1 needs the extended clipboard, and getting a word in needs fences. */
export function takesClipboard(encodings: number[]): boolean {
  return Object.values(pseudoEncodings).every((each) => encodings.includes(each));
}

function extendedCutText(action: number, payload: Buffer = Buffer.alloc(0)): Buffer {
  const header = Buffer.alloc(12);
  header.writeUInt8(3);
  header.writeInt32BE(-4 - payload.length, 4);
  header.writeUInt32BE(action | clipboardFlags.text, 8);
  return Buffer.concat([header, payload]);
}

export function clipboardRequest(): Buffer {
  return extendedCutText(clipboardFlags.request);
}

export function clipboardText(text: string): Buffer {
  const [length, bytes] = [Buffer.alloc(4), Buffer.from(`${text.replaceAll(/\r?\n/g, '\r\n')}\0`)];
  length.writeUInt32BE(bytes.length);
  return extendedCutText(clipboardFlags.provide, deflateSync(Buffer.concat([length, bytes])));
}

function readExtendedCutText(body: Buffer): ClientMessage {
  try {
    const has = (flag: number): boolean => (body.readUInt32BE() & flag) !== 0;
    if (has(clipboardFlags.caps) || !has(clipboardFlags.text)) return { type: 'dropped' };
    if (!has(clipboardFlags.provide)) return { type: has(clipboardFlags.notify) ? 'clipboard' : 'dropped' };
    // Clients flush the stream without ending it.
    const data = inflateSync(body.subarray(4), {
      finishFlush: constants.Z_SYNC_FLUSH,
      maxOutputLength: maxClipboardBytes,
    });
    const text = data.toString('utf8', 4, 4 + data.readUInt32BE());
    return { type: 'clipboard', text: text.replace(/\0$/, '').replaceAll('\r\n', '\n') };
  } catch {
    throw new RfbError(`The clipboard text is damaged, or longer than ${maxClipboardBytes} bytes.`);
  }
}

/** The client's three turns of the handshake: its version, its security type, and ClientInit. */
export async function* readHandshake(client: Readable): AsyncGenerator<Buffer> {
  const version = await readBytes(client, rfbVersion.length);
  if (version.toString() !== rfbVersion) throw new RfbError('Only RFB 3.8 is spoken here.');
  yield version;
  yield readBytes(client, 1);
  yield readBytes(client, 1);
}

export async function readClientMessage(client: Readable): Promise<ClientMessage> {
  const read = (length: number): Promise<Buffer> => readBytes(client, length);
  const type = await read(1);
  const display = (...parts: Buffer[]): ClientMessage => ({ type: 'display', bytes: Buffer.concat([type, ...parts]) });

  switch (type[0]) {
    case 0: // SetPixelFormat
      return display(await read(19));
    case 2: {
      // SetEncodings
      const header = await read(3);
      const list = await read(header.readUInt16BE(1) * 4);
      const encodings = Array.from({ length: list.length / 4 }, (_, index) => list.readInt32BE(index * 4));
      return { type: 'display', bytes: Buffer.concat([type, header, list]), encodings };
    }
    case 3: // FramebufferUpdateRequest
    case 150: // EnableContinuousUpdates
      return display(await read(9));
    case 248: {
      // ClientFence
      const header = await read(8);
      return display(header, await read(header.readUInt8(7)));
    }
    case 4: {
      const body = await read(7);
      return { type: 'key', down: body[0] !== 0, keysym: body.readUInt32BE(3) };
    }
    case 255: {
      // QEMU's key event. Its scan code depends on the person's layout, which is not the X server's.
      const body = await read(11);
      if (body[0] !== 0) throw new RfbError(`Unknown QEMU message ${body[0]}.`);
      return { type: 'key', down: body.readUInt16BE(1) !== 0, keysym: body.readUInt32BE(3) };
    }
    case 5: {
      const body = await read(5);
      return { type: 'pointer', buttons: body.readUInt8(0), x: body.readUInt16BE(1), y: body.readUInt16BE(3) };
    }
    case 6: {
      // ClientCutText. The extended form has a negative length.
      const length = (await read(7)).readInt32BE(3);
      if (Math.abs(length) > maxClipboardBytes)
        throw new RfbError(`Clipboard text is limited to ${maxClipboardBytes} bytes.`);
      const body = await read(Math.abs(length));
      return length < 0 ? readExtendedCutText(body) : { type: 'clipboard', text: body.toString('latin1') };
    }
    case 251: // SetDesktopSize: frames and recorded positions rely on the one size.
      await read((await read(7)).readUInt8(5) * 16);
      return { type: 'dropped' };
    default:
      throw new RfbError(`Unknown RFB message ${type[0]}.`);
  }
}
