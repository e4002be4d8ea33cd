import type { XConnection } from '../desktop/x-connection.ts';
import { pollUntil } from '../waiting.ts';
import { routeOf, shiftKeysyms } from './keysyms.ts';
import type { KeyEvent } from './rfb-messages.ts';

/** International keys and F13 to F24: Chromium knows them, and has no shortcut on any. */
const spareKeycodes = [97, 132, 191, 192, 193, 194, 195, 196, 197, 198, 199, 200, 201, 202];
/** A key that Chromium does not know, so no page hears of it. */
const marker = { keycode: 248, keysym: 0x1100ffff };
const deliveryMilliseconds = 5_000;

export interface KeyboardOptions {
  x: XConnection;
  /** To the VNC server, in one order with the pointer's events. */
  send: (event: KeyEvent) => void;
  insertText: (text: string) => Promise<void>;
}

/**
 * Types any keysym through a VNC server that drops those which its keyboard, as Shift stands, cannot type.
 * Each call must finish before the next begins.
 */
export class Keyboard {
  readonly #options: KeyboardOptions;
  readonly #held = new Set<number>();
  /** The keysyms on the spare keys, in the order of `spareKeycodes`. */
  #bound: number[] = [];

  constructor(options: KeyboardOptions) {
    this.#options = options;
  }

  async handle({ down, keysym }: KeyEvent): Promise<void> {
    const route = routeOf(keysym);
    if (route.by === 'key') {
      this.#release(route.keysym);
      if (down) this.#press(route.keysym, route.shift);
    } else if (down && route.by === 'spare-key') {
      await this.#bind(route.keysym);
      this.#press(route.keysym);
      this.#release(route.keysym);
    } else if (down && route.by === 'text') {
      await this.delivered();
      await this.#options.insertText(route.text);
    }
  }

  /** The last one pressed first. */
  get held(): number[] {
    return [...this.#held].reverse();
  }

  /** Resolves when Chromium has read all the keys and clicks sent so far. */
  async delivered(): Promise<void> {
    const { x, send } = this.#options;
    await x.bindKey(marker.keycode, marker.keysym);
    for (const down of [true, false]) {
      send({ down, keysym: marker.keysym });
      await pollUntil(async () => (await x.isKeyDown(marker.keycode)) === down, deliveryMilliseconds, 1);
    }
    // A window that closes meanwhile never answers.
    await x.pingActiveWindow(AbortSignal.timeout(deliveryMilliseconds)).catch(() => undefined);
  }

  async #bind(keysym: number): Promise<void> {
    if (this.#bound.includes(keysym)) return;
    if (this.#bound.length === spareKeycodes.length) {
      // Chromium looks a key up when it reads the press, so no key may change its meaning before that.
      await this.delivered();
      this.#bound = [];
    }
    await this.#options.x.bindKey(spareKeycodes[this.#bound.length]!, keysym);
    this.#bound.push(keysym);
  }

  #press(keysym: number, shift?: boolean): void {
    const { send } = this.#options;
    const heldShifts = shiftKeysyms.filter((each) => this.#held.has(each));
    const toAdd = shift === true && heldShifts.length === 0 ? [shiftKeysyms[0]] : [];
    const toLift = shift === false ? heldShifts : [];

    for (const each of toAdd) send({ down: true, keysym: each });
    for (const each of toLift) send({ down: false, keysym: each });
    send({ down: true, keysym });
    this.#held.add(keysym);
    // Two characters share this key, and the other may come before this one's release.
    if (toAdd.length + toLift.length > 0) this.#release(keysym);
    for (const each of toAdd) send({ down: false, keysym: each });
    for (const each of toLift) send({ down: true, keysym: each });
  }

  #release(keysym: number): void {
    if (this.#held.delete(keysym)) this.#options.send({ down: false, keysym });
  }
}
