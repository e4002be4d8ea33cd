import { Tool } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import { pod, sharePod, show, site } from './shared-pod.ts';

sharePod();

const click = { kind: 'tool', name: 'browser_click', arguments: { target: 'button' } } as const;
const counter = '<button id="go" onclick="clicks++">Pay</button><script>clicks = 0</script>';
const snapshot = async () => (await pod.observe()).snapshot;

describe('actions', () => {
  test('a repeated id acts once, in flight or afterwards', async () => {
    const page = await show(counter);
    const [first, second] = await Promise.all([pod.act(click, { id: 'pay' }), pod.act(click, { id: 'pay' })]);
    expect(first).toMatchObject({ acted: true, action: { type: 'click' } });
    expect([second, await pod.act(click, { id: 'pay' })]).toEqual([first, first]);
    expect(await page.evaluate('clicks')).toBe(1);
  });

  test('a fence cancels a waiting click for good, and refuses the older epoch', async () => {
    // Playwright scrolls to the button before it finds it covered.
    const page = await show(
      `<div style="height: 3000px"></div>${counter}<div id="cover" style="position: fixed; inset: 0"></div>`,
    );
    const waiting = pod.act(click, { runId: 'fenced', epoch: 1 });
    await expect.poll(() => page.evaluate('scrollY')).toBeGreaterThan(0);
    await pod.json('POST', '/fence', { runId: 'fenced', epoch: 2 });
    expect((await waiting).failure?.code).toBe('cancelled');

    await page.evaluate('cover.remove()');
    await pod.tool('wait_for', { time: 1 });
    expect(await page.evaluate('clicks')).toBe(0);
    await expect(pod.act(click, { runId: 'fenced', epoch: 1 })).rejects.toThrow('stale_epoch');
    expect((await pod.act(click, { runId: 'fenced', epoch: 2 })).failure).toBeUndefined();
  });

  test('a fence cancels a navigation that hangs, and the page can be read again', async () => {
    await show('<h1>Still here</h1>');
    site.route('/never', () => undefined);
    const navigate = { kind: 'tool', name: 'browser_navigate', arguments: { url: site.url('/never') } } as const;
    const hanging = pod.act(navigate, { runId: 'hanging' });
    await site.received('/never');
    await pod.json('POST', '/fence', { runId: 'hanging', epoch: 2 });
    expect((await hanging).failure?.code).toBe('cancelled');
    expect(await snapshot()).toContain('Still here');
  });

  test('a malformed request is a problem that names the field', async () => {
    const response = await pod.request('POST', '/actions', { id: 'a', runId: 'b', action: click });
    expect(response.headers.get('content-type')).toContain('application/problem+json');
    expect(await response.json()).toMatchObject({ code: 'invalid_request', detail: expect.stringContaining('epoch') });
  });
});

describe('tools', () => {
  test('only safe tools and arguments are listed', async () => {
    const tools = Tool.array().parse(await pod.json('GET', '/tools'));
    expect(tools).toHaveLength(16);
    expect(JSON.stringify(tools)).not.toMatch(
      /evaluate|run_code|paths|take_screenshot|filename|isolatedContext|regex|\$schema/,
    );
  });

  test.each([
    ['evaluate', { function: '() => 1' }],
    ['snapshot', { filename: 'page.yml' }],
    ['snapshot', { _meta: { json: true } }],
    ['click', {}],
    ['press_key', { key: 'NoSuchKey' }],
    ['navigate', { url: 'file:///' }],
    ['navigate', { url: 'javascript:void(0)' }],
    ['tabs', { action: 'new', url: 'chrome://version' }],
  ])('%s with %j is refused', async (name, given) => {
    expect(await pod.tool(name, given)).toMatchObject({ acted: false, failure: { code: 'invalid_action' } });
  });

  test("an observation's references work, and a stale one is said to be stale", async () => {
    await show('<button onclick="this.replaceWith(`Gone`)">Once</button>');
    const target = /button "Once" \[ref=(\w+)\]/.exec(await snapshot())![1];
    expect((await pod.tool('click', { target })).failure).toBeUndefined();
    expect(await pod.tool('click', { target })).toMatchObject({ acted: false, failure: { code: 'stale_reference' } });
  });

  test('the next look shows what a request set off', async () => {
    site.route('/answer', (_, response) => void setTimeout(() => response.end('Fetched'), 200));
    await show(`<input oninput="fetch('/answer').then((reply) => reply.text()).then((text) => this.after(text))">`);
    await pod.tool('type', { target: 'input', text: 'a' });
    expect(await snapshot()).toContain('Fetched');
  });

  test('the wheel scrolls the middle of the page, or the part that is hovered over', async () => {
    const pane = (id: string, width: string) =>
      `<div id="${id}" style="width: ${width}; height: 100vh; overflow: auto"><p style="height: 5000px"></div>`;
    const page = await show(`<body style="display: flex; margin: 0">${pane('side', '20%')}${pane('middle', '80%')}`);
    await pod.tool('mouse_wheel', { deltaY: 300 });
    await pod.tool('hover', { target: '#side' });
    await pod.tool('mouse_wheel', { deltaY: 200 });
    await expect.poll(() => page.evaluate('[side.scrollTop, middle.scrollTop]')).toEqual([200, 300]);
  });

  test('a long snapshot says where it was cut, and find reaches the rest', async () => {
    await show(Array.from({ length: 1500 }, (_, index) => `<p>Paragraph number ${index}</p>`).join(''));
    expect(await snapshot()).toMatch(/\[Cut here, after \d+ of \d+ characters[^\n]+$/);
    expect((await pod.tool('find', { text: 'number 1499' })).text).toContain('Paragraph number 1499');
  });

  test('a file field does not block later tools', async () => {
    await show(`<input type="file">${counter}`);
    await pod.tool('click', { target: 'input' });
    expect((await pod.tool('click', { target: '#go' })).failure).toBeUndefined();
  });

  test('no text that leaves holds a known secret', async () => {
    await pod.json('POST', '/secrets', [{ name: 'password', value: 'tr0ub4dor' }]);
    await show(`<title>tr0ub4dor</title><button onclick="alert(this.textContent)">tr0ub4dor</button>`);
    const { messages } = await pod.events();
    const told = [await pod.observe(), await pod.state(), await pod.tool('snapshot'), await pod.act(click)];
    told.push(await pod.observe(), await pod.tool('snapshot'), await pod.tool('handle_dialog', { accept: true }));
    expect(JSON.stringify([told, messages])).not.toContain('tr0ub4dor');
  });

  test('a page that hangs holds up no other tab', async () => {
    const page = await show('<p>Busy</p>');
    await page.evaluate('void setTimeout(() => { while (true); })');
    site.route('/fresh', '<h1>Fresh</h1>');
    expect((await pod.tool('tabs', { action: 'new', url: site.otherUrl('/fresh') })).failure).toBeUndefined();
    expect((await pod.tool('snapshot')).text).toContain('Fresh');
    await pod.tool('tabs', { action: 'close', index: 0 });
  });
});
