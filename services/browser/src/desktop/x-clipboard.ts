import { EventEmitter } from 'node:events';
import { padded, words, type XConnection } from './x-connection.ts';

const opcodes = {
  createWindow: 1,
  changeProperty: 18,
  getProperty: 20,
  setSelectionOwner: 22,
  getSelectionOwner: 23,
  convertSelection: 24,
  sendEvent: 25,
};
const fixesRequests = { queryVersion: 0, selectSelectionInput: 2 };
const packetTypes = { selectionRequest: 30, selectionNotify: 31 };
const [nobody, now, anyType, atomType] = [0, 0, 0, 4];
/** A request holds less than 256 KiB. */
const pieceBytes = 200_000;
/** Chromium sends a longer text in instalments, which are not read. */
const longestCopyBytes = 2 ** 20;

interface Atoms {
  clipboard: number;
  targets: number;
  text: number;
}

/** The desktop's clipboard, as plain text. The VNC server has none. */
export class XClipboard {
  /** Chromium has put this on the clipboard. */
  readonly events = new EventEmitter<{ copied: [text: string] }>();
  readonly #x: XConnection;
  readonly #atoms: Atoms;
  readonly #window: number;
  #ours: Buffer | undefined;

  private constructor(x: XConnection, atoms: Atoms) {
    this.#x = x;
    this.#atoms = atoms;
    this.#window = x.newId();
  }

  static async open(x: XConnection): Promise<XClipboard> {
    const [clipboard, targets, text, fixes] = await Promise.all([
      x.atom('CLIPBOARD'),
      x.atom('TARGETS'),
      x.atom('UTF8_STRING'),
      x.extension('XFIXES'),
    ]);
    const opened = new XClipboard(x, { clipboard, targets, text });
    const { opcode: fixesOpcode, firstEvent: ownerChanged } = fixes;
    x.events.on('packet', (type, packet) => {
      if (type === ownerChanged) opened.#noteOwner(packet.readUInt32LE(8));
      if (type === packetTypes.selectionRequest) opened.#serve(packet);
      if (type === packetTypes.selectionNotify && packet.readUInt32LE(20) !== nobody) void opened.#read();
    });
    const [onePixel, inputOnly, version, changesOfOwner] = [1 | (1 << 16), 2 << 16, 5, 1];
    x.send(opcodes.createWindow, 0, words(opened.#window, x.root, 0, onePixel, inputOnly, 0, 0));
    await x.ask(fixesOpcode, words(version, 0), fixesRequests.queryVersion);
    x.send(fixesOpcode, fixesRequests.selectSelectionInput, words(opened.#window, clipboard, changesOfOwner));
    return opened;
  }

  /** What it holds came from `write`, and not from Chromium. */
  get isOurs(): boolean {
    return this.#ours !== undefined;
  }

  async write(text: string): Promise<void> {
    this.#x.send(opcodes.setSelectionOwner, 0, words(this.#window, this.#atoms.clipboard, now));
    // Word of an earlier owner comes before this answer, and must not undo the text.
    await this.#owner();
    this.#ours = Buffer.from(text);
  }

  /** Chromium's menus offer Paste only while there is something on the clipboard. */
  async fillIfEmpty(): Promise<void> {
    if ((await this.#owner()) === nobody) await this.write('');
  }

  /** Chromium keeps a copy until it hears of a new owner. */
  async forgetOurs(): Promise<void> {
    if (this.#ours?.length) await this.write('');
  }

  async #owner(): Promise<number> {
    return (await this.#x.ask(opcodes.getSelectionOwner, words(this.#atoms.clipboard))).readUInt32LE(8);
  }

  #noteOwner(owner: number): void {
    const { clipboard, text } = this.#atoms;
    if (owner === this.#window) return;
    this.#ours = undefined;
    if (owner === nobody || this.events.listenerCount('copied') === 0) return;
    this.#x.send(opcodes.convertSelection, 0, words(this.#window, clipboard, text, clipboard, now));
  }

  async #read(): Promise<void> {
    const { clipboard, text } = this.#atoms;
    const reply = await this.#x.ask(
      opcodes.getProperty,
      words(this.#window, clipboard, anyType, 0, longestCopyBytes / 4),
    );
    const isWholeText = reply.readUInt32LE(8) === text && reply.readUInt32LE(12) === 0;
    if (isWholeText) this.events.emit('copied', reply.toString('utf8', 32, 32 + reply.readUInt32LE(16)));
  }

  #serve(request: Buffer): void {
    const [time, asker, selection, target, property] = [4, 12, 16, 20, 24].map((at) => request.readUInt32LE(at)) as [
      number,
      number,
      number,
      number,
      number,
    ];
    const { targets, text } = this.#atoms;
    const put = (append: boolean, type: number, unitBytes: number, data: Buffer): void => {
      const header = words(asker, property, type, unitBytes * 8, data.length / unitBytes);
      this.#x.send(opcodes.changeProperty, append ? 2 : 0, Buffer.concat([header, padded(data)]));
    };
    if (target === targets) put(false, atomType, 4, words(targets, text));
    const bytes = this.#ours ?? Buffer.alloc(0);
    for (let at = 0; target === text && (at === 0 || at < bytes.length); at += pieceBytes) {
      put(at > 0, text, 1, bytes.subarray(at, at + pieceBytes));
    }
    const given = target === targets || target === text ? property : nobody;
    const answer = words(packetTypes.selectionNotify, time, asker, selection, target, given, 0, 0);
    this.#x.send(opcodes.sendEvent, 0, Buffer.concat([words(asker, 0), answer]));
  }
}
