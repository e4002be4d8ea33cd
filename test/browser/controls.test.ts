import type { ServerResponse } from 'node:http';
import { closeCodes } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import { pod, sharePod, show, site } from './shared-pod.ts';

sharePod();

const inputLog = `<script>
  log = [];
  for (const type of ['keydown', 'keyup']) addEventListener(type, (event) => log.push(type + ' ' + event.key));
  for (const type of ['mousedown', 'mouseup', 'blur']) addEventListener(type, () => log.push(type));
</script>`;

describe('typing', () => {
  async function textArea() {
    const page = await show(`<textarea id="field"></textarea>${inputLog}`);
    const vnc = await pod.vnc();
    await vnc.click(await page.pointOf('textarea'));
    return { page, vnc, value: () => page.evaluate('field.value') };
  }

  test('the first characters of a session arrive, in any script', async () => {
    const { vnc, value } = await textArea();
    await vnc.type('Café! 5€ Привет 日本 😀');
    await expect.poll(value).toBe('Café! 5€ Привет 日本 😀');
  });

  test('all of ASCII, and far more other characters than there are spare keys, arrive in order', async () => {
    const { vnc, value } = await textArea();
    const text = Array.from({ length: 95 }, (_, index) =>
      String.fromCodePoint(0x20 + index, 0x4e00 + index, 0x410 + (index % 64), 0x1f600 + (index % 7)),
    ).join('');
    await vnc.type(`${text}\n日日`);
    await expect.poll(value).toBe(`${text}\n日日`);
  });

  test("older keysyms, the keypad and another layout's use of Shift give the characters meant", async () => {
    const { vnc, value } = await textArea();
    for (const keysym of [0x6f0, 0x6d2, 0x20ac, 0x7e1, 0x1b3, 0xffb7]) await vnc.press(keysym);
    for (const keys of ['Shift+/', 'Shift+é', 'Shift+A', 'CapsLock', 'b', 'É']) await vnc.press(keys);
    await expect.poll(value).toBe('Пр€αł7/éAbÉ');
  });

  test('a held key repeats as often as the client says', async () => {
    const { vnc, value } = await textArea();
    for (const down of [true, true, true, false]) await vnc.key('a', down);
    await vnc.type('.');
    await expect.poll(value).toBe('aaa.');
  });

  test('a pasted line break or tab is text, and the page hears no key that was not pressed', async () => {
    const { page, vnc, value } = await textArea();
    for (const key of ['a', 0x0100000a, 'é', 0x01000009, 'b']) await vnc.press(key);
    await pod.json('DELETE', '/control');
    await expect.poll(value).toBe('a\né\tb');
    const heard = await page.evaluate(`log.filter((line) => /^(keydown|blur)/.test(line))`);
    expect(heard).toEqual(['keydown a', 'keydown é', 'keydown b']);
  });

  test('text keeps its order with Tab, clicks and Enter, and reaches a frame of another site', async () => {
    site.route('/framed', '<form action="/framed-sent"><input name="inner"></form>');
    site.route('/framed-sent', 'Sent');
    const page = await show(
      `<input id="a"><input id="b"><input id="c"><iframe src="${site.otherUrl('/framed')}"></iframe>`,
    );
    const [a, c, inner] = await Promise.all([page.pointOf('#a'), page.pointOf('#c'), page.pointOf('iframe', 'input')]);
    const vnc = await pod.vnc();
    await vnc.click(a);
    await vnc.type('aЖ\t日b');
    await vnc.click(c);
    await vnc.type('€c');
    await expect.poll(() => page.evaluate('[a.value, b.value, c.value]')).toEqual(['aЖ', '日b', '€c']);
    await vnc.click(inner);
    await vnc.type('😀Ünï 本\n');
    expect((await site.received('/framed-sent')).query).toEqual({ inner: '😀Ünï 本' });
  });

  test('clicks in quick succession all arrive', async () => {
    const page = await show(`<button id="a">A</button><button id="b">B</button><script>
      log = [];
      for (const type of ['click', 'dblclick']) addEventListener(type, (event) => log.push(type + ' ' + event.target.id));
    </script>`);
    const [a, b] = await Promise.all([page.pointOf('#a'), page.pointOf('#b')]);
    const vnc = await pod.vnc();
    for (const point of [a, b, a]) await vnc.click(point);
    await vnc.click(b, { count: 2 });
    await expect.poll(() => page.evaluate('log.join()')).toBe('click a,click b,click a,click b,click b,dblclick b');
  });

  test('the address bar takes any script', async () => {
    site.route('/typed', 'Typed');
    const { vnc } = await textArea();
    await vnc.press('Control+l');
    await vnc.type(`${site.url('/typed')}?q=Café€Я日😀\n`);
    expect((await site.received('/typed')).query).toEqual({ q: 'Café€Я日😀' });
  });
});

