import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { BrowsingSettings, type Settings } from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { Route } from '../bus/bus.ts';

const startMilliseconds = 90_000;
const stopMilliseconds = 5000;

/** Pages are untrusted, so the process that runs them inherits no setting that could be a credential. */
const inheritedVariables = /^(PATH|HOME|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|FONTCONFIG_\w+)$/;

export interface BrowserCommand {
  entry: string;
  settings: Record<string, string | undefined>;
}

/** Those of the service's settings that a browser process reads. */
export function passedOn(settings: Settings): BrowserCommand['settings'] {
  const names = [...BrowsingSettings.keyof().options, 'WL_CHROMIUM_PATH', 'WL_CHROMIUM_SANDBOX'] as const;
  return Object.fromEntries(names.map((name) => [name, settings[name]?.toString()]));
}

/** One browser process on this machine. */
export class BrowserChild {
  /** Resolves to nothing if it ends before it is usable. */
  readonly ready: Promise<Route | undefined>;
  /** Resolves to its last complaint. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor({ entry, settings }: BrowserCommand, log: Logger) {
    const uid = randomUUID();
    const inherited = Object.entries(process.env).filter(([name]) => inheritedVariables.test(name));
    const child = spawn(process.execPath, [entry], {
      env: { ...Object.fromEntries(inherited), ...settings, WL_POD_UID: uid, WL_POD_FOLLOW_PARENT: 'true' },
      // Out of the terminal's process group: Ctrl-C goes to the service, which ends its sessions in order.
      detached: true,
    });
    this.#child = child;

    let complaint = '';
    createInterface({ input: child.stderr }).on('line', (line) => {
      log.debug({ browser: uid }, line);
      complaint = line.trim() || complaint;
    });
    const startLimit = setTimeout(() => {
      complaint = `It was not ready after ${startMilliseconds / 1000} seconds.`;
      child.kill('SIGKILL');
    }, startMilliseconds);

    this.ended = new Promise((resolve) => {
      child.once('error', (error) => resolve(error.message));
      child.once('close', (code, signal) => resolve(complaint || `Its process ended (${signal ?? `code ${code}`}).`));
    });
    const announced = new Promise<Route>((resolve) => {
      createInterface({ input: child.stdout }).on('line', (line) => {
        // Libraries may print there too.
        const port = /^\{"port":(\d+)\}$/.exec(line)?.[1];
        if (port) resolve({ url: `http://127.0.0.1:${port}`, uid });
      });
    });
    this.ready = Promise.race([announced, this.ended.then(() => undefined)]).finally(() => clearTimeout(startLimit));
  }

  async stop(): Promise<void> {
    this.#child.kill('SIGTERM');
    const limit = setTimeout(() => this.#child.kill('SIGKILL'), stopMilliseconds);
    await this.ended;
    clearTimeout(limit);
  }
}
