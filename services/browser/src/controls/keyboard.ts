import type { XConnection } from '../desktop/x-connection.ts';
import type { Delivery } from './delivery.ts';
import { mayMoveFocus, routeOf, shiftKeysyms } from './keysyms.ts';
import type { PageInput } from './page-input.ts';
import type { KeyEvent } from './rfb-messages.ts';

/** International keys and F13 to F24: Chromium knows them, and has no shortcut on any. */
const spareKeycodes = [97, 132, 191, 192, 193, 194, 195, 196, 197, 198, 199, 200, 201, 202];

export interface KeyboardOptions {
  x: XConnection;
  delivery: Delivery;
  page: PageInput;
  /** To the VNC server, in one order with the pointer's events. */
  send: (event: KeyEvent) => void;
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

  /** The last one pressed first. */
  get held(): number[] {
    return [...this.#held].reverse();
  }

  async handle({ down, keysym }: KeyEvent): Promise<void> {
    const { delivery, page } = this.#options;
    const route = routeOf(keysym);
    if (route.by === 'key') this.#release(route.keysym);
    if (!down || route.by === 'nothing') return;

    await delivery.beforeKey(route.by === 'key' && mayMoveFocus(route.keysym, this.held));
    if (route.by === 'key') {
      this.#press(route.keysym, route.shift);
    } else if (route.by === 'spare-key') {
      await this.#bind(route.keysym);
      this.#press(route.keysym);
      this.#release(route.keysym);
    } else {
      await delivery.toChromium();
      await page.insertText(route.text);
    }
  }

  async #bind(keysym: number): Promise<void> {
    const { x, delivery } = this.#options;
    if (this.#bound.includes(keysym)) return;
    if (this.#bound.length === spareKeycodes.length) {
      // Chromium looks a key up when it reads the press, so no key may change its meaning before that.
      await delivery.toChromium();
      this.#bound = [];
    }
    await x.bindKey(spareKeycodes[this.#bound.length]!, keysym);
    this.#bound.push(keysym);
    x.announceKeys();
    // Chromium's input method hears of the change on a connection of its own, which the key must not overtake.
    await delivery.ping();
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
