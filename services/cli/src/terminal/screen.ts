import { clearLine, cursorTo } from 'node:readline';

/** Lines that stay, above one line of progress that does not. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  #showingProgress = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  get showsProgress(): boolean {
    return Boolean(this.#stream.isTTY) && process.env.TERM !== 'dumb';
  }

  print(text: string): void {
    this.clearProgress();
    this.#stream.write(`${text}\n`);
  }

  /** A line that the next one replaces, and so one that only a terminal gets. */
  showProgress(line: string): void {
    if (!this.showsProgress) return;
    this.clearProgress();
    // With wrapping off it stays one row, however wide.
    this.#stream.write(`\x1b[?7l${line}\x1b[?7h`);
    this.#showingProgress = true;
  }

  clearProgress(): void {
    if (!this.#showingProgress) return;
    clearLine(this.#stream, 0);
    cursorTo(this.#stream, 0);
    this.#showingProgress = false;
  }
}
