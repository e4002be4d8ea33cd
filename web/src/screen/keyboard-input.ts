import { isComposing } from '../ui/field.tsx';
import type { RemoteKeyboard } from './remote-keyboard.ts';
import type { SharedClipboard } from './shared-clipboard.ts';

interface KeyboardWiring {
  keyboard: RemoteKeyboard;
  clipboard: SharedClipboard;
  /** The element that noVNC draws in. */
  screen: HTMLElement;
  /** Holds the focus in place of the canvas, on which input methods, dead keys and pasting do not work. */
  field: HTMLTextAreaElement;
  onLeave: () => void;
}

export function wireKeyboard(
  { keyboard, clipboard, screen, field, onLeave }: KeyboardWiring,
  signal: AbortSignal,
): void {
  const options = { signal, capture: true };

  function sendText(): void {
    keyboard.type(field.value);
    field.value = '';
    delete field.dataset.composing;
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === 'Escape' && event.shiftKey) {
      event.preventDefault();
      onLeave();
    } else if (keyboard.press(event)) {
      event.preventDefault();
    }
  }

  function onPointerDown(event: PointerEvent): void {
    // An input method shows its candidates beside the field, so the field follows the clicks.
    const { left, top } = screen.getBoundingClientRect();
    field.style.left = `min(${event.clientX - left}px, 100% - 12rem)`;
    field.style.top = `min(${event.clientY - top + 16}px, 100% - 2.5rem)`;
    field.focus({ preventScroll: true });
    keyboard.holdModifiers(event);
    if (event.button === 2) void clipboard.offerForMenu();
  }

  function onPaste(event: ClipboardEvent): void {
    event.preventDefault();
    if (clipboard.offer(event.clipboardData?.getData('text/plain') ?? '')) keyboard.paste();
  }

  field.addEventListener('keydown', onKeyDown, options);
  field.addEventListener('paste', onPaste, options);
  field.addEventListener('keyup', () => keyboard.releaseModifiers(), options);
  field.addEventListener('blur', () => keyboard.releaseModifiers(), options);
  field.addEventListener('input', (event) => event.isComposing || sendText(), options);
  field.addEventListener('compositionstart', () => (field.dataset.composing = ''), options);
  field.addEventListener('compositionend', sendText, options);
  screen.addEventListener('pointerdown', onPointerDown, options);
  for (const type of ['blur', 'copy', 'cut']) {
    window.addEventListener(type, () => keyboard.preferLocalClipboard(), { signal });
  }
}
