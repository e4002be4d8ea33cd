import { limits } from '@watch-and-learn/contracts';
import { toast } from 'sonner';
import type { RemoteKeyboard } from './remote-keyboard.ts';

const noticeId = 'clipboard';

/** The way that works on plain HTTP too, but only during a click or soon after one. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

/** Keeps this computer's clipboard and the remote browser's the same. */
export class SharedClipboard {
  readonly #keyboard: RemoteKeyboard;
  readonly #send: (text: string) => void;
  /** What this computer's held when the two last met. While it still does, the remote one is as new, and has formatting. */
  #shared: string | undefined;

  constructor(keyboard: RemoteKeyboard, send: (text: string) => void) {
    this.#keyboard = keyboard;
    this.#send = send;
  }

  /** The remote browser drops what was sent over an earlier connection. */
  reset(): void {
    this.#shared = undefined;
  }

  /** Puts this computer's text on the remote clipboard. False if it is too long. */
  offer(given: string): boolean {
    const text = given.replaceAll('\r\n', '\n');
    if (text.length > limits.pastedCharacters) {
      const most = limits.pastedCharacters.toLocaleString('en');
      toast.error(`At most ${most} characters can be pasted at once.`, { id: noticeId });
      return false;
    }
    if (text !== this.#shared) this.#send(text);
    this.#shared = text;
    return true;
  }

  /** For Paste in the remote browser's own menu. Chrome and Edge ask once; the others would ask at every click. */
  async offerForMenu(): Promise<void> {
    if (this.#keyboard.prefersRemoteClipboard) return;
    try {
      await navigator.permissions.query({ name: 'clipboard-read' as PermissionName });
      this.offer(await navigator.clipboard.readText());
    } catch {
      // The menu then pastes what was last copied or pasted there.
    }
  }

  /** Something was copied in the remote browser. */
  async receive(text: string): Promise<void> {
    this.#keyboard.preferRemoteClipboard();
    const arrived = (): void => {
      this.#shared = text;
      this.#keyboard.preferLocalClipboard();
    };
    try {
      await navigator.clipboard.writeText(text);
      arrived();
    } catch {
      if (copyByCommand(text)) return arrived();
      toast('Copied in the remote browser only.', {
        id: noticeId,
        action: { label: 'Copy to this computer', onClick: () => copyByCommand(text) && arrived() },
      });
    }
  }
}
