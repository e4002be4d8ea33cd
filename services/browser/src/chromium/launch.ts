import type { X509Certificate } from 'node:crypto';
import { mkdir, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { PodSettings } from '@watch-and-learn/contracts';
import { chromium, type BrowserContext, type CDPSession } from 'playwright-core';
import { ProgramEnded, type Programs } from '../desktop/programs.ts';
import { DevToolsPipe } from './devtools-pipe.ts';
import { lockDown, lockedPreferences } from './lockdown.ts';
import { chromiumFlags, preferences } from './options.ts';
import { SideChannel } from './side-channel.ts';

export interface Chromium {
  context: BrowserContext;
  /** A session with the browser itself, which answers whatever its pages are doing. */
  session: CDPSession;
  pipe: DevToolsPipe;
  channel: SideChannel;
}

interface LaunchOptions {
  command: string;
  env: Record<string, string>;
  proxy: string;
  /** Trusted as roots, by this browser alone. */
  authorities: X509Certificate[];
  sandbox: PodSettings['WL_CHROMIUM_SANDBOX'];
}

/** Starts with no window. */
export async function launchChromium(programs: Programs, options: LaunchOptions): Promise<Chromium> {
  const { command, proxy } = options;
  const profile = join(programs.folder, 'profile');
  await mkdir(join(profile, 'Default'), { recursive: true });
  const certificates = { ca_certificates: options.authorities.map(({ raw }) => raw.toString('base64')) };
  await writeFile(
    join(profile, 'Default', 'Preferences'),
    JSON.stringify({ ...preferences, ...lockedPreferences, certificates }),
  );
  const env = { ...options.env, ...(await lockDown(profile)) };
  const sharedMemory = await statfs('/dev/shm').then(
    ({ bavail, bsize }) => bavail * bsize,
    () => 0,
  );

  const launch = (sandbox: boolean): Promise<Chromium> =>
    programs.start({
      command,
      args: chromiumFlags({ profile, proxy, sandbox, sharedMemory }),
      env,
      pipes: 2,
      async ready(child) {
        const pipe = new DevToolsPipe(child.stdio[3] as Writable, child.stdio[4] as Readable);
        // With its defaults Playwright makes every tab believe that it is in front.
        const browser = await chromium.connectOverCDP(pipe, {
          noDefaults: true,
          artifactsDir: programs.folder,
          timeout: 0,
        });
        const session = await browser.newBrowserCDPSession();
        return { context: browser.contexts()[0]!, session, pipe, channel: new SideChannel(pipe) };
      },
    });

  if (options.sandbox === 'required') return launch(true);
  if (options.sandbox === 'off' || process.getuid?.() === 0) return launch(false);
  try {
    return await launch(true);
  } catch (error) {
    if (!(error instanceof ProgramEnded && /sandbox|namespace/i.test(error.output))) throw error;
    console.error("Chromium's sandbox cannot start on this system, so pages run without it.");
    return launch(false);
  }
}
