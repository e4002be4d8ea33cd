import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { chromium, type Locator } from 'playwright-core';
import type { Product } from './product.ts';

const screenWidth = 1280;

/** The person's own browser: a headless Chromium on the built UI. */
export function startUi() {
  execFileSync(process.execPath, ['scripts/build.ts', 'web'], { stdio: 'inherit' });
  return openUi();
}

/** For a UI that was built elsewhere. */
export async function openUi() {
  const executablePath =
    process.env.WL_CHROMIUM_PATH ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const crashes: string[] = [];
  const origins = new Set<string>();
  page.on('pageerror', (error) => crashes.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && crashes.push(message.text()));
  page.on('request', (request) => /^http/.test(request.url()) && origins.add(new URL(request.url()).origin));

  const button = (name: string, within: Locator = page.locator('body')) =>
    within.getByRole('button', { name, exact: true });
  const tab = (name: 'Observe' | 'Control') => page.getByRole('tab', { name });
  const messageBox = page.getByRole('textbox', { name: 'Message' });
  const outcomes = page.getByTestId('outcome');
  const sessionId = () => new URL(page.url()).searchParams.get('id')!;

  /** Waits until that tab is chosen and its picture is live. */
  async function showing(name: 'Observe' | 'Control') {
    await page.getByRole('tab', { name, selected: true }).waitFor();
    await page.locator('[data-testid=screen][data-connection=open]').waitFor();
  }

  /** Does something that ends a run, and returns the line that says how it went. */
  async function outcomeOf(act: () => Promise<unknown>) {
    const before = await outcomes.count();
    await act();
    return (await outcomes.nth(before).textContent())!;
  }

  /** Where Control shows a point of the remote screen. */
  async function pointInPage({ x, y }: { x: number; y: number }) {
    const canvas = (await page.getByTestId('control-screen').locator('canvas').boundingBox())!;
    const scale = canvas.width / screenWidth;
    return { x: canvas.x + x * scale, y: canvas.y + y * scale };
  }

  async function send(text: string) {
    await messageBox.fill(text);
    await messageBox.press('Enter');
  }

  return {
    browser,
    page,
    /** Uncaught errors of the UI, and whatever its content security policy stopped. */
    crashes,
    /** Every origin that the UI has asked for anything. */
    origins,
    button,
    tab,
    messageBox,
    chat: page.getByRole('log'),
    dialog: page.getByRole('dialog'),
    sessionId,
    showing,
    outcomeOf,
    send,
    say: (text: string) => outcomeOf(() => send(text)),
    async openBrowser() {
      await page.getByRole('link', { name: 'Home' }).click();
      await button('Open a browser').click();
      await showing('Observe');
    },
    pointInPage,
    /** A real click on the noVNC canvas, at a point of the remote screen. */
    async clickScreen(point: { x: number; y: number }) {
      const { x, y } = await pointInPage(point);
      await page.mouse.click(x, y);
    },
    recordedStep: (text: string) => page.getByRole('list', { name: 'Recorded steps' }).getByText(text),
    stop: () => browser.close(),
  };
}

export type Ui = Awaited<ReturnType<typeof startUi>>;

export function middleOf({ x, y, width, height }: { x: number; y: number; width: number; height: number }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/** A way to the product that can be cut, as a network is. */
export async function startLine(product: Product) {
  const sockets = new Set<Socket>();
  let up = true;
  const server = createServer((near) => {
    if (!up) return void near.destroy();
    const far = connect(Number(new URL(product.url).port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from.setNoDelay());
      from
        .on('error', () => to.destroy())
        .on('close', () => sockets.delete(from))
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function cut() {
    up = false;
    for (const socket of sockets) socket.destroy();
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    mend: () => void (up = true),
    stop() {
      cut();
      server.close();
    },
  };
}
