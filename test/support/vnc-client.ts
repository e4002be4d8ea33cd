import { WebSocket } from 'ws';

export interface Point {
  x: number;
  y: number;
}

const namedKeys: Record<string, number> = {
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Escape: 0xff1b,
  Home: 0xff50,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  PageUp: 0xff55,
  PageDown: 0xff56,
  End: 0xff57,
  F5: 0xffc2,
  Shift: 0xffe1,
  Control: 0xffe3,
  CapsLock: 0xffe5,
  Alt: 0xffe9,
  Meta: 0xffeb,
  Delete: 0xffff,
  Space: 0x20,
  '\t': 0xff09,
  '\n': 0xff0d,
};
const buttonMasks = { left: 1, middle: 2, right: 4 };

/** A key's name as Playwright spells it, one character, or a keysym. */
function keysymOf(key: string | number) {
  if (typeof key === 'number') return key;
  if (namedKeys[key]) return namedKeys[key];
  if ([...key].length !== 1) throw new Error(`Unknown key ${key}`);
  const codePoint = key.codePointAt(0)!;
  return codePoint < 0x100 ? codePoint : 0x01000000 + codePoint;
}

export type VncClient = Awaited<ReturnType<typeof connectVnc>>;

/** An RFB 3.8 client that gives input, at full speed, and never asks for the screen. */
export async function connectVnc(url: string, headers: Record<string, string> = {}) {
  const socket = new WebSocket(url.replace(/^http/, 'ws'), { headers });
  let received = Buffer.alloc(0);
  let failure: Error | undefined;
  let wake = () => {};
  socket.on('message', (data: Buffer) => {
    received = Buffer.concat([received, data]);
    wake();
  });
  socket.on('error', (error) => (failure = error));
  /** Resolves with the close code. */
  const closed = new Promise<number>((resolve) =>
    socket.on('close', (code) => {
      failure ??= new Error(`The VNC socket closed with code ${code}.`);
      wake();
      resolve(code);
    }),
  );

  async function read(length: number) {
    while (received.length < length) {
      if (failure) throw failure;
      await new Promise<void>((resolve) => (wake = resolve));
    }
    const bytes = received.subarray(0, length);
    received = received.subarray(length);
    return bytes;
  }

  const send = (bytes: Buffer) => new Promise<void>((resolve) => socket.send(bytes, () => resolve()));

  await send(await read(12));
  const securityTypes = await read((await read(1))[0]!);
  if (!securityTypes.includes(1)) throw new Error('The server does not offer security type None.');
  await send(Buffer.of(1));
  await read(4);
  await send(Buffer.of(1));
  const init = await read(24);
  await read(init.readUInt32BE(20));

  function pointer(point: Point, buttons: number) {
    const [x, y] = [Math.round(point.x), Math.round(point.y)];
    return send(Buffer.from([5, buttons, x >> 8, x, y >> 8, y]));
  }

  function key(name: string | number, down: boolean) {
    const message = Buffer.from([4, Number(down), 0, 0, 0, 0, 0, 0]);
    message.writeUInt32BE(keysymOf(name), 4);
    return send(message);
  }

  async function pulse(point: Point, buttons: number, count: number) {
    await pointer(point, 0);
    for (let done = 0; done < count; done++) await Promise.all([pointer(point, buttons), pointer(point, 0)]);
  }

  async function chord(keys: (string | number)[]) {
    await Promise.all([...keys.map((each) => key(each, true)), ...keys.toReversed().map((each) => key(each, false))]);
  }

  return {
    width: init.readUInt16BE(0),
    height: init.readUInt16BE(2),
    socket,
    closed,
    send,
    read,
    key,
    /** `buttons` is RFB's mask: 1 holds the left button down. */
    pointer,
    move: (point: Point) => pointer(point, 0),
    click: (point: Point, { button = 'left', count = 1 }: { button?: keyof typeof buttonMasks; count?: number } = {}) =>
      pulse(point, buttonMasks[button], count),
    /** Down by so many notches, or up if negative. */
    wheel: (point: Point, notches: number) => pulse(point, notches < 0 ? 8 : 16, Math.abs(notches)),
    /** A key or a chord, such as `Enter` or `Control+Shift+Tab`, or a keysym. */
    press: (keys: string | number) => chord(typeof keys === 'number' ? [keys] : keys.split(/\+(?=.)/)),
    /** Any text. A line break presses Enter, and a tab presses Tab. */
    async type(text: string) {
      for (const character of text) await chord([character]);
    },
    close() {
      socket.close();
      return closed;
    },
  };
}
