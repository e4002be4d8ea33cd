import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { startUi, type Ui } from '../support/ui.ts';

let product: Product;
let site: Site;
let ui: Ui;

const text = '发票 فاتورة 👩‍👩‍👧\n\tline two ';
const local = () => ui.page.evaluate(() => navigator.clipboard.readText());
const copyLocally = (copied: string) => ui.page.evaluate((each) => navigator.clipboard.writeText(each), copied);
const inPad = <Value>(code: string) => site.evaluate<Value>('/pad', code);
const padText = () => inPad<string>('pad.value');
const click = async (selector: string) => ui.clickScreen(await site.pointOf('/pad', selector));

async function enterPad(holding = '') {
  await inPad(`pad.value = ${JSON.stringify(holding)}`);
  await click('#pad');
  await expect.poll(() => inPad('document.activeElement.id')).toBe('pad');
}

/** Picks an item of the remote browser's own menu by its letter. */
async function chooseInMenu(letter: string) {
  const canvas = (await ui.page.getByTestId('control-screen').locator('canvas').boundingBox())!;
  const [{ x, y }, scale] = [await site.pointOf('/pad', '#pad'), canvas.width / 1280];
  const corner = () =>
    ui.page
      .getByTestId('control-screen')
      .locator('canvas')
      .evaluate(
        (screen: HTMLCanvasElement, at) => screen.getContext('2d')!.getImageData(at.x + 30, at.y + 60, 1, 1).data[2]!,
        { x, y },
      );
  // The page is black there, and the menu is light.
  await expect.poll(corner).toBeLessThan(50);
  await ui.page.mouse.click(canvas.x + x * scale, canvas.y + y * scale, { button: 'right' });
  await expect.poll(corner).toBeGreaterThan(150);
  await ui.page.keyboard.press(letter);
}

beforeAll(async () => {
  ui = await startUi();
  site = await startSite({
    '/pad': `<body style="background: black"><button id="copy" onclick="navigator.clipboard.writeText(offered)">Copy</button>
      <input id="word" type="password"><br><textarea id="pad" rows="1" cols="8" onpaste="pasted = event.clipboardData.getData('text')"></textarea>`,
  });
  product = await startProduct();
  await ui.page.goto(product.signInLink);
  await ui.openBrowser();
  await ui.say(`Navigate to ${site.url('/pad')}`);
  await ui.tab('Control').click();
  await ui.showing('Control');
});
afterEach(() => expect(ui.crashes.splice(0)).toEqual([]));
afterAll(() => Promise.all([ui?.stop(), product?.stop(), site?.stop()]));

test('the remote menu pastes this computer’s text, and copies to it', async () => {
  await copyLocally('من القائمة');
  await enterPad();
  await chooseInMenu('p');
  await expect.poll(padText).toBe('من القائمة');

  await enterPad('菜单'.repeat(3));
  await inPad('pad.select()');
  await chooseInMenu('c');
  await expect.poll(local).toBe('菜单'.repeat(3));
});

test('keys paste and copy any script, and the page gets a real paste', async () => {
  const { keyboard } = ui.page;
  await copyLocally(text);
  await enterPad();
  await keyboard.press('Control+v');
  await keyboard.type('!');
  await expect.poll(padText).toBe(`${text}!`);
  expect(await inPad('pasted')).toBe(text);

  await keyboard.press('Control+a');
  await keyboard.press('Control+x');
  await expect.poll(local).toBe(`${text}!`);
  const long = '长文本 '.repeat(50_000);
  await copyLocally(long);
  // Laying so much out is slow, and beside the point.
  await inPad('pad.readOnly = true');
  await keyboard.press('Shift+Insert');
  await expect.poll(async () => (await inPad('pasted')) === long).toBe(true);
  await inPad('pad.readOnly = false');

  await copyLocally('x'.repeat(250_001));
  await keyboard.press('Control+v');
  await ui.page.getByText('At most 250,000 characters').waitFor();
});

test('a page’s own button copies to this computer, but not a secret', async () => {
  await inPad(`offered = ${JSON.stringify(text)}`);
  await click('#copy');
  await expect.poll(local).toBe(text);

  await copyLocally('s3cret-Horse');
  await click('#word');
  await ui.page.keyboard.press('Control+v');
  await expect.poll(() => inPad('word.value')).toBe('s3cret-Horse');
  await inPad('offered = "It is " + word.value');
  await click('#copy');
  await expect.poll(local).toMatch(/^It is /);
  expect(await local()).not.toContain('Horse');
  await enterPad();
  await ui.page.keyboard.press('Control+v');
  await expect.poll(padText).toBe('It is s3cret-Horse');
});

test('Command does the same on a Mac', async () => {
  const session = await ui.page.context().newCDPSession(ui.page);
  await session.send('Emulation.setUserAgentOverride', { userAgent: 'Mozilla/5.0 (Macintosh)' });
  await ui.page.reload();
  await ui.showing('Control');
  await copyLocally('苹果');
  await enterPad();
  // Only a real Mac turns these keys into the command.
  await session.send('Input.dispatchKeyEvent', {
    type: 'keyDown',
    key: 'v',
    code: 'KeyV',
    modifiers: 4,
    commands: ['paste'],
  });
  await ui.page.keyboard.type('!');
  await ui.page.keyboard.press('Meta+a');
  await ui.page.keyboard.press('Meta+c');
  await expect.poll(local).toBe('苹果!');
});
