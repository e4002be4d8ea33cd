import { timeout, until } from './effects.js';
import { exactly, withDetail } from './finding.js';
import { secretIn } from './values.js';

/** The origin is checked and the text inserted in one go, and not by `fill`, whose errors repeat what it types. */
export async function typeSecret(field, variable, origin) {
  await field.clear();
  const insert = (element, [text, home]) => {
    if (self.origin !== home) return `the field is on ${self.origin}, not on ${home}`;
    element.focus();
    const isTaken = element.getRootNode().activeElement === element && document.execCommand('insertText', false, text);
    return isTaken ? undefined : 'the field takes no text';
  };
  const refusal = await field.evaluate(insert, [secretIn(variable), origin]);
  if (refusal) throw new Error(`${variable} was not typed: ${refusal}.`);
}

/** Key by key, for a field that offers suggestions. */
export async function typeKeys(field, text) {
  await field.clear();
  await field.pressSequentially(text);
}

/** For a rich text or code editor. */
export async function replaceText(editor, text) {
  const { keyboard } = editor.page();
  await editor.click();
  await keyboard.press('ControlOrMeta+a');
  await (text ? keyboard.insertText(text) : keyboard.press('Delete'));
}

/** Keeps what the field holds, and adds the text `before` or `after` it. */
export async function addText(field, text, side, separator) {
  const { keyboard } = field.page();
  await field.click();
  const kept = await field.evaluate((element) => element.value ?? element.innerText);
  const isParted = !kept.trim() || (side === 'after' ? kept.endsWith(separator) : kept.startsWith(separator));
  const gap = isParted ? '' : separator;
  await keyboard.press('ControlOrMeta+a');
  await keyboard.press(side === 'after' ? 'ArrowRight' : 'ArrowLeft');
  await keyboard.insertText(side === 'after' ? gap + text : text + gap);
}

/** By the arrow keys. The slider must state its value. */
export async function slide(slider, value) {
  const read = () => slider.evaluate((element) => parseFloat(element.ariaValueNow ?? element.value));
  const wanted = Number(value);
  let now = await read();
  if (Number.isNaN(now - wanted)) throw new Error(`Cannot tell when the slider is at ${value}.`);
  const isRising = wanted > now;
  while (isRising ? now < wanted : now > wanted) {
    const before = now;
    await slider.press(isRising ? 'ArrowRight' : 'ArrowLeft');
    now = await until(`the slider to go past ${before}`, async () => (await read()) !== before).then(read);
  }
  if (now !== wanted) throw new Error(`The slider has no stop at ${value}.`);
}

/** Chooses options by their labels, in any letter case. 3 is also 03. */
export async function choose(select, ...labels) {
  const indexes = await until(`the options ${labels.join(', ')}`, async () => {
    const offered = await select.evaluate((element) => [...element.options].map(({ label }) => label));
    const found = labels.map((label) => {
      const spellings = [exactly(label), exactly(label.padStart(2, '0')), withDetail(label)];
      const fitting = spellings.map((spelling) => offered.filter((each) => spelling.test(each)));
      return offered.indexOf(fitting.find(({ length }) => length === 1)?.[0]);
    });
    return !found.includes(-1) && found;
  });
  await select.selectOption(indexes.map((index) => ({ index })));
}

/** A box that the page draws itself is often hidden behind its label, where only a key reaches it. */
export async function tick(box, checked) {
  if ((await box.isChecked()) === checked) return;
  const isNative = await box.evaluate((element) => element.localName === 'input');
  await (isNative ? box.press('Space') : box.click());
  await until(`${box} to change`, async () => !(await box.count()) || (await box.isChecked()) === checked);
}

/** A Chrome recording does not say whether a field is a select. */
export async function enter(field, value) {
  const isSelect = await field.evaluate((element) => element.localName === 'select');
  await (isSelect ? field.selectOption(value) : field.fill(value));
}

/** Closes a notice that a site does not always show. */
export async function dismiss(control) {
  const isThere = await control.waitFor({ timeout: timeout / 10 }).then(
    () => true,
    () => false,
  );
  if (isThere) await control.click();
}

/** `control` opens the file chooser. */
export async function upload(control, paths) {
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(paths);
}

/** A click that closes its own window may never be answered. */
export async function closing(page, action) {
  await action.catch((error) => {
    if (!page.isClosed() || !error.message.includes('performing click action')) throw error;
  });
}

/** Drops at a point of the destination, or on its middle. */
export async function drag(source, destination, point) {
  const { mouse } = source.page();
  await destination.waitFor();
  await source.hover();
  const box = await destination.boundingBox();
  const [x, y] = [box.x + (point?.x ?? box.width / 2), box.y + (point?.y ?? box.height / 2)];
  await mouse.down();
  await mouse.move(x, y, { steps: 20 });
  // A list ignores the pointer while its entries make way.
  await source.page().waitForFunction(() => {
    const isMoving = ({ playState, effect }) => playState === 'running' && effect.getTiming().iterations === 1;
    return !document.getAnimations().some(isMoving);
  });
  await mouse.move(x + 1, y, { steps: 2 });
  await mouse.up();
}

/** Drops `before` or `after` the entry of a list that `other` is in, and checks that it stays there. */
export async function reorder(source, other, side) {
  const entryOf = (part) => part.locator('xpath=(self::* | ancestor::li[1] | ancestor::tr[1])').first();
  await Promise.all([source.waitFor(), other.waitFor()]);
  const [moved, fixed] = await Promise.all([source, other].map((part) => entryOf(part).elementHandle()));
  const [from, to] = await Promise.all([moved.boundingBox(), fixed.boundingBox()]);
  const words = await moved.textContent();
  const neighbour = side === 'before' ? 'previousElementSibling' : 'nextElementSibling';
  // A list that is drawn anew cannot be asked.
  const isInPlace = () =>
    fixed.evaluate(
      (one, [text, key]) => !one.isConnected || [one, one[key]].some((each) => each?.textContent === text),
      [words, neighbour],
    );
  if (await isInPlace()) throw new Error(`"${words.trim()}" is in that place already.`);
  const [axis, length] = Math.abs(from.y - to.y) < to.height / 2 ? ['x', to.width] : ['y', to.height];
  // Many lists swap entries as soon as the pointer enters one, so it stops short of an entry that it must not pass.
  const stopsShort = from[axis] < to[axis] === (side === 'before');
  const share = { before: stopsShort ? -0.3 : 0.2, after: stopsShort ? 1.3 : 0.8 }[side];
  const place = await other.boundingBox();
  const point = { x: to.x - place.x + to.width / 2, y: to.y - place.y + to.height / 2 };
  await drag(source, other, { ...point, [axis]: point[axis] + length * (share - 0.5) });
  await until(`"${words.trim()}" to stand ${side} the other entry`, isInPlace);
}

/** The tabs in the order in which the routine meets them. */
export function trackTabs(page) {
  const tabs = [page];
  page.context().on('page', (tab) => tabs.push(tab));
  return tabs;
}

export async function switchTo(tabs, index) {
  const tab = await until(`tab ${index + 1}`, () => tabs[index]);
  await tab.bringToFront();
  return tab;
}
