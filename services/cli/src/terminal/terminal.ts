import { EventEmitter, once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { plainLine } from '../plain-text.ts';
import { Screen } from './screen.ts';

/** Lines in and out, for a person or a pipe. Lines that come early wait their turn. */
export class Terminal {
  readonly interactive = Boolean(process.stdin.isTTY);
  readonly #stream: NodeJS.WriteStream;
  readonly #screen: Screen;
  readonly #readline: Interface;
  readonly #lines: string[] = [];
  readonly #input = new EventEmitter();
  #closed = false;
  #asking: 'nothing' | 'text' | 'secret' = 'nothing';

  /** `onInterrupt` is called for Ctrl-C, unless it only throws away a half-typed line. */
  constructor(stream: NodeJS.WriteStream, onInterrupt: () => void) {
    this.#stream = stream;
    this.#screen = new Screen(stream);
    // Typing is echoed only at a prompt that is not for a secret.
    const echo = new Writable({
      write: (chunk: Buffer, _encoding, done): void => {
        if (this.#asking === 'text') stream.write(chunk);
        done();
      },
    });
    Object.defineProperty(echo, 'columns', { get: (): number => stream.columns });

    this.#readline = createInterface({
      input: process.stdin,
      output: echo,
      terminal: this.interactive,
      historySize: 500,
      crlfDelay: Infinity,
    });
    this.#readline.on('line', (line) => {
      this.#lines.push(line);
      this.#input.emit('change');
    });
    this.#readline.on('close', () => {
      this.#closed = true;
      this.#input.emit('change');
    });
    this.#readline.on('history', (history) => {
      if (this.#asking !== 'text') history.shift();
    });
    this.#readline.on('SIGINT', () => {
      const wasTyping = this.#asking === 'text' && this.#readline.line !== '';
      this.#lines.length = 0;
      this.#discardTyping();
      if (!wasTyping) onInterrupt();
    });
  }

  /** The next line, or nothing once input has ended or the signal has aborted. */
  async ask(
    prompt: string,
    { secret, signal }: { secret?: boolean; signal: AbortSignal },
  ): Promise<string | undefined> {
    const typedNow = this.interactive && this.#lines.length === 0 && !this.#closed;
    if (typedNow) {
      this.#asking = secret ? 'secret' : 'text';
      if (secret) this.#stream.write(prompt);
      this.#readline.setPrompt(prompt);
      this.#readline.prompt(true);
    }
    if (this.#lines.length === 0 && !this.#closed) await once(this.#input, 'change', { signal }).catch(() => {});
    this.#asking = 'nothing';

    const line = signal.aborted ? undefined : this.#lines.shift();
    if (typedNow && (secret || line === undefined)) this.#stream.write('\n');
    if (secret && line === undefined) this.#discardTyping();
    if (!typedNow && line !== undefined) this.print(prompt + (secret ? '' : plainLine(line)));
    return line;
  }

  print(text: string): void {
    // A step can finish while a prompt is open.
    this.#screen.print(this.#asking === 'nothing' ? text : `\n${text}`);
    if (this.#asking === 'text') this.#readline.prompt(true);
  }

  showProgress(line: string): void {
    if (this.#asking === 'nothing') this.#screen.showProgress(line);
  }

  close(): void {
    this.#screen.clearProgress();
    this.#readline.close();
    process.stdin.destroy();
  }

  #discardTyping(): void {
    if (this.#closed || !this.interactive) return;
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
  }
}
