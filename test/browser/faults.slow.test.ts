import { randomUUID } from 'node:crypto';
import type { Action } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import { killRenderers } from '../support/renderers.ts';
import { pod, sharePod, show, site } from './shared-pod.ts';

sharePod({ WL_MAX_TABS: '3' });

const step = (action: Action, fields = {}) =>
  pod.act({ kind: 'step', step: { id: randomUUID(), action, effects: [] } }, fields);
const codeOf = async (result: Promise<{ failure?: { code: string } }>) => (await result).failure?.code;
const snapshot = async () => (await pod.observe()).snapshot;
const tabCount = async () => (await pod.observe()).tabs.length;

async function expectUsable() {
  const page = await show('<button onclick="this.textContent = `Pressed`">Press</button>');
  expect(await codeOf(pod.tool('click', { target: 'button' }))).toBeUndefined();
  expect(await snapshot()).toContain('Pressed');
  expect(await pod.json('GET', '/elements')).toHaveLength(1);
  return page;
}

async function expectEverythingToFailWith(code: string) {
  expect(await pod.tool('click', { target: 'button' })).toMatchObject({ acted: false, failure: { code } });
  expect(await step({ type: 'press', key: 'a' })).toMatchObject({ acted: false, failure: { code } });
  const observation = await pod.observe();
  expect([observation.failure?.code, observation.screenshot]).toEqual([code, undefined]);
  expect(await (await pod.request('GET', '/elements')).json()).toMatchObject({ status: 409, code });
}

async function enterAddress(url: string) {
  const vnc = await pod.vnc();
  // Control+L would go to the page first, which may not answer.
  await vnc.click({ x: 640, y: 62 });
  await vnc.type(`${url}\n`);
}

describe('a page that hangs', () => {
  const hang = `navigator.sendBeacon('/hanging'); setInterval(() => { while (true); }); while (true);`;

  test('fails the action that set it off and those after it, and navigating recovers', async () => {
    await show(`<button>Go</button><script>onbeforeunload = () => {}; onkeydown = () => { ${hang} }</script>`);
    expect(await step({ type: 'press', key: 'a' })).toMatchObject({
      acted: true,
      failure: { code: 'page_unresponsive' },
    });
    await expectEverythingToFailWith('page_unresponsive');
    await expectUsable();
  });

  test('does not hold up Stop, and the person can leave it', async () => {
    site.requests.length = 0;
    await show(`<script>onkeydown = () => { ${hang} }</script>`);
    const pressing = step({ type: 'press', key: 'a' }, { runId: 'stopped' });
    await site.received('/hanging');
    await pod.json('POST', '/fence', { runId: 'stopped', epoch: 2 });
    expect(await codeOf(pressing)).toBe('cancelled');

    site.route('/elsewhere', '<h1>Elsewhere</h1>');
    await enterAddress(site.url('/elsewhere'));
    await expect.poll(snapshot, { timeout: 40_000 }).toContain('Elsewhere');
  });
});

describe('a tab that crashes', () => {
  async function crash() {
    await show('<button>Before</button>');
    killRenderers(pod.child.pid!);
    await expect.poll(() => codeOf(pod.observe())).toBe('page_crashed');
  }

  test('says so, and navigating recovers', async () => {
    await crash();
    await expectEverythingToFailWith('page_crashed');
    await expectUsable();
  });

  test('comes back when it is reloaded', async () => {
    await crash();
    expect(await codeOf(step({ type: 'history', move: 'reload' }))).toBeUndefined();
    expect(await snapshot()).toContain('Before');
  });
});

describe('the limit on tabs', () => {
  test('refuses the agent, a link and the person, each with the reason', async () => {
    await expectUsable();
    site.route('/link', '<a href="/link" target="_blank">More</a>');
    const open = () => pod.tool('tabs', { action: 'new', url: site.url('/link') });
    expect([await codeOf(open()), await codeOf(open())]).toEqual([undefined, undefined]);
    const failure = { code: 'too_many_tabs', message: expect.stringContaining('3 open (WL_MAX_TABS)') };
    expect(await open()).toMatchObject({ acted: false, failure });
    expect(await step({ type: 'tab', operation: 'open' })).toMatchObject({ acted: false, failure });

    const vnc = await pod.vnc();
    await vnc.press('Control+t');
    await expect.poll(snapshot).toContain('No further tab can be opened');
    await pod.json('DELETE', '/control');
    expect(await pod.tool('click', { target: 'a' })).toMatchObject({ acted: true, failure });
    await expect.poll(tabCount).toBe(3);

    await pod.tool('tabs', { action: 'close', index: 2 });
    expect(await codeOf(open())).toBeUndefined();
    for (const index of [2, 1]) await pod.tool('tabs', { action: 'close', index });
  });

  test.each([
    ['on a timer', `setInterval(() => open('/popup'), 50)`],
    ['in a loop', `while (true) open('/popup')`],
  ])('closes a page that opens popups %s, and leaves other tabs alone', async (_, flood) => {
    const kept = await show('<input id="field" value="Kept">');
    site.route('/popup', 'Buy now');
    site.route('/flood', `<script>onload = () => setTimeout(() => { ${flood} })</script>`);
    await pod.tool('tabs', { action: 'new', url: site.otherUrl('/flood') });
    await expect.poll(snapshot, { timeout: 40_000 }).toContain('A page kept opening tabs');
    await expect.poll(async () => (await pod.observe()).tabs.map(({ url }) => url)).toEqual([site.url(kept.path)]);
    await expectUsable();
  });
});
