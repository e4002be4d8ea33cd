import { setImmediate as nextTurn } from 'node:timers/promises';
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unlessAborted, within } from '../waiting.ts';

const startMilliseconds = 60_000;
const keptErrorCharacters = 4_000;

export class ProgramEnded extends Error {
  /** The end of its standard error. */
  readonly output: string;

  constructor(command: string, how: string, output: string) {
    const notInstalled = /^setpriv: failed to execute/m.test(output);
    const lastLine = output.trim().split('\n').at(-1);
    super(
      notInstalled
        ? `${command} could not be run. Is it installed?`
        : `${command} ended ${how}${lastLine ? `: ${lastLine}` : '.'}`,
    );
    this.output = output;
  }
}

export interface Program<Ready> {
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** How many pipes it gets, from descriptor 3 up. */
  pipes?: number;
  /** For one that must tidy up after itself. The others are killed. */
  endsGently?: boolean;
  /** `ended` aborts if the program ends first. */
  ready: (child: ChildProcess, ended: AbortSignal) => Promise<Ready>;
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch {
    // Nothing of it is left.
  }
}

/** The programs of one browser, and the folder that holds all their files. Neither outlives this process. */
export class Programs {
  readonly folder = mkdtempSync(join(tmpdir(), 'wl-browser-'));
  readonly #running: { child: ChildProcess; signal: NodeJS.Signals; closed: Promise<void> }[] = [];
  readonly #onLost: (error: Error) => void;
  /** Removes the folder if this process is killed: its input closes then. */
  readonly #sweeper = spawn('sh', ['-c', 'read -r _; sleep 1; rm -rf "$1"', 'sweeper', this.folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  #stopping = false;

  /** `onLost` hears of a program that ends after it was ready. */
  constructor(onLost: (error: Error) => void) {
    this.#onLost = onLost;
    this.#sweeper.on('error', onLost);
  }

  async start<Ready>({ command, args, env, pipes = 0, endsGently, ready }: Program<Ready>): Promise<Ready> {
    if (this.#stopping) throw new Error('The browser is stopping.');
    const signal = endsGently ? 'SIGTERM' : 'SIGKILL';
    const child = spawn('setpriv', ['--pdeathsig', signal, '--', command, ...args], {
      // A group of its own, so that its children can be ended with it.
      detached: true,
      cwd: this.folder,
      env: {
        PATH: process.env.PATH,
        TZ: process.env.TZ,
        LANG: 'C.UTF-8',
        HOME: this.folder,
        TMPDIR: this.folder,
        ...env,
      },
      stdio: ['ignore', 'ignore', 'pipe', ...Array<'pipe'>(pipes).fill('pipe')],
    });
    const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
    const entry = { child, signal, closed } as const;
    this.#running.push(entry);

    let output = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-keptErrorCharacters);
    });
    const ended = new AbortController();
    child.once('error', (error) => ended.abort(new Error(`${command} could not be run: ${error.message}`)));
    child.once('exit', (code, bySignal) => {
      signalGroup(child, 'SIGKILL');
      void within(500, closed).then(() => {
        this.#running.splice(this.#running.indexOf(entry), 1);
        ended.abort(new ProgramEnded(command, bySignal ? `by ${bySignal}` : `with code ${code}`, output));
      });
    });

    const tooSlow = setTimeout(
      () => ended.abort(new Error(`${command} was not ready after ${startMilliseconds / 1000} seconds.`)),
      startMilliseconds,
    );
    try {
      const result = await unlessAborted(ended.signal, ready(child, ended.signal));
      ended.signal.addEventListener('abort', () => this.#onLost(ended.signal.reason as Error));
      return result;
    } catch (error) {
      // A broken pipe is noticed before the exit that explains it.
      await within(1_000, closed);
      await nextTurn();
      throw ended.signal.aborted ? ended.signal.reason : error;
    } finally {
      clearTimeout(tooSlow);
    }
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    for (const { child, signal, closed } of this.#running.toReversed()) {
      signalGroup(child, signal);
      await within(2_000, closed);
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    signalGroup(this.#sweeper, 'SIGKILL');
  }
}
