import { startPageUrl } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import { pod, sharePod, show, site } from './shared-pod.ts';

sharePod();

const title = async () => (await pod.state()).page.title;

describe('tabs', () => {
  test('the start page has a practice form that adds a row', async () => {
    expect((await pod.state()).page).toEqual({ url: startPageUrl, title: 'Start page' });
    await pod.tool('type', { target: '#name', text: '<b>Ada</b>', submit: true });
    expect((await pod.observe()).snapshot).toContain('cell "<b>Ada</b>"');
  });

  test("the agent follows a link into a new tab, and the person's switch back", async () => {
    site.route('/second', '<title>Second</title><button>In second</button>');
    await show('<title>First</title><a href="/second" target="_blank">Open</a>');
    const { messages } = await pod.events();
    expect((await pod.tool('click', { target: 'a' })).page.title).toBe('Second');
    expect((await pod.tool('snapshot')).text).toContain('In second');

    await (await pod.vnc()).press('Control+1');
    await expect.poll(() => messages.findLast((event) => event.type === 'page')?.page.title).toBe('First');
    await pod.json('DELETE', '/control');
    expect((await pod.tool('snapshot')).text).toContain('link "Open"');
    expect((await pod.observe()).tabs).toMatchObject([
      { index: 0, title: 'First', current: true },
      { index: 1, title: 'Second', current: false },
    ]);

    expect((await pod.tool('tabs', { action: 'select', index: 1 })).page.title).toBe('Second');
    expect(await site.evaluate('/second', 'document.visibilityState')).toBe('visible');
    expect((await pod.tool('tabs', { action: 'close' })).page.title).toBe('First');
    expect((await pod.tool('tabs', { action: 'select', index: 5 })).failure?.code).toBe('invalid_action');
  });

  test('a tab opened in the background stays there, and a new tab shows the start page', async () => {
    site.route('/behind', '<title>Behind</title>');
    const page = await show('<title>Front</title><a href="/behind">Open</a>');
    const vnc = await pod.vnc();
    await vnc.click(await page.pointOf('a'), { button: 'middle' });
    await expect.poll(async () => (await pod.observe()).tabs.map((tab) => tab.title)).toEqual(['Front', 'Behind']);
    expect(await title()).toBe('Front');

    await vnc.press('Control+t');
    await expect.poll(async () => (await pod.state()).page.url).toBe(startPageUrl);
    await pod.json('DELETE', '/control');
    for (const index of [2, 1]) await pod.tool('tabs', { action: 'close', index });
  });

  test('a popup is in front until the person clicks the window behind it, or it closes', async () => {
    site.route('/popup', '<title>Popup</title><button onclick="window.close()">Done</button>');
    const page = await show(
      `<title>Opener</title><button onclick="window.open('/popup', '', 'width=400,height=300,left=500,top=200')">Open</button><p style="width: 50px">Here</p>`,
    );
    expect((await pod.tool('click', { target: 'button' })).page.title).toBe('Popup');
    expect(await site.evaluate('/popup', 'innerWidth')).toBe(400);

    await (await pod.vnc()).click(await page.pointOf('p'));
    await expect.poll(title).toBe('Opener');
    await pod.json('DELETE', '/control');
    expect((await pod.tool('tabs', { action: 'select', index: 1 })).page.title).toBe('Popup');
    const closing = await pod.tool('click', { target: 'button' });
    expect(closing.failure).toBeUndefined();
    expect(closing.page.title).toBe('Opener');
  });

  test('closing the last tab opens the start page, and keeps the cookies', async () => {
    await show('<title>Last</title><script>document.cookie = "signed=in"</script>');
    await (await pod.vnc()).press('Control+w');
    await expect.poll(title).toBe('Start page');
    const page = await show('Again');
    expect(await page.evaluate('[document.cookie, outerWidth, outerHeight]')).toEqual(['signed=in', 1280, 800]);
    expect((await pod.observe()).tabs).toHaveLength(1);
  });
});

describe('dialogs', () => {
  const asking = `<button onclick="answer = prompt('Your name?', 'Nobody')">Ask</button><script>answer = 0</script>`;
  const dialog = async () => (await pod.observe()).dialog;

  test('one stays open, is reported, and holds other actions off until the agent answers', async () => {
    const page = await show(asking);
    const click = await pod.tool('click', { target: 'button' });
    expect(click.failure).toBeUndefined();
    expect(click.text).toContain('Your name?');
    expect(await dialog()).toEqual({ type: 'prompt', message: 'Your name?' });
    expect(await pod.json('GET', '/elements')).toEqual([]);
    expect(await pod.tool('press_key', { key: 'a' })).toMatchObject({ acted: false, failure: { code: 'dialog_open' } });

    expect((await pod.tool('handle_dialog', { accept: true, promptText: 'Ada' })).failure).toBeUndefined();
    expect(await page.evaluate('answer')).toBe('Ada');
    expect((await pod.tool('handle_dialog', { accept: true })).failure?.code).toBe('invalid_action');
  });

  test("the person answers in Chromium's own dialog, in any script, and the agent goes on", async () => {
    const page = await show(asking);
    const { messages } = await pod.events();
    const vnc = await pod.vnc();
    await vnc.click(await page.pointOf('button'));
    await expect.poll(dialog).toBeDefined();
    await vnc.type('Zoë Я日😀\n');
    await expect.poll(dialog).toBeUndefined();
    expect(await page.evaluate('answer')).toBe('Zoë Я日😀');
    await pod.json('DELETE', '/control');
    expect((await pod.tool('snapshot')).text).toContain('Ask');
    await expect
      .poll(() => messages.flatMap((event) => (event.type === 'step' ? event.step.action : [])))
      .toContainEqual(expect.objectContaining({ type: 'dialog', accept: true, value: 'Zoë Я日😀' }));
  });

  test('one shown while a page or a popup loads holds nothing up', async () => {
    site.route('/alerting', '<script>alert("Welcome")</script><title>Alerted</title>');
    await pod.open(site.url('/alerting'));
    expect(await dialog()).toEqual({ type: 'alert', message: 'Welcome' });
    expect((await pod.tool('handle_dialog', { accept: true })).page.title).toBe('Alerted');

    await show(`<button onclick="window.open('/alerting')">Open</button>`);
    await pod.tool('click', { target: 'button' });
    await expect.poll(dialog).toEqual({ type: 'alert', message: 'Welcome' });
    await pod.tool('handle_dialog', { accept: true });
    await expect.poll(title).toBe('Alerted');
    await pod.tool('tabs', { action: 'close' });
  });

  test('a page that asks before it is left is left only on a yes', async () => {
    site.route('/away', '<title>Away</title>');
    await show('<title>Draft</title><input><script>onbeforeunload = (event) => event.preventDefault()</script>');
    await pod.tool('click', { target: 'input' });
    const leave = () => pod.tool('navigate', { url: site.url('/away') });

    expect((await leave()).failure?.code).toBe('dialog_open');
    expect((await pod.tool('handle_dialog', { accept: false })).page.title).toBe('Draft');
    expect((await leave()).failure?.code).toBe('dialog_open');
    expect((await pod.tool('handle_dialog', { accept: true })).page.title).toBe('Away');
  });
});
