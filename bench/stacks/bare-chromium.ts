import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { root } from '../../scripts/root.js';
import { type Desktop, screenSize, startDesktop } from '../../services/browser/src/desktop/desktop.ts';
import { Programs } from '../../services/browser/src/desktop/programs.ts';

/** The same Chromium on a screen of the same size, as Playwright launches it. */
export async function launchBareChromium(): Promise<{ browser: Browser; desktop: Desktop } & AsyncDisposable> {
  await using stack = new AsyncDisposableStack();
  const programs = stack.adopt(new Programs(() => undefined), (each) => each.stop());
  const desktop = await startDesktop(programs, join(root, 'services/browser/assets'));
  const browser = stack.use(
    await chromium.launch({
      executablePath: process.env.WL_CHROMIUM_PATH || '/usr/bin/chromium',
      headless: false,
      env: { ...process.env, ...desktop.env },
      args: [
        ...['--window-position=0,0', `--window-size=${screenSize.width},${screenSize.height}`],
        ...['--disable-gpu', '--no-proxy-server'],
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ],
    }),
  );
  const held = stack.move();
  return { browser, desktop, [Symbol.asyncDispose]: () => held.disposeAsync() };
}
