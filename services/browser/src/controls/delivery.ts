import { setTimeout as sleep } from 'node:timers/promises';
import type { XConnection } from '../desktop/x-connection.ts';
import { pollUntil } from '../waiting.ts';
import type { PageInput } from './page-input.ts';
import type { KeyEvent } from './rfb-messages.ts';

/** Pressed to learn how far the VNC server has got. It is grabbed, so that no page hears it. */
const marker = { keycode: 248, keysym: 0x1100ffff };
const deliveryMilliseconds = 5_000;
/** Chromium may ask a page which frame a click hit, and lets keys pass meanwhile. No hand is this quick. */
const hitTestMilliseconds = 100;

/** Knows how far input has got on its way through the VNC server, the X server and Chromium. */
export class Delivery {
  readonly #x: XConnection;
  readonly #page: PageInput;
  readonly #sendKey: (event: KeyEvent) => void;
  #buttons = 0;
  #buttonsChangedAt = -Infinity;
  #clickUnderWay = false;
  #focusMayMove = false;

  constructor(x: XConnection, page: PageInput, sendKey: (event: KeyEvent) => void) {
    this.#x = x;
    this.#page = page;
    this.#sendKey = sendKey;
  }

  /** Resolves when Chromium has read all the keys and clicks sent so far. */
  async toChromium(): Promise<void> {
    const x = this.#x;
    x.grabKey(marker.keycode);
    await x.bindKey(marker.keycode, marker.keysym);
    for (const down of [true, false]) {
      this.#sendKey({ down, keysym: marker.keysym });
      await pollUntil(async () => (await x.isKeyDown(marker.keycode)) === down, deliveryMilliseconds, 1);
    }
    // The window manager holds each left click until it has raised the window.
    if (this.#clickUnderWay) await pollUntil(async () => !(await x.isLeftButtonDown()), deliveryMilliseconds, 1);
    this.#clickUnderWay = false;
    await this.ping();
  }

  /** Resolves when the page, too, has had the time to act on them. */
  async toPage(): Promise<void> {
    await this.toChromium();
    await this.#page.nextFrame();
    const left = this.#buttonsChangedAt + hitTestMilliseconds - performance.now();
    if (left > 0) await sleep(left);
    this.#focusMayMove = false;
  }

  async ping(): Promise<void> {
    // A window that closes meanwhile never answers.
    await this.#x.pingActiveWindow(AbortSignal.timeout(deliveryMilliseconds)).catch(() => undefined);
  }

  /** A release that is still held back would land wherever the pointer went next. `buttons` is RFB's mask. */
  async beforePointer(buttons: number): Promise<void> {
    const [left, notWheel] = [0b1, 0b111];
    const changed = (buttons ^ this.#buttons) & notWheel;
    if (this.#clickUnderWay) await this.toChromium();
    this.#buttons = buttons;
    if (!changed) return;
    if (changed & buttons) await this.#page.watched();
    this.#clickUnderWay = (changed & ~buttons & left) !== 0;
    this.#buttonsChangedAt = performance.now();
    this.#focusMayMove = true;
  }

  /** A key must not overtake the click or key that moves the focus for it. */
  async beforeKey(movesFocus: boolean): Promise<void> {
    if (this.#focusMayMove) await this.toPage();
    this.#focusMayMove = movesFocus;
  }
}
