const modifierKeysyms = { shift: 0xffe1, control: 0xffe3, alt: 0xffe9 };

const namedKeysyms: Record<string, number> = {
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
  Insert: 0xff63,
  ContextMenu: 0xff67,
  Delete: 0xffff,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 0xffbe + index])),
};

const unicodeKeysyms = 0x01000000;

export type Modifiers = Pick<KeyboardEvent, 'shiftKey' | 'ctrlKey' | 'altKey' | 'metaKey'>;
export type KeyPress = Modifiers & Pick<KeyboardEvent, 'key' | 'code' | 'getModifierState'>;

function keysymOf(character: string): number {
  const codePoint = character.codePointAt(0) ?? 0;
  return codePoint >= 0x20 && codePoint <= 0xff ? codePoint : unicodeKeysyms | codePoint;
}

/** Ctrl+С on a Cyrillic layout is still Ctrl+C, and Caps Lock does not change a shortcut. */
function shortcutCharacter({ key, code, shiftKey }: KeyPress): string {
  const latin = /^[ -~]$/.test(key) ? key : (/^Key([A-Z])$/.exec(code)?.[1] ?? key);
  return shiftKey ? latin.toUpperCase() : latin.toLowerCase();
}

/**
 * Turns local typing into RFB key events. Characters travel as text, after the local layout, dead keys and
 * input method have had their say; only named keys and shortcuts travel as keys.
 */
export class RemoteKeyboard {
  readonly #send: (keysym: number, down: boolean) => void;
  readonly #onMac: boolean;
  #held: number[] = [];
  #copiedInPage = false;
  #pastesPlainly = false;

  constructor(send: (keysym: number, down: boolean) => void, onMac: boolean) {
    this.#send = send;
    this.#onMac = onMac;
  }

  /** False when the key is left to the local browser, which makes text or a paste of it. */
  press(event: KeyPress): boolean {
    const pastes = this.#isPaste(event);
    this.#pastesPlainly = pastes && event.shiftKey && event.key !== 'Insert';
    if (pastes && !this.#copiedInPage) return false;
    const keysym = namedKeysyms[event.key] ?? this.#shortcutKeysym(event);
    if (keysym === undefined) return false;
    this.holdModifiers(event);
    this.#tap(keysym);
    return true;
  }

  type(text: string): void {
    this.releaseModifiers();
    for (const character of text.replaceAll('\r\n', '\n')) this.#tap(keysymOf(character));
  }

  /** Pastes what the remote clipboard holds, as the key that was last left to the local browser asked. */
  paste(): void {
    this.#hold([modifierKeysyms.control, ...(this.#pastesPlainly ? [modifierKeysyms.shift] : [])]);
    this.#tap(keysymOf(this.#pastesPlainly ? 'V' : 'v'));
    this.releaseModifiers();
  }

  /** What was last copied there has not reached this computer. */
  get prefersRemoteClipboard(): boolean {
    return this.#copiedInPage;
  }

  /** From now on, a paste means the local clipboard. */
  preferLocalClipboard(): void {
    this.#copiedInPage = false;
  }

  preferRemoteClipboard(): void {
    this.#copiedInPage = true;
  }

  /** A Mac's Command, and its Option with an arrow, do what Control does in the remote browser. */
  holdModifiers({ shiftKey, ctrlKey, altKey, metaKey }: Modifiers): void {
    this.#hold([
      ...(ctrlKey || (this.#onMac && (metaKey || altKey)) ? [modifierKeysyms.control] : []),
      ...(altKey && !this.#onMac ? [modifierKeysyms.alt] : []),
      ...(shiftKey ? [modifierKeysyms.shift] : []),
    ]);
  }

  releaseModifiers(): void {
    this.#hold([]);
  }

  #isCommand(event: KeyPress): boolean {
    return event.ctrlKey || (this.#onMac && event.metaKey);
  }

  #isPaste(event: KeyPress): boolean {
    if (event.key === 'Insert') return event.shiftKey;
    return this.#isCommand(event) && event.key.length === 1 && /v/i.test(shortcutCharacter(event));
  }

  #shortcutKeysym(event: KeyPress): number | undefined {
    const command = this.#isCommand(event);
    const isShortcut = (command || (event.altKey && !this.#onMac)) && !event.getModifierState('AltGraph');
    if (!isShortcut || event.key.length !== 1) return undefined;
    const character = shortcutCharacter(event);
    if (command && /[cx]/.test(character)) this.#copiedInPage = true;
    return keysymOf(character);
  }

  #hold(wanted: number[]): void {
    for (const keysym of this.#held) if (!wanted.includes(keysym)) this.#send(keysym, false);
    for (const keysym of wanted) if (!this.#held.includes(keysym)) this.#send(keysym, true);
    this.#held = wanted;
  }

  #tap(keysym: number): void {
    this.#send(keysym, true);
    this.#send(keysym, false);
  }
}
