import type { XClipboard } from '../desktop/x-clipboard.ts';
import { within } from '../waiting.ts';
import { type ClipboardMessage, clipboardRequest, clipboardText, takesClipboard } from './rfb-messages.ts';

const answerMilliseconds = 5_000;

export interface ClipboardLinkOptions {
  clipboard: XClipboard;
  redact: (text: string) => Promise<string>;
  send: (message: Buffer) => void;
}

/** Joins the desktop's clipboard to one person's, for as long as they have the controls. */
export class ClipboardLink {
  readonly #options: ClipboardLinkOptions;
  /** For each request that the client has yet to answer. */
  readonly #awaited = new Set<(text: string) => void>();
  #clientTakesText = false;
  #outbox: Promise<void> = Promise.resolve();

  readonly #tell = (text: string): void => {
    const { redact, send } = this.#options;
    this.#outbox = this.#outbox
      .then(async () => void (this.#clientTakesText && send(clipboardText(await redact(text)))))
      .catch(console.error);
  };

  constructor(options: ClipboardLinkOptions) {
    this.#options = options;
  }

  async start(): Promise<void> {
    this.#options.clipboard.events.on('copied', this.#tell);
    await this.#options.clipboard.fillIfEmpty();
  }

  /** What the person pasted may be a password, which the agent must not be able to paste again. */
  async end(): Promise<void> {
    this.#options.clipboard.events.off('copied', this.#tell);
    await this.#options.clipboard.forgetOurs();
  }

  noteEncodings(encodings: number[]): void {
    this.#clientTakesText = takesClipboard(encodings);
  }

  /** The text that is due on the clipboard at this point among the person's keys, if any is. */
  receive({ text }: ClipboardMessage): Promise<string | undefined> | undefined {
    if (text === undefined) return this.#clientTakesText ? this.#request() : undefined;
    const [answer] = this.#awaited;
    if (!answer) return Promise.resolve(text);
    this.#awaited.delete(answer);
    answer(text);
    return undefined;
  }

  #request(): Promise<string | undefined> {
    const { promise, resolve } = Promise.withResolvers<string>();
    this.#awaited.add(resolve);
    this.#options.send(clipboardRequest());
    return within(answerMilliseconds, promise).finally(() => this.#awaited.delete(resolve));
  }
}
