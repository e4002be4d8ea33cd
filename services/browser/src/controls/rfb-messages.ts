import type { Readable } from 'node:stream';
import { readBytes } from '../read-bytes.ts';

export const rfbVersion = 'RFB 003.008\n';
const maxClipboardBytes = 1024 * 1024;

export interface KeyEvent {
  down: boolean;
  keysym: number;
}

export interface PointerEvent {
  buttons: number;
  x: number;
  y: number;
}

export type ClientMessage =
  | ({ type: 'key' } & KeyEvent)
  | ({ type: 'pointer' } & PointerEvent)
  /** About how the screen is sent; passed on as it is. */
  | { type: 'display'; bytes: Buffer }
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
      return display(header, await read(header.readUInt16BE(1) * 4));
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
      // ClientCutText: the VNC server has no clipboard. The extended form has a negative length.
      const length = Math.abs((await read(7)).readInt32BE(3));
      if (length > maxClipboardBytes) throw new RfbError(`Clipboard text is limited to ${maxClipboardBytes} bytes.`);
      await read(length);
      return { type: 'dropped' };
    }
    case 251: // SetDesktopSize: frames and recorded positions rely on the one size.
      await read((await read(7)).readUInt8(5) * 16);
      return { type: 'dropped' };
    default:
      throw new RfbError(`Unknown RFB message ${type[0]}.`);
  }
}
