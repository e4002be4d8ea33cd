import { EventEmitter, once } from 'node:events';
import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { plainLine } from '../plain-text.ts';

/** Lines in and out, for a person or a pipe. Lines that come early wait their turn. */
export class Terminal {
  readonly interactive = Boolean(process.stdin.isTTY);
  readonly #readline: Interface;
  readonly #lines: string[] = [];
  readonly #input = new EventEmitter();
  #closed = false;
  #asking: 'nothing' | 'text' | 'secret' = 'nothing';
  #showingProgress = false;

  /** `onInterrupt` is called for Ctrl-C, unless it only throws away a half-typed line. */
  constructor(onInterrupt: () => void) {
    // Typing is echoed only at a prompt that is not for a secret.
    const echo = new Writable({
      write: (chunk: Buffer, _encoding, done): void => {
        if (this.#asking === 'text') process.stdout.write(chunk);
        done();
      },
    });
    Object.defineProperty(echo, 'columns', { get: (): number => process.stdout.columns });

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
      if (secret) process.stdout.write(prompt);
      this.#readline.setPrompt(prompt);
      this.#readline.prompt(true);
    }
    if (this.#lines.length === 0 && !this.#closed) await once(this.#input, 'change', { signal }).catch(() => {});
    this.#asking = 'nothing';

    const line = signal.aborted ? undefined : this.#lines.shift();
    if (typedNow && (secret || line === undefined)) process.stdout.write('\n');
    if (secret && line === undefined) this.#discardTyping();
    if (!typedNow && line !== undefined) this.print(prompt + (secret ? '' : plainLine(line)));
    return line;
  }

  print(text: string): void {
    this.#clearProgress();
    // A step can finish while a prompt is open.
    if (this.#asking !== 'nothing') process.stdout.write('\n');
    process.stdout.write(`${text}\n`);
    if (this.#asking === 'text') this.#readline.prompt(true);
  }

  /** A line that the next one replaces, and so one that only a screen gets. */
  showProgress(line: string): void {
    if (!process.stdout.isTTY || this.#asking !== 'nothing') return;
    this.#clearProgress();
    // With wrapping off it stays one row, however wide.
    process.stdout.write(`\x1b[?7l${line}\x1b[?7h`);
    this.#showingProgress = true;
  }

  close(): void {
    this.#clearProgress();
    this.#readline.close();
    process.stdin.destroy();
  }

  #clearProgress(): void {
    if (!this.#showingProgress) return;
    clearLine(process.stdout, 0);
    cursorTo(process.stdout, 0);
    this.#showingProgress = false;
  }

  #discardTyping(): void {
    if (this.#closed || !this.interactive) return;
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
  }
}