describe('one hand on the controls', () => {
  const click = { kind: 'tool', name: 'browser_click', arguments: { target: 'button' } } as const;

  test('actions are refused until the controls are taken back, and a refusal is not kept as the result', async () => {
    const page = await show('<button onclick="clicks++">Go</button><script>clicks = 0</script>');
    const { messages } = await pod.events((await pod.json<{ seq: number }>('DELETE', '/control')).seq);
    await (await pod.vnc()).close();

    expect((await pod.state()).controller).toBe('person');
    await expect(pod.act(click, { id: 'refused' })).rejects.toThrow('person_has_controls');
    await pod.json('DELETE', '/control');
    expect((await pod.act(click, { id: 'refused' })).failure).toBeUndefined();
    expect(await page.evaluate('clicks')).toBe(1);
    await expect
      .poll(() => messages.flatMap((event) => (event.type === 'control' ? event.controller : [])))
      .toEqual(['person', 'agent']);
  });

  test('the person is announced at once, and gets the screen after the action in flight', async () => {
    await show('Before');
    let held: ServerResponse | undefined;
    site.route('/slow', (_, response) => void (held = response));
    const action = pod.tool('navigate', { url: site.url('/slow') });
    await site.received('/slow');

    const vnc = await pod.socket('/vnc', String);
    expect((await pod.state()).controller).toBe('person');
    expect(vnc.messages).toEqual([]);
    held!.setHeader('content-type', 'text/html').end('Late');
    expect((await action).failure).toBeUndefined();
    await expect.poll(() => vnc.messages).toEqual(['RFB 003.008\n']);
  });

  test.each([
    ['taking them back', () => pod.json('DELETE', '/control'), closeCodes.controlsTakenBack],
    ['a newer socket', () => pod.vnc(), closeCodes.controlsTakenElsewhere],
  ])('%s closes the socket and lets go of keys and buttons', async (_, interrupt, code) => {
    const page = await show(`<p>Here</p>${inputLog}`);
    const vnc = await pod.vnc();
    await vnc.pointer(await page.pointOf('p'), 1);
    await vnc.key('Shift', true);
    await expect.poll(() => page.evaluate('log')).toEqual(['mousedown', 'keydown Shift']);
    await interrupt();
    expect(await vnc.closed).toBe(code);
    await expect.poll(() => page.evaluate('log.slice(2).sort()')).toEqual(['keyup Shift', 'mouseup']);
  });

  test("the person's half-typed text is among the events when the controls come back", async () => {
    const page = await show('<label>City <input id="city"></label>');
    const { messages } = await pod.events();
    const vnc = await pod.vnc();
    await vnc.click(await page.pointOf('input'));
    await vnc.type('Köln');
    await expect.poll(() => page.evaluate('city.value')).toBe('Köln');
    const { seq } = await pod.json<{ seq: number }>('DELETE', '/control');
    await expect.poll(() => messages.at(-1)?.seq).toBeGreaterThanOrEqual(seq);
    const last = messages.findLast((event) => event.seq <= seq && event.type === 'step');
    expect(last).toMatchObject({ by: 'person', step: { action: { type: 'type', value: 'Köln' } } });
  });

  test('a resize is dropped, the whole screen arrives, and an unknown message closes the socket', async () => {
    const vnc = await pod.vnc();
    const resize = [251, 0, 2, 128, 1, 224, 1, 0, ...[0, 0, 0, 0, 0, 0, 0, 0, 2, 128, 1, 224, 0, 0, 0, 0]];
    const wholeScreen = [3, 0, 0, 0, 0, 0, 5, 0, 3, 32];
    for (const byte of [...resize, ...wholeScreen]) await vnc.send(Buffer.of(byte));
    let pixels = 0;
    for (let left = (await vnc.read(4)).readUInt16BE(2); left > 0; left--) {
      const header = await vnc.read(12);
      pixels += (await vnc.read(header.readUInt16BE(4) * header.readUInt16BE(6) * 4)).length / 4;
    }
    expect(pixels).toBe(1280 * 800);
    await vnc.send(Buffer.of(99));
    expect(await vnc.closed).toBe(1002);
  });
});
