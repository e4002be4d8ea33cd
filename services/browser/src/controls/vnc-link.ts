import { connect, type Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type { WebSocket } from '@fastify/websocket';
import { closeCodes } from '@watch-and-learn/contracts';
import { pointerAtRest, type Desktop } from '../desktop/desktop.ts';
import type { XClipboard } from '../desktop/x-clipboard.ts';
import { StreamEnded } from '../read-bytes.ts';
import { pollUntil } from '../waiting.ts';
import { ClipboardLink } from './clipboard-link.ts';
import { Delivery } from './delivery.ts';
import { Interjections } from './interjections.ts';
import { Keyboard } from './keyboard.ts';
import type { PageInput } from './page-input.ts';
import {
  keyMessage,
  pointerMessage,
  readClientMessage,
  readHandshake,
  RfbError,
  type KeyEvent,
  type PointerEvent,
} from './rfb-messages.ts';

const protocolErrorCode = 1002;
/** Past this many waiting keys and pointer events, the socket is not read. */
const backlogLimit = 10_000;

export interface VncLinkOptions {
  desktop: Desktop;
  page: PageInput;
  /** For what is copied, since no secret may leave that way. */
  redact: (text: string) => Promise<string>;
}

/** One person's socket, joined to the VNC server. */
export class VncLink {
  /** Resolves when the socket has closed, all its input has reached Chromium, and nothing is held down. */
  readonly finished: Promise<void>;
  readonly #client: WebSocket;
  readonly #received = new PassThrough();
  readonly #delivery: Delivery;
  readonly #keyboard: Keyboard;
  readonly #clipboard: ClipboardLink;
  readonly #interjections = new Interjections();
  #server: Socket | undefined;
  #pointer: PointerEvent | undefined;
  /** Keys and pointer events keep their order, while requests for the screen pass them. */
  #input: Promise<void> = Promise.resolve();
  #backlog = 0;
  #undelivered = false;
  /** When a key or button last went down. */
  pressedAt = 0;

  /** Nothing passes either way until `turn` resolves. */
  constructor(client: WebSocket, turn: Promise<unknown>, { desktop, page, redact }: VncLinkOptions) {
    this.#client = client;
    const send = (event: KeyEvent): void => void this.#server?.write(keyMessage(event));
    this.#delivery = new Delivery(desktop.x, page, send);
    this.#keyboard = new Keyboard({ x: desktop.x, delivery: this.#delivery, page, send });
    this.#clipboard = new ClipboardLink({
      clipboard: desktop.clipboard,
      redact,
      send: (message): void => void (this.#server?.writable && this.#server.write(this.#interjections.add(message))),
    });
    client.on('message', (bytes: Buffer) => {
      if (this.#received.writable && !this.#received.write(bytes)) client.pause();
    });
    this.#received.on('drain', () => client.resume());
    client.once('close', () => this.#received.end());
    this.finished = turn.then(() => this.#relay(desktop));
  }

  /** What the person sent before now still arrives. */
  close(code: number, reason: string): void {
    this.#received.end();
    this.#client.close(code, reason);
    this.#client.resume();
  }

  /** Resolves when the page has had the input so far. */
  delivered(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#undelivered && this.#server?.writable) await this.#delivery.toPage();
      this.#undelivered = false;
    });
  }

  async #relay({ vncSocketPath, clipboard }: Desktop): Promise<void> {
    const server = (this.#server = this.#connect(vncSocketPath));
    try {
      await this.#clipboard.start();
      for await (const turn of readHandshake(this.#received)) server.write(turn);
      for (;;) {
        const message = await readClientMessage(this.#received);
        if (message.type === 'display') {
          server.write(message.bytes);
          if (message.encodings) this.#clipboard.noteEncodings(message.encodings);
        } else if (message.type === 'clipboard') {
          const coming = this.#clipboard.receive(message);
          if (coming) void this.#inOrder(() => this.#putOn(clipboard, coming));
        } else if (message.type !== 'dropped') {
          void this.#inOrder(() => this.#pass(message));
        }
        await pollUntil(() => this.#backlog < backlogLimit, Infinity);
      }
    } catch (error) {
      if (error instanceof RfbError) this.close(protocolErrorCode, error.message);
      else if (!(error instanceof StreamEnded)) console.error(error);
    }

    void this.#inOrder(async () => {
      for (const keysym of this.#keyboard.held) await this.#pass({ down: false, keysym });
      if (this.#pointer?.buttons) await this.#pass({ ...this.#pointer, buttons: 0 });
    });
    await this.delivered();
    await this.#clipboard.end().catch(console.error);
    if (this.#pointer && server.writable) server.write(pointerMessage(pointerAtRest));
    server.destroySoon();
  }

  /** After the keys before it, which may copy or paste, and before those that follow. */
  async #putOn(clipboard: XClipboard, coming: Promise<string | undefined>): Promise<void> {
    if (this.#undelivered && this.#server?.writable) await this.#delivery.toPage();
    const text = await coming;
    if (text !== undefined) await clipboard.write(text);
  }

  async #pass(event: KeyEvent | PointerEvent): Promise<void> {
    if (!this.#server?.writable) return;
    this.#undelivered = true;
    if ('keysym' in event) {
      if (event.down) this.pressedAt = Date.now();
      return this.#keyboard.handle(event);
    }
    await this.#delivery.beforePointer(event.buttons);
    if (event.buttons & ~(this.#pointer?.buttons ?? 0)) this.pressedAt = Date.now();
    this.#server.write(pointerMessage((this.#pointer = event)));
  }

  #inOrder(work: () => Promise<void>): Promise<void> {
    this.#backlog++;
    this.#input = this.#input
      .then(work)
      .catch(console.error)
      .finally(() => this.#backlog--);
    return this.#input;
  }

  #connect(path: string): Socket {
    const server = connect(path);
    server.on('data', (bytes) => {
      if (!this.#received.writable) return;
      // RFB cannot skip bytes, so a slow client holds the server back.
      server.pause();
      this.#client.send(this.#interjections.pass(bytes), () => server.resume());
    });
    server.on('error', () => server.destroy());
    server.once('close', () => this.close(closeCodes.browserUnreachable, 'The VNC server closed the connection.'));
    return server;
  }
}
